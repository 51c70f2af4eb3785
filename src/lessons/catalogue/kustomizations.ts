import type { Entry } from '../../engine/explain/entry.ts';

export const KUSTOMIZATIONS: { title: string; entries: Entry[] } = {
  title: 'Kustomizations and their files',
  entries: [],
};
