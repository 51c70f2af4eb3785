// Faults that cannot be seen, or that show as some other failure: how a file was saved, and what pasting did to it.
// Each is named only if undoing it gets the run past its failure.

import type { Failure } from '../../../../failure.ts';
import { withFix } from '../../../../input.ts';
import { isKustomization } from '../../../../kustomize/files/file-names.ts';
import type { Run } from '../../../../trace/trace.ts';
import { counted } from '../../../../words.ts';
import { applySplices, type Splice } from '../../../../yaml/edit/edit.ts';
import { commentsAbove } from '../../../../yaml/edit/written.ts';
import type { Source, Span } from '../../../../yaml/node.ts';
import { placeOf } from '../../../../yaml/position.ts';
import { encodingOf } from '../../../../yaml/source.ts';
import { error, type Finding, type RuleContext } from '../../../finding.ts';
import { completedSteps } from '../../../shared/at-failure.ts';
import { causeOf } from '../../../shared/cause.ts';
import { sourceAt } from '../../../shared/files.ts';
import { linesWhile } from './indentation-repairs.ts';
import { lineAt, linesFrom } from './repairs.ts';

interface Damage {
  readonly message: string;
  readonly label: string;
  readonly why: string;
  readonly title: string;
  /** Its undoing, which is empty if the text is free of it. */
  splices(source: Source): Splice[];
}

function replacing(pattern: RegExp, replace: (match: string) => string): Damage['splices'] {
  return ({ text }) =>
    [...text.matchAll(pattern)].map(({ 0: match, index }) => ({
      start: index,
      end: index + match.length,
      text: replace(match),
    }));
}

const PASTED = 'Web pages, chat programs and word processors put them in.';

const DAMAGES: readonly Damage[] = [
  {
    message: 'This file is saved as UTF-16',
    label: 'UTF-16 from here on',
    why: 'The tools expect UTF-8, and understand only part of such a file. In Windows PowerShell, `>` writes UTF-16.',
    title: 'Save it as UTF-8',
    splices: ({ bytes }) => (encodingOf(bytes) === 'utf-8' ? [] : [{ start: 0, end: 1, text: '' }]),
  },
  {
    message: 'This file starts with a byte order mark',
    label: 'an invisible mark stands before this',
    why: 'Some Windows editors put it there. Here it is taken for the first character of the text.',
    title: 'Remove the byte order mark',
    splices: replacing(/^\ufeff/g, () => ''),
  },
  {
    message: 'This line has non-breaking spaces',
    label: 'not an ordinary space',
    why: `They look like spaces, but YAML reads them as letters. ${PASTED}`,
    title: 'Use ordinary spaces',
    splices: replacing(/[\xa0\u2000-\u200a\u202f\u3000](?:$|(?<=(?:^|[:-]|["\]}],)\p{Zs}{1,200}))/gmu, () => ' '),
  },
  {
    message: 'This line has an invisible character',
    label: 'a character of no width is here',
    why: `It becomes part of the word beside it. ${PASTED}`,
    title: 'Remove the invisible characters',
    splices: replacing(/[\u200b\u200e\u2060]|(?!^)\ufeff/g, () => ''),
  },
  {
    message: 'This line has curly quotes',
    label: 'not a straight quote',
    why: `Only \`"\` and \`'\` are quotes. Curly ones stay in the value as text. ${PASTED}`,
    title: 'Use straight quotes',
    splices: replacing(/[“”„‘’](?<=(?:^|[-:,[{]) *.).*/gm, (rest) => rest.replace(/[“”„]/g, '"').replace(/[‘’]/g, "'")),
  },
  {
    message: 'This line starts with a long dash',
    label: 'not a hyphen',
    why: `List items and \`---\` are written with hyphens. ${PASTED}`,
    title: 'Use hyphens',
    splices: (source) => [
      ...replacing(/^[–—]-?$/gm, () => '---')(source),
      ...replacing(/[–—•](?<=^ *.)(?= )/gm, () => '-')(source),
    ],
  },
  {
    message: 'This line is a Markdown code fence',
    label: 'not YAML',
    why: 'It marks the start or end of code in Markdown, and was copied along with it.',
    title: 'Remove the code fences',
    splices: replacing(/^```\w*\r?(?:\n|$)/gm, () => ''),
  },
  {
    message: 'The first line of this document is indented further than the rest',
    label: 'indented',
    why: 'The first line sets the margin. YAML ends the document at the first line that starts further left, and drops the rest.',
    title: 'Remove the indentation',
    splices: replacing(/ (?<=(?:^|\n---\r?\n)(?:(?:#.*)?\r?\n)* ) *(?=\w+: .*\r?\n\w)/g, () => ''),
  },
  {
    message: 'This `>` joins the lines of the patch into one',
    label: 'folds lines',
    why: '`>` turns line breaks into spaces. `|` keeps them, as YAML inside the text needs.',
    title: 'Keep the lines, with `|`',
    splices: replacing(/>(?<=\bpatch: +>)(?=[-+]?\s*$)/gm, () => '|'),
  },
  {
    message: 'This `target` is indented into the text of the patch',
    label: 'part of the text',
    why: 'All that is indented further than `patch:` is its text. `target:` belongs in the same column as `patch:`.',
    title: 'Move `target` out of the text',
    splices: swallowedTargets,
  },
  {
    message: 'A second document starts here, with no `---` before it',
    label: 'needs `---` above it',
    why: 'With no `---` between them two documents are one map, in which `kind` and `metadata` are repeated.',
    title: 'Put `---` between the documents',
    splices: missingSeparators,
  },
];

function swallowedTargets({ text }: Source): Splice[] {
  return [...text.matchAll(/^([ -]*)patch: +\|.*\r?\n( +)/gm)].flatMap(({ 1: lead = '', 2: margin = '', index }) => {
    const body = linesWhile(linesFrom(text, lineAt(text, index), 'down'), (line) => line.text.startsWith(margin));
    const first = body.findIndex((line) => line.text.startsWith(`${margin}target:`));
    const excess = margin.length - lead.length;
    return first < 0 || excess <= 0
      ? []
      : body.slice(first).map(({ start }) => ({ start: start + lead.length, end: start + margin.length, text: '' }));
  });
}

/** A document starts at the first top-level key that is repeated, provided that its `kind` is. */
function missingSeparators({ file, text }: Source): Splice[] {
  const splices: Splice[] = [];
  let seen = new Set<string>();
  let firstRepeat: number | undefined;
  for (const { 1: key, index } of isKustomization(file)
    ? []
    : text.matchAll(/^(?:---|(apiVersion|kind|metadata):)/gm)) {
    if (!key) [seen, firstRepeat] = [new Set(), undefined];
    else if (seen.has(key)) firstRepeat ??= index;
    else seen.add(key);
    if (key !== 'kind' || firstRepeat === undefined) continue;
    const start = commentsAbove(text, firstRepeat);
    splices.push({ start, end: start, text: text.includes('\r\n') ? '---\r\n' : '---\n' });
    [seen, firstRepeat] = [new Set(text.slice(firstRepeat, index + 5).match(/^\w+(?=:)/gm)), undefined];
  }
  return splices;
}

/** Each costs a rebuild. */
const MOST_TRIED = 4;
const LARGEST_BYSTANDER = 100_000;

export function unseenCause(failure: Failure, context: RuleContext): Finding[] | undefined {
  if (failure.kind === 'limit-exceeded' || failure.kind === 'needs-stand-in') return undefined;
  const { trace } = context;
  const place = placeOf(failure.at);
  const isLocal = failure.kind === 'yaml-syntax' || failure.kind === 'shape-mismatch';
  const files = new Set([place?.file ?? [], isLocal ? [] : [...trace.filesRead]].flat());
  let tried = 0;
  for (const file of files) {
    const source = sourceAt(trace, file);
    if (!source || (file !== place?.file && source.text.length > LARGEST_BYSTANDER)) continue;
    for (const { splices: find, title, ...words } of DAMAGES) {
      const splices = find(source);
      if (!splices[0]) continue;
      if (++tried > MOST_TRIED) return undefined;
      const undoing = { title, changes: { [file]: applySplices(source.text, splices) } };
      if (!getsPast(context.rerun(withFix(trace.input, undoing)), context)) continue;
      const spans = splices.map(({ start }) => ({ source, start, end: start + 1 }));
      const at = spans.find((span) => file === place?.file && placeOf(span)?.line === place.line) ?? (spans[0] as Span);
      const notes =
        spans.length > 1 ? [`The same is true of ${counted(spans.length - 1, 'other place')} in this file.`] : [];
      return error('yaml-syntax', { ...words, at, notes, candidates: () => [undoing] });
    }
  }
  return undefined;
}

function getsPast(mended: Run, run: Run): boolean {
  const [before, after] = [run, mended].map(({ trace }) => trace.stop && causeOf(trace.stop.failure));
  if (!before || !after) return true;
  const gained = completedSteps(mended) - completedSteps(run);
  if (gained !== 0) return gained > 0;
  if (after.kind !== before.kind) return after.kind !== 'yaml-syntax';
  return (placeOf(after.at)?.line ?? 0) > (placeOf(before.at)?.line ?? 0);
}
