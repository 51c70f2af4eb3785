// Which build a workspace shows. The page needs this before its first output, so nothing here reads YAML.
import type { FileContent } from '../engine/api.ts';
import { dirName } from '../engine/exports/files.ts';
import type { Workspace } from './workspace.ts';

export type BuildChoice = Pick<Workspace, 'dir' | 'via'>;

export function buildIdOf({ dir, via }: BuildChoice): string {
  return via?.join(' > ') ?? dir;
}

/** The file of the object that a chain starts from. */
export function fileOfVia([first = '']: readonly string[]): string {
  return first.replace(/#[^#]*$/, '');
}

/** For a chain whose first file has another path now. */
export function withFileOfVia(via: readonly string[], file: string): string[] {
  return via.with(0, file + (via[0] ?? '').slice(fileOfVia(via).length));
}

/** The name of the object that is built. */
export function nameOfVia(via: readonly string[]): string {
  return (via.at(-1) ?? '').replace(/^.*#/s, '');
}

/** The folder that a chain starts from. `flux bootstrap` writes its objects one below the cluster's own. */
export function clusterOf(via: readonly string[]): string {
  return dirName(fileOfVia(via)).replace(/\/flux-system$/, '');
}

/** Whether a file may hold a Flux Kustomization, an Argo CD Application or a HelmRelease with patches. */
export function mayDeploy(content: FileContent | undefined): boolean {
  return (
    typeof content === 'string' &&
    /kustomize\.toolkit\.fluxcd\.io\/v|kind"?: *["']?Application(Set)?\b|postRenderers:/.test(content)
  );
}
