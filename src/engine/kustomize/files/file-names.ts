// File and folder names that kustomize or Patchlab treats specially.

import { baseName, dirName } from './paths.ts';

export const KUSTOMIZATION_FILES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

export const STAND_IN_FOLDER = '.patchlab';

export function isKustomization(path: string): boolean {
  return KUSTOMIZATION_FILES.includes(baseName(path));
}

export function isStandIn(path: string): boolean {
  return baseName(dirName(path)) === STAND_IN_FOLDER;
}
