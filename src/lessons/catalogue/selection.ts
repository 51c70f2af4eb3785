import type { Entry } from '../../engine/explain/entry.ts';
import { jsonPatch } from '../../engine/explain/examples.ts';

export const SELECTION: { title: string; entries: Entry[] } = {
  title: 'Finding the resource',
  entries: [
    {
      code: 'missing-identity',
      title: 'A patch or resource has no kind or name',
      explanation:
        'kustomize reads a strategic merge patch as a resource, so it needs `kind` and `metadata.name` even with a `target`. Any name will do then.',
      messages: {
        kustomize: [
          'unable to parse SM or JSON patch from',
          'missing metadata.name in object',
          'missing kind in object',
          'missing Resource metadata',
        ],
        kubectl: ["Object 'Kind' is missing in"],
      },
      example: () => jsonPatch('spec:\n  replicas: 2\n'),
    },
  ],
};
