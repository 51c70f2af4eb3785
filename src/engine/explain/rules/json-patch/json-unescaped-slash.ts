// A key with a slash in it, such as `prometheus.io/scrape`, that a pointer does not escape.

import { type Entry, jsonPatch, operation, REJECTED } from '../../entry.ts';
import { type Change, escapeKey } from '../../repair/operators.ts';
import type { Place } from '../../repair/place.ts';
import { code } from '../../shared/wording.ts';
import type { Misreading } from './pointer-syntax.ts';

export const JSON_UNESCAPED_SLASH: Entry = {
  code: 'json-unescaped-slash',
  title: 'A slash inside a key is read as a separator',
  explanation:
    'In a path, `/` always starts the next step. Write a slash that belongs to a key as `~1`, and a tilde as `~0`.',
  messages: {
    kubectl: ['Object to be patched is missing field'],
    kustomize: [
      'operation does not apply: doc is missing path: …/annotations/…/…',
      'operation does not apply: doc is missing path: …/labels/…/…',
      'operation does not apply: doc is missing …',
      'operation does not apply: is missing path',
    ],
    server: REJECTED,
  },
  sign: '/[\\w-]+\\.[a-z]+/\\w',
  example: () => jsonPatch(operation('add', '/spec/template/metadata/labels/app.kubernetes.io/part-of', 'shop')),
};

/** The key that the first of these steps belong to, if several do. `json-bad-pointer.ts` reports the misreading. */
export function slashedKey(
  place: Place,
  steps: readonly string[],
): (Change & { misreading: Omit<Misreading, 'pointers'> }) | undefined {
  const [change] = escapeKey(place, steps, { syntax: 'pointer' });
  if (!change) return undefined;
  const why = 'A slash always starts the next step of a JSON pointer. Inside a key it is written `~1`.';
  const problem = `splits the key ${code(change.step)} at its slash`;
  return { ...change, misreading: { code: 'json-unescaped-slash', problem, why } };
}
