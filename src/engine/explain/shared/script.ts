// How rules read a script's requests, and the edits that fixes make to its commands.
import type { PatchType } from '../../api.ts';
import { Flags } from '../../cluster/kubectl/flags.ts';
import { linesOf } from '../../cluster/kubectl/script.ts';
import type { CommandRun, Request } from '../../cluster/records.ts';
import { Stop } from '../../failure.ts';
import { SCRIPT_FILE } from '../../input.ts';
import { memoize } from '../../memoize.ts';
import { shellQuote } from '../../shell-quote.ts';
import type { Trace } from '../../trace/trace.ts';
import { type Edit, replaceSpan } from '../../yaml/edit/index.ts';
import type { Node, Scalar, Span } from '../../yaml/node.ts';
import { placeOf } from '../../yaml/position.ts';
import { type Candidate, candidate } from '../finding.ts';

export interface PlacedRequest {
  readonly request: Request;
  readonly command: CommandRun;
}

/** In the order they were sent. Those that load the starting state come first. */
export const requestsOf = memoize(({ cluster }: Trace): readonly PlacedRequest[] =>
  [cluster?.start ?? [], cluster?.commands ?? []]
    .flat()
    .flatMap((command) => command.requests.map((request) => ({ request, command }))),
);

/** The earlier writes to the same object that the cluster stored, latest first. */
export function writesBefore(trace: Trace, { request }: Pick<PlacedRequest, 'request'>): PlacedRequest[] {
  const all = requestsOf(trace);
  const earlier = all.slice(
    0,
    Math.max(
      0,
      all.findIndex((other) => other.request === request),
    ),
  );
  return earlier
    .filter(({ request: { lineage, written, options } }) => lineage === request.lineage && written && !options.dryRun)
    .reverse();
}

/** For a run that stops at a command's failure: that command and those before it. */
export function commandsUntilFailure({ cluster, root }: Trace): CommandRun[] {
  return [cluster?.start ?? [], cluster?.commands ?? []].flat().slice(0, root.children.length);
}

/** The patch of a request, if the user wrote it. */
export function writtenPatch(request: Request | undefined): { type: PatchType; body: Node } | undefined {
  return request?.verb === 'patch' && request.isWritten ? request.patch : undefined;
}

export function lineText({ at }: CommandRun): string {
  return `line ${placeOf(at)?.line} of ${at.source?.file}`;
}

/** The words of the line that starts here, or of the last command on it. */
export function wordsAt({ source, start }: Span): readonly Scalar[] {
  if (source?.file !== SCRIPT_FILE) return [];
  const commands = linesOf(source).find(({ at }) => at.start === start)?.commands;
  return (commands instanceof Stop ? undefined : commands?.at(-1)?.words) ?? [];
}

export function flagText(name: string, value?: string): string {
  // `--dry-run` may stand alone, so it takes a value only after `=`.
  return `--${name}${value === undefined ? '' : (name === 'dry-run' ? '=' : ' ') + shellQuote(value)}`;
}

/** Gives a command a flag, in place of any of that name. */
export function setFlag(command: Span, name: string, value?: string): Edit[] {
  const words = wordsAt(command);
  const last = words.at(-1);
  if (!last) return [];
  const old = new Flags(words.slice(1)).given.findLast((flag) => flag.name === name);
  const text = flagText(name, value);
  if (!old) return [replaceSpan({ ...last, start: last.end }, ` ${text}`)];
  return [replaceSpan({ ...old.word, end: Math.max(old.word.end, old.value?.end ?? 0) }, text)];
}

/** Adds a line before a command. */
export function runFirst({ at }: CommandRun, ...words: readonly string[]): Edit[] {
  if (at.source?.file !== SCRIPT_FILE) return [];
  return [replaceSpan({ ...at, end: at.start }, `kubectl ${words.map(shellQuote).join(' ')}\n`)];
}

/** The operands that name a request's object. */
export function targetWords({ target: { kind, name, namespace } }: Request): string[] {
  return [kind.kind.toLowerCase(), name, ...(kind.namespaced && namespace !== 'default' ? ['-n', namespace] : [])];
}

/** Adds a JSON patch of the request's object before its command. */
export function patchFirst({ request, command }: PlacedRequest, operations: readonly object[]): Edit[] {
  return runFirst(command, 'patch', ...targetWords(request), '--type', 'json', '-p', JSON.stringify(operations));
}

/** A script has no setting for the type of patch, so a candidate that changes it edits the command's flag. */
export function withTypeInScript({ type, ...rest }: Candidate, { at }: CommandRun): Candidate {
  if (!type || !at.source) return rest;
  // The other edits lie inside the command, so it starts where it did.
  const source = { file: SCRIPT_FILE, text: rest.changes[SCRIPT_FILE] ?? at.source.text };
  const { changes } = candidate('', setFlag({ ...at, source }, 'type', type));
  return { ...rest, edits: undefined, changes: { ...rest.changes, ...changes } };
}
