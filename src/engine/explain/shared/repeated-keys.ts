// Fixes for a key that stands twice in one map.

import { code, listed } from '../../words.ts';
import { remove, replaceSpan } from '../../yaml/edit/index.ts';
import { siteOf } from '../../yaml/edit/written.ts';
import { sameValue } from '../../yaml/equal.ts';
import { childrenOf, entriesOf, isNull, type Node, type Scalar } from '../../yaml/node.ts';
import { candidate } from '../candidate.ts';
import type { Candidate } from '../finding.ts';
import { dashBefore, joinEdits } from './edits.ts';
import { writtenText } from './spans.ts';

/** Ways to leave one of the two, those that lose nothing first. */
export function repeatedKeyFixes(first: Scalar, repeat: Scalar): Candidate[] {
  const [earlier, later] = [first, repeat].map((key) => {
    const site = siteOf(key);
    return site?.parent && childrenOf(site.parent.node)[site.index];
  });
  if (!earlier || !later) return [];
  if (sameValue(earlier, later))
    return [...underEmptyKeys(repeat), candidate(`Remove the second ${code(repeat.text)}`, remove(repeat))];
  return [
    ...asNewItem(repeat),
    ...underEmptyKeys(repeat),
    ...joining(earlier, later, repeat),
    candidate(`Keep the second ${code(repeat.text)}, and remove the first`, remove(first)),
    candidate(`Keep the first ${code(repeat.text)}, and remove the second`, remove(repeat)),
  ];
}

function asNewItem(key: Scalar): Candidate[] {
  const map = siteOf(key)?.parent;
  const opensItem = map?.parent?.node.kind === 'list' && map.node.kind === 'map' && map.node.keys[0]?.text === key.text;
  return opensItem ? dashBefore(key, 'Start a new item here, with a dash') : [];
}

/** `limits:` and `requests:` with their settings beside them, not below: each empty key was meant to open a map. */
function underEmptyKeys(repeat: Scalar): Candidate[] {
  const entries = entriesOf(siteOf(repeat)?.parent?.node);
  const isEmpty = (value: Node): boolean => isNull(value) && writtenText(value) === '';
  const index = entries.findIndex(([key]) => key.start === repeat.start);
  const opener = entries.slice(0, index).findLast(([key, value]) => isEmpty(value) || key.text === repeat.text);
  const { source } = repeat;
  if (!source || !opener || !isEmpty(opener[1]) || opener[0].text === repeat.text) return [];
  const members = entries
    .slice(entries.findIndex(([, value]) => isEmpty(value)))
    .filter(([, value]) => !isEmpty(value));
  const edits = members.map(([key, value]) => {
    const text = source.text.slice(key.start, value.end).trimEnd();
    return replaceSpan(
      { source, start: key.start, end: key.start + text.length },
      `  ${text.replaceAll('\n', '\n  ')}`,
    );
  });
  const openers = entries.filter(([, value]) => isEmpty(value)).map(([key]) => code(key.text));
  return [candidate(`Indent the keys that follow ${listed(openers)}`, edits)];
}

function joining(earlier: Node, later: Node, key: Scalar): Candidate[] {
  const edits = joinEdits(earlier, later);
  return edits ? [candidate(`Join the two into one ${code(key.text)}`, remove(key), edits)] : [];
}
