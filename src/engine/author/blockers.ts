// Explains why a patch cannot give the edited output, by finding the later step that overrides the patch or copies its
// change to other resources.
import type { Place } from '../api.ts';
import { pathOf } from '../derive/address.ts';
import { differencesBetween } from '../derive/differences.ts';
import { pointerTo } from '../patch/pointer.ts';
import { describe, idOf, nameOf } from '../resource/identity.ts';
import { historyOf } from '../trace/history.ts';
import { diffLines } from '../trace/line-diff.ts';
import { followsPatches } from '../trace/patch-order.ts';
import type { Trace } from '../trace/trace.ts';
import { code } from '../words.ts';
import { entriesOf, getIn, type MapNode } from '../yaml/node.ts';
import { placeOf } from '../yaml/position.ts';
import type { Mismatch } from './mismatches.ts';

/** Why an entry in `patches` cannot give the edited output. */
export interface Blocker {
  /** The explanation, with code between backticks. */
  readonly message: string;
  /** The line responsible, in the user's files before any fix. */
  readonly place?: Place;
}

/** Returns a blocker if kustomize could never print this document, whatever the input. */
export function neverPrinted(document: MapNode): Blocker | undefined {
  const id = idOf(document);
  if (!id.kind || !(id.name || id.kind.endsWith('List'))) {
    return { message: 'kustomize prints no resource without a `kind` and a `metadata.name`.' };
  }
  const annotations = getIn(document, ['metadata', 'annotations']);
  if (annotations && entriesOf(annotations).length === 0) {
    return { message: `kustomize leaves out an empty \`annotations\`, so remove that key from ${describe(id)} too.` };
  }
  const [key] = entriesOf(annotations).find(([, value]) => value.kind !== 'scalar' || value.tag !== 'str') ?? [];
  return (
    key && {
      message: `kustomize prints every annotation as a string, so put the value of ${code(key.text)} in quotes.`,
    }
  );
}

/** Finds the step after `patches` that caused a mismatch, if any. `rebuilt` is the run with the new patches. */
export function blockerOf(trace: Trace, rebuilt: Trace, mismatch: Mismatch, isEdited: boolean): Blocker | undefined {
  const { lineage, wanted, printed } = mismatch;
  if (!wanted || !printed) return undefined;
  for (const { kind, address } of differencesBetween(wanted, printed)) {
    if (kind === 'removed') continue;
    const path = pathOf(printed, address);
    const last = historyOf(rebuilt, lineage, path).at(-1);
    if (!last || !followsPatches(last.placed)) continue;
    const { title, action, at } = last.placed.step;
    const field = `${code(pointerTo(path))} of ${nameOf(wanted)}`;
    const setter = action === 'nameReference' ? 'kustomize, which makes references follow names,' : code(title);
    const message = isEdited
      ? `${setter} sets ${field} after \`patches\` have run.`
      : `${setter} would carry the change over to ${field}, which the edit leaves as it was.`;
    const place = placeOf(isEdited && last.value?.source && action !== 'replacements' ? last.value : at);
    return { message, place: (place && placeBefore(trace, rebuilt, place)) ?? undefined };
  }
  return undefined;
}

/** Maps a line of the rebuilt files back to the user's files. Returns null for a line that the new entries added. */
function placeBefore(trace: Trace, rebuilt: Trace, { file, line }: Place): Place | null {
  const [before, after] = [trace.input.files[file], rebuilt.input.files[file]];
  if (before === after) return { file, line };
  if (typeof before !== 'string' || typeof after !== 'string') return null;
  const above = diffLines(before, after).filter(({ afterStart, added }) => afterStart + added < line);
  return { file, line: above.reduce((moved, { added, removed }) => moved - added + removed, line) };
}
