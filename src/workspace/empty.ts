import { PATCH_FILE, RESOURCE_FILE, SCRIPT_FILE } from '../engine/exports/files.ts';
import { COMPARE_FILES, DEFAULTS, type Mode, type Workspace } from './workspace.ts';

const RESOURCE = '# Replace this with your resource.\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: example\n';
/** It applies to any resource, so it still works when the one above is replaced. */
const PATCH = '# Replace this with your patch.\nmetadata:\n  labels:\n    patched: "true"\n';

/** The least that a mode runs on without an error. kubectl refuses an empty resource and an empty patch. */
export function emptyWorkspace(mode: Mode): Workspace {
  if (mode === 'kustomize') return { ...DEFAULTS, files: { 'kustomization.yaml': 'resources: []\n' } };
  if (mode === 'cluster') {
    const files = { [SCRIPT_FILE]: `kubectl apply -f ${RESOURCE_FILE}\n`, [RESOURCE_FILE]: RESOURCE };
    return { ...DEFAULTS, mode, files };
  }
  const patches = mode === 'kubectl' ? [[PATCH_FILE, PATCH]] : Object.values(COMPARE_FILES).map((path) => [path, '']);
  return { ...DEFAULTS, mode, server: true, files: { [RESOURCE_FILE]: RESOURCE, ...Object.fromEntries(patches) } };
}
