// Lists how a converted patch may behave differently once the resources change, though it prints the same today.
import type { PatchType } from '../api.ts';
import type { OperationRun } from '../patch/records.ts';
import { documentOf } from '../resource/document.ts';
import type { Resource } from '../resource/resource.ts';
import { type FieldSchema, schemaAt, schemaView } from '../schema-view/view.ts';
import type { Change, Step, Trace } from '../trace/trace.ts';
import { code, listed } from '../words.ts';
import { sameValue } from '../yaml/equal.ts';
import { entriesOf, get, getIn, itemsOf, type Node, type Path, textOf } from '../yaml/node.ts';

export function differencesInMeaning(trace: Trace, step: Step, to: PatchType): string[] {
  const from = step.patch?.type as PatchType;
  const notes = step.changes.flatMap((change) => {
    const schema = schemaView(trace).merging(trace.tool, (change.before as Resource).node);
    return from === 'json'
      ? notesForJsonPatch(change.operations ?? [], to === 'merge' ? undefined : schema)
      : notesForMerge(change, to);
  });
  const hasComments = /(^|\s)#/.test(step.patch?.documents[0]?.source?.text ?? '');
  return [...new Set(notes), ...(hasComments ? ['Comments in the patch are not carried over.'] : [])];
}

function notesForJsonPatch(runs: readonly OperationRun[], schema: FieldSchema | undefined): string[] {
  return runs.flatMap(({ operation: { op }, path, before }) => {
    if (op === 'test') return '`test` has no counterpart, so the new patch applies without that check.';
    const notes: string[] = [];
    for (const list of listsAlong(path)) {
      const { strategies, mergeKeys } = schemaAt(schema, list) ?? {};
      const name = code(String(list.at(-1)));
      if (!strategies?.includes('merge')) {
        notes.push(writtenWhole(name));
        break;
      }
      const key = mergeKeys?.[0] ? code(mergeKeys[0]) : 'value';
      notes.push(`Items of ${name} are now found by ${key}, not by position. If none matches, one is added.`);
    }
    if (op === 'move' || op === 'copy') notes.push(`${code(op)} becomes the value that it finds today.`);
    if (op !== 'remove' && op !== 'move' && getIn(before, path)?.kind === 'map' && typeof path.at(-1) === 'string') {
      notes.push(
        `The JSON patch replaces all of ${code(String(path.at(-1)))}. A merge keeps any keys that it gains later.`,
      );
    }
    return [
      ...notes,
      'A JSON patch fails where its path leads nowhere. A merge creates what is missing, and says nothing.',
    ];
  });
}

function writtenWhole(name: string): string {
  return `${name} is now written out whole, so later changes to that list in the resource are overwritten.`;
}

/** The paths of the lists that `path` goes through, outermost first. */
function listsAlong(path: Path): Path[] {
  return path.flatMap((step, depth) => (typeof step === 'number' ? [path.slice(0, depth)] : []));
}

function notesForMerge({ before, lists = [], document }: Change, to: PatchType): string[] {
  const old = documentOf(before as Resource);
  const notes = lists.flatMap(({ path, outcome, before: list }) => {
    const name = code(String(path.at(-1)));
    if (!list)
      return to === 'json'
        ? `${name} is added as a whole list, which would overwrite one that the resource gains later.`
        : [];
    if (outcome.how === 'replaced') {
      if (to === 'json') return `${name} was replaced whole. Now only its differences from today's list are written.`;
      return outcome.why === 'merge-patch'
        ? `A merge patch replaces ${name} whole. A strategic merge does so only if the list has no merge key.`
        : [];
    }
    if (to === 'merge') return writtenWhole(name);
    const key = outcome.keys[0] ? code(outcome.keys[0]) : 'value';
    return `Items of ${name} are now found by position, not by ${key}. If their order changes, the patch changes another item.`;
  });
  const idle = document ? unchangedFields(document, old, []) : [];
  if (idle.length > 0) notes.push(`Left out, as the patch changes nothing there today: ${listed(idle.map(code))}.`);
  if (to === 'json') notes.push('A merge creates what is missing. A JSON patch fails where its path leads nowhere.');
  return notes;
}

const IDENTITY = ['apiVersion', 'kind', 'metadata.name', 'metadata.namespace'];

/** The names of the scalar fields that a merge patch sets to the value that they already have. */
function unchangedFields(patch: Node, old: Node | undefined, path: readonly string[]): string[] {
  if (patch.kind === 'scalar') return sameValue(patch, old) && !IDENTITY.includes(path.join('.')) ? path.slice(-1) : [];
  const named = itemsOf(patch).flatMap((item) => {
    const name = textOf(get(item, 'name'));
    const partner = name && itemsOf(old).find((other) => textOf(get(other, 'name')) === name);
    return partner ? unchangedFields(item, partner, path).filter((field) => field !== 'name') : [];
  });
  return [
    ...named,
    ...entriesOf(patch).flatMap(([{ text }, value]) => unchangedFields(value, get(old, text), [...path, text])),
  ];
}
