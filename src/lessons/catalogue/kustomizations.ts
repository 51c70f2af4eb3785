import type { Entry } from '../../engine/explain/entry.ts';
import { containerPatch } from '../../engine/explain/examples.ts';


export const KUSTOMIZATIONS: { title: string; entries: Entry[] } = {
  title: 'Kustomizations and their files',
  entries: [],
};
