// A key that one generator sets twice. The code's entry is in ../yaml/duplicate-key.ts.

import type { Scalar } from '../../../yaml/node.ts';
import { lineStartAt } from '../../../yaml/syntax/lines.ts';
import { candidate, failures } from '../../finding.ts';
import { type Edit, remove, replaceSpan, siteOf } from '../../shared/edits.ts';
import { isKustomization } from '../../shared/files.ts';
import { code } from '../../shared/wording.ts';

export const REPEATED_PAIR_FAILURES = failures('duplicate-key', {
  'generator-repeated-key': ({ at, earlier, name }) => ({
    message: `The generator ${code(name)} sets ${code(at.text)} twice`,
    label: 'set again',
    why: "A generator's `envs`, `literals` and `files` fill one map, and none overrides another. A file's key is its name, unless it is listed as `key=path`.",
    related: { at: earlier, label: 'first set here' },
    candidates: () => [
      candidate(`Keep the second ${code(at.text)}, and remove the first`, withoutPair(earlier)),
      candidate(`Keep the first ${code(at.text)}, and remove the second`, withoutPair(at)),
    ],
  }),
});

/** Takes out an entry of `literals` or `files`, or a line of an env file. */
function withoutPair(key: Scalar): Edit {
  const entry = key.source && isKustomization(key.source.file) ? siteOf(key)?.node : undefined;
  const text = key.source?.text ?? '';
  const line = { ...key, start: lineStartAt(text, key.start), end: text.indexOf('\n', key.start) + 1 || text.length };
  return entry ? remove(entry) : replaceSpan(line, '');
}
