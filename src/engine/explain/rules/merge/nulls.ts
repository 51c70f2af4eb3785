// A key with nothing after it is null, and null deletes.

import { memoize } from '../../../memoize.ts';
import { nameOf } from '../../../resource/identity.ts';
import { code, listed } from '../../../words.ts';
import { asWritten, remove, replaceSpan, replaceValue } from '../../../yaml/edit/index.ts';
import { childrenOf, entriesOf, get, getKey, isNull, itemsOf, type Node, type Scalar } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import type { Candidate } from '../../finding.ts';
import { writtenText } from '../../shared/spans.ts';
import { keysOf } from '../../shared/wording.ts';
import type { Explanation, Fault, Merge } from './fault.ts';
import { itemName } from './pairing.ts';
import { directiveOf, type MapSpot, spotsOf } from './patch-walk.ts';

/** Asks the text, since a null's JSON form no longer shows how it was written. */
function isBlank(node: Node): boolean {
  return isNull(node) && !/null|~/i.test(node.source ? writtenText(node) : 'null');
}

export function blankValues(map: MapSpot, merge: Merge): Fault[] {
  if (map.copied) return [];
  return entriesOf(map.patch).flatMap(([key, value]) => {
    if (!isBlank(value) || !map.after || get(map.after, key.text)) return [];
    const old = get(map.before, key.text);
    const deletes = old !== undefined && !isNull(old);
    // Where there was nothing, it matters only if an empty value would have meant something.
    const isSwitch = key.text === 'emptyDir' || map.field?.type === 'map';
    if (!deletes && !isSwitch) return [];
    const lost = old?.kind === 'list' ? itemsOf(old).map(itemName) : keysOf(old).map(code);
    const mayMeanEmpty = old?.kind === 'scalar' && (map.field?.type === 'map' || key.text === 'value');
    const looksDeliberate = deletionsIn(merge) > 1 && !mayMeanEmpty && straysAfter(key, map).length === 0;
    const explain = (): Explanation => ({
      severity: deletes && !looksDeliberate ? 'warning' : 'note',
      message: deletes
        ? `${code(key.text)} has no value here, which deletes it from ${nameOf(merge.resource.node)}`
        : `${code(key.text)} has no value here, so it is not added to ${nameOf(merge.resource.node)}`,
      label: 'null',
      why: 'A key with nothing after it is null, and in a patch null deletes the key.',
      related: deletes ? [{ at: getKey(map.before, key.text) as Scalar, label: 'deleted' }] : [],
      notes: lost.length > 0 ? [`Lost: ${listed(lost)}.`] : [],
      candidates: () => [
        ...kept(key, value, old, map),
        ...(deletes
          ? [
              {
                ...candidate('Write `null`, if deleting it is the intent', replaceValue(value, null)),
                note: 'The output stays as it is.',
              },
            ]
          : []),
      ],
    });
    return { code: 'null-deletes', at: key, explain };
  });
}

/** A patch that deletes several things may well be using blanks to do it. */
const deletionsIn = memoize(
  (merge: Merge): number =>
    spotsOf(merge).flatMap(({ patch }) =>
      childrenOf(patch).filter((value) => isBlank(value) || directiveOf(value) === 'delete'),
    ).length,
);

/** The fields below a key that belong inside it, and are not indented enough. */
function straysAfter(key: Scalar, { patch, field }: MapSpot): [Scalar, Node][] {
  return entriesOf(patch).filter(
    ([{ text, start }]) => start > key.start && !field?.field(text) && field?.field(key.text)?.field(text),
  );
}

/** A value such as `#ff0000` is read as a comment. */
function unhashed(key: Scalar): Candidate[] {
  const [written, text] = /^: +(#\S+)(?= *\r?$)/m.exec(key.source?.text.slice(key.end).split('\n', 1)[0] ?? '') ?? [];
  if (!written) return [];
  const at = { source: key.source, start: key.end, end: key.end + written.length };
  return [
    candidate('Put the value in quotes, so that `#` starts no comment', replaceSpan(at, `: ${JSON.stringify(text)}`)),
  ];
}

function kept(key: Scalar, value: Node, old: Node | undefined, map: MapSpot): Candidate[] {
  const inner = map.field?.field(key.text);
  const isText = old ? old.kind === 'scalar' : inner?.type === 'string';
  const leaveAlone = candidate(`Leave ${code(key.text)} as it is, by removing the line`, remove(key));
  if (isText) {
    const emptied = candidate('Set it to the empty string', replaceValue(value, ''));
    return [...unhashed(key), ...(inner && inner.type !== 'string' ? [] : [emptied]), ...(old ? [leaveAlone] : [])];
  }
  if (!old) return [candidate('Write `{}`', replaceValue(value, {}))];
  const strays = straysAfter(key, map);
  if (strays.length === 0) return [leaveAlone];
  const indented = candidate(
    `Indent ${listed(strays.map(([{ text }]) => code(text)))} under ${code(key.text)}`,
    replaceValue(value, new Map(strays.map(([{ text }, stray]) => [text, asWritten(stray)]))),
    strays.map(([stray]) => remove(stray)),
  );
  return [indented, leaveAlone];
}
