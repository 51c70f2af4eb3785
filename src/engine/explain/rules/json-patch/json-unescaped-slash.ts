// A key with a slash in it, such as `prometheus.io/scrape`, that a pointer does not escape. `pointer-syntax.ts` tells it
// from the other ways to miswrite a pointer, and `json-bad-pointer.ts` reports them all.

import type { Entry } from '../../entry.ts';
import { jsonPatch, operation, REJECTED } from '../../examples.ts';

export const JSON_UNESCAPED_SLASH: readonly Entry[] = [
  {
    code: 'json-unescaped-slash',
    title: 'A slash inside a key is read as a separator',
    explanation:
      'In a path, `/` always starts the next step. Write a slash that belongs to a key as `~1`, and a tilde as `~0`.',
    messages: {
      kustomize: ['annotations', 'labels'].map((map) => `operation does not apply: doc is missing path: …/${map}/…/…`),
      server: REJECTED,
    },
    example: () => jsonPatch(operation('add', '/spec/template/metadata/labels/app.kubernetes.io/part-of', 'shop')),
  },
];
