import { PATCH_FILE, RESOURCE_FILE } from '../engine/exports/files.ts';
import { COMPARE_FILES, DEFAULTS, type Mode, type Workspace } from './workspace.ts';

/** The files that a mode cannot do without, with nothing in them. */
export function emptyWorkspace(mode: Mode): Workspace {
  if (mode === 'kustomize') return { ...DEFAULTS, files: { 'kustomization.yaml': 'resources: []\n' } };
  const paths = [RESOURCE_FILE, ...(mode === 'kubectl' ? [PATCH_FILE] : Object.values(COMPARE_FILES))];
  return { ...DEFAULTS, mode, files: Object.fromEntries(paths.map((path) => [path, ''])) };
}
