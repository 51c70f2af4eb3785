// A key that stands twice in one map. That is an error in a resource, and elsewhere the tools silently use one of the two.

import type { FailureOf } from '../../../failure.ts';
import type { Shape } from '../../../kustomize/decoding/shape.ts';
import { KUSTOMIZATION } from '../../../kustomize/kustomization/fields.ts';
import { code, counted } from '../../../words.ts';
import { changesOf, remove, replaceSpan } from '../../../yaml/edit/index.ts';
import { siteOf } from '../../../yaml/edit/written.ts';
import { sameValue } from '../../../yaml/equal.ts';
import { childrenOf, entriesOf, get, type MapNode, type Node, type Scalar } from '../../../yaml/node.ts';
import { hasRepeatedKey } from '../../../yaml/rewrite.ts';
import { candidate } from '../../candidate.ts';
import type { Entry } from '../../entry.ts';
import { building, containerPatch, operation } from '../../examples.ts';
import { type Candidate, error, type FailureRules, type Finding } from '../../finding.ts';
import { joinEdits } from '../../shared/edits.ts';
import { repeatedKeyFixes } from '../../shared/repeated-keys.ts';
import { type Reading, ruleOverTexts } from './readings.ts';

export const DUPLICATE_KEY: readonly Entry[] = [
  {
    code: 'duplicate-key',
    title: 'A key is written twice',
    explanation:
      'In a resource that is an error. In a kustomization, a JSON patch or any input of kubectl the last one wins without a word, and in a strategic merge patch for kustomize the first. A list item that lacks its dash has the same effect.',
    messages: {
      kustomize: ['mapping key … already defined at line', 'already set in map', 'illegally repeats the key'],
    },
    example: () =>
      building('patches:\n- path: patch.yaml\npatches:\n- path: scale.yaml\n  target: {kind: Deployment}\n', {
        'patch.yaml': containerPatch('image: shop/api:2.0.0\n'),
        'scale.yaml': operation('add', '/spec/replicas', '2'),
      }),
  },
];

const MOST_REPORTED = 10;

export const REPEATED_KEY_FAILURES: FailureRules<FailureOf<'duplicate-key'>> = {
  'duplicate-key'({ at, repeats }) {
    // Every key of an entry that lacks its dash is repeated, for that one reason.
    const maps = repeats.map(({ key }) => siteOf(key)?.parent);
    const distinct = repeats.filter(
      (_, index) => maps[index]?.parent?.node.kind !== 'list' || maps[index]?.node !== maps[index - 1]?.node,
    );
    const details = {
      label: 'set again',
      why: 'A key may stand only once in a map. kustomize refuses to pick one of the two.',
    };
    if (distinct.length === 0) return error('duplicate-key', { ...details, message: 'This map sets a key twice', at });
    return distinct.slice(0, MOST_REPORTED).flatMap(({ key, first }) =>
      error('duplicate-key', {
        ...details,
        message: `${code(key.text)} is set twice in the same map`,
        at: key,
        related: [{ at: first, label: 'first set here' }],
        candidates: () => repeatedKeyFixes(first, key),
      }),
    );
  },
};

type Pair = [key: Scalar, value: Node];

const MOST_IN_A_FILE = 10;

export const repeatedKeys = ruleOverTexts((reading) => {
  const findings: Finding[] = [];
  function visit(node: Node, shape: Shape<unknown> | undefined, isItem: boolean): void {
    if (node.kind === 'scalar' || findings.length >= MOST_IN_A_FILE) return;
    const form = shape?.form === 'optional' ? shape.of : shape;
    if (node.kind === 'list') {
      for (const item of node.items) visit(item, form?.form === 'list' ? form.of : undefined, true);
      return;
    }
    const fields = form?.form === 'struct' ? form.fields : undefined;
    if (fields || hasRepeatedKey(node)) findings.push(...findingsIn(node, reading, fields !== undefined, isItem));
    for (const [{ text }, value] of entriesOf(node))
      visit(value, fields && Object.hasOwn(fields, text) ? fields[text] : undefined, false);
  }
  if (reading.role === 'resources') return [];
  for (const document of reading.documents)
    visit(document, reading.role === 'kustomization' ? KUSTOMIZATION : undefined, false);
  return findings;
});

function findingsIn(map: MapNode, reading: Reading, ignoresCase: boolean, isItem: boolean): Finding[] {
  const seen = new Map<string, Pair>();
  const pairs: [Pair, Pair][] = [];
  // What `<<` merges in was written elsewhere, and is there to be overridden.
  for (const entry of entriesOf(map).filter(([key]) => key.start >= map.start && !key.collection)) {
    const name = ignoresCase ? entry[0].text.toLowerCase() : entry[0].text;
    const earlier = seen.get(name);
    if (earlier) pairs.push([earlier, entry]);
    seen.set(name, entry);
  }
  const [first] = pairs;
  const startsAnItem = pairs.some(([[key]]) => key === map.keys[0] || key.text === 'op');
  if (first && isItem && !map.flow && startsAnItem) return [missingDash(map, first, reading)];
  return pairs.slice(0, MOST_IN_A_FILE).map((pair) => repeated(pair, reading));
}

function missingDash(map: MapNode, [[earlier], [later]]: [Pair, Pair], { source, role }: Reading): Finding {
  const noun = role === 'JSON patch' || get(map, 'op') ? 'operation' : 'item';
  return {
    code: 'duplicate-key',
    severity: 'warning',
    message: `This ${noun} has no dash, so it merges with the one before it and one of them is lost`,
    at: later,
    label: 'needs `- ` before it',
    why: `Without a dash, the keys belong to the ${noun} above. Of a repeated key only the ${role === 'merge patch' ? 'first' : 'last'} counts, and no error is given.`,
    related: [{ at: earlier, label: 'the same key' }],
    candidates() {
      const indent = map.start - source.text.lastIndexOf('-', map.start);
      const seen = new Set<string>();
      const dashes = map.keys.flatMap((key) => {
        const isRepeat = seen.has(key.text);
        if (isRepeat) seen.clear();
        seen.add(key.text);
        return isRepeat ? replaceSpan({ source, start: key.start - indent, end: key.start - indent + 1 }, '-') : [];
      });
      return [candidate(`Start a new ${noun} here`, dashes)];
    },
  };
}

function repeated([earlier, later]: [Pair, Pair], { role }: Reading): Finding {
  const isRespelt = earlier[0].text !== later[0].text;
  // Two spellings reach Go in sorted order, whichever was written first.
  const firstWins = isRespelt ? earlier[0].text > later[0].text : role === 'merge patch';
  const [[lostKey, lost], [keptKey]] = firstWins ? [later, earlier] : [earlier, later];
  const size = childrenOf(lost).length;
  return {
    code: 'duplicate-key',
    severity: sameValue(earlier[1], later[1]) ? 'note' : 'warning',
    message: `${code(later[0].text)} is written twice, and the ${firstWins ? 'second' : 'first'}${size > 0 ? `, with ${counted(size, 'entry', 'entries')},` : ''} is ignored`,
    at: later[0],
    label: firstWins ? 'ignored' : 'replaces the first',
    why: isRespelt
      ? `Case does not count in a kustomization's fields, so ${code(lostKey.text)} and ${code(keptKey.text)} are one key.`
      : `Of a repeated key in a ${role.replace(/^kubectl (.*?)s?$/, '$1 for kubectl').replace('replacements', 'replacement')}, only the ${firstWins ? 'first' : 'last'} counts. The two are not joined, and no error is given.`,
    related: [{ at: earlier[0], label: firstWins ? 'used' : 'ignored' }],
    candidates: (): Candidate[] => {
      const joining = joinEdits(earlier[1], later[1]);
      return [
        ...(joining ? [candidate('Join the two', joining, remove(later[0]))] : []),
        {
          title: `Remove the one that is ignored`,
          changes: changesOf([remove(lostKey)]),
          note: 'The output stays as it is.',
        },
        candidate(`Use the ${firstWins ? 'second' : 'first'} instead`, remove(keptKey)),
      ];
    },
  };
}
