import type { FileContent, Fix } from '../api.ts';
import { contentIn, withFix } from '../input.ts';
import { withLocalVersions } from '../project/local/local-fixes.ts';
import type { ToolInput } from '../stages.ts';
import type { Run, Runner } from '../trace/trace.ts';
import type { Span } from '../yaml/node.ts';
import { placeOf, spanInFile } from '../yaml/position.ts';
import { sourceOf } from '../yaml/source.ts';
import type { Candidate, Finding } from './finding.ts';
import { type DefectHandler, guarded } from './guard.ts';
import { lineAt } from './rules/yaml/syntax/repairs.ts';
import { findingsOf } from './run-rules.ts';
import { completedSteps } from './shared/at-failure.ts';

/** Warnings that something was lost. A fix may uncover one, but not write the line that draws it. */
const LOSSES: ReadonlySet<string> = new Set([
  'add-overwrites',
  'crd-list-replaced',
  'generator-file-replaced',
  'list-replaced',
  'missing-merge-key',
  'null-deletes',
  'openapi-replaces-built-in',
  'port-protocol-clash',
]);

/** The candidates that, once rebuilt, are rid of the problem and leave the run no worse. */
export function checkedFixes(finding: Finding, run: Run, rerun: Runner, onDefect: DefectHandler): Fix[] {
  const { input } = run.trace;
  const before = findingsOf(run, rerun, onDefect);
  const isKnown = (other: Finding): boolean => before.some((known) => isSame(known, other));
  const timesIn = (findings: readonly Finding[]): number => findings.filter((other) => isSame(other, finding)).length;

  function works(candidate: Candidate): boolean {
    const fixed = rerun(withFix(input, candidate));
    const gained = fixed.exit === 0 ? 1 : run.exit === 0 ? -1 : completedSteps(fixed) - completedSteps(run);
    // Mending one failure may uncover the next, but it may not cause an earlier one.
    if (gained < 0 || candidate.accepts?.(fixed) === false) return false;
    const after = findingsOf(fixed, rerun, onDefect);
    const isCaused = (other: Finding): boolean =>
      other.severity === 'error'
        ? gained === 0 && (isOnNewLine(other, input) || sameLine(other.at, finding.at))
        : other.severity === 'warning' && LOSSES.has(other.code) && !candidate.admitsLoss && isOnNewLine(other, input);
    if (timesIn(after) < timesIn(before)) return !after.some((other) => !isKnown(other) && isCaused(other));
    // A run stops at its first failure, so the same mistake made again further on shows only now.
    const isRewritten = timesWritten(finding.at, fixed.trace.input) < timesWritten(finding.at, input);
    const isElsewhere = (other: Finding): boolean =>
      !sameFile(other.at, finding.at) ||
      lineOf(other.at) !== lineOf(finding.at) ||
      (isRewritten && !sameLine(other.at, finding.at));
    const hasMovedOn = (other: Finding): boolean =>
      !isCaused(other) && (fixed.stderr !== run.stderr || isElsewhere(other));
    return (
      finding.severity === 'error' &&
      timesIn(before) === 1 &&
      after.filter((other) => isSame(other, finding)).every(hasMovedOn)
    );
  }

  const candidates = guarded(() => finding.candidates?.() ?? [], onDefect)
    .map((candidate) => keepingLineEnds(candidate, input))
    .filter((candidate) => isChange(candidate, input));
  const fixes = candidates
    .filter((candidate, index) => candidates.findIndex((other) => isSameChange(other, candidate)) === index)
    .flatMap((candidate) => guarded(() => (works(candidate) ? [candidate] : []), onDefect))
    .map(({ title, changes, type, note }) => ({ title, changes, ...(type && { type }), ...(note && { note }) }));
  return withLocalVersions(fixes, run, rerun, (other) => findingsOf(other, rerun, onDefect));
}

function isSame(a: Finding, b: Finding): boolean {
  return a.code === b.code && a.message === b.message;
}

function sameFile(a: Span, b: Span): boolean {
  return placeOf(a)?.file === placeOf(b)?.file;
}

function sameLine(a: Span, b: Span): boolean {
  return sameFile(a, b) && placeOf(a)?.line === placeOf(b)?.line && lineOf(a) === lineOf(b);
}

function lineOf(at: Span): string {
  const { source, start } = spanInFile(at);
  return source ? wordsOf(lineAt(source.text, start).text) : '';
}

/** A line that was only moved, indented or given a dash is still the same line. */
function wordsOf(line: string): string {
  return line.replace(/^[\s-]*/, '').trimEnd();
}

/** How many lines of that file read as the line of this span does. */
function timesWritten(at: Span, input: ToolInput): number {
  const file = placeOf(at)?.file ?? '';
  const line = lineOf(at);
  return sourceOf(file, contentAt(input, file) ?? '')
    .text.split('\n')
    .filter((other) => wordsOf(other) === line).length;
}

/** Whether a finding of the fixed run is on a line that the input did not have. */
function isOnNewLine({ at }: Finding, input: ToolInput): boolean {
  return placeOf(at) !== null && timesWritten(at, input) === 0;
}

function contentAt(input: ToolInput, path: string): FileContent | undefined {
  return contentIn(input.files, path);
}

/** Edits work on decoded text, so writing that back to a file that is not UTF-8 would lose its other bytes. */
function isChange({ changes, type }: Candidate, input: ToolInput): boolean {
  const entries = Object.entries(changes);
  if (entries.some(([path, text]) => text?.includes('\ufffd') && sourceOf(path, contentAt(input, path) ?? '').bytes))
    return false;
  const changesType = type !== undefined && input.tool === 'kubectl' && type !== input.type;
  return changesType || entries.some(([path, text]) => (text ?? undefined) !== contentAt(input, path));
}

function isSameChange(a: Candidate, b: Candidate): boolean {
  const paths = Object.keys({ ...a.changes, ...b.changes });
  return a.type === b.type && paths.every((path) => a.changes[path] === b.changes[path]);
}

/** For a rule that writes a file afresh. */
function keepingLineEnds(candidate: Candidate, input: ToolInput): Candidate {
  const changes = Object.entries(candidate.changes).map(([path, text]) => {
    const old = contentAt(input, path);
    const isCrlf = typeof old === 'string' && old.includes('\r\n') && !/(?<!\r)\n/.test(old);
    return [path, isCrlf && text ? text.replace(/\r?\n/g, '\r\n') : text];
  });
  return { ...candidate, changes: Object.fromEntries(changes) };
}
