import type { Way } from '../../engine/exports/compare.ts';
import type { Mode } from '../../workspace/workspace.ts';

export const PATCH_TITLES: Readonly<Record<Way, string>> = {
  json: 'JSON patch',
  merge: 'Merge patch',
  strategic: 'Strategic merge patch',
  apply: 'Server-side apply',
};

export const MODE_TITLES: Record<Mode, string> = {
  kustomize: 'Kustomize',
  kubectl: 'kubectl patch',
  cluster: 'Cluster',
  compare: 'Compare',
};
