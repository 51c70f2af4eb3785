import type { BuildInput } from '../api.ts';
import { FILES, type InputFor, oneOf, optional, recordOf, type Stage, TEXT } from '../stage.ts';
import { createBuilder } from './build.ts';

export interface KustomizeInput
  extends InputFor<'kustomize'>,
    Omit<BuildInput, keyof InputFor<string> | 'via' | 'sources' | 'variables'> {}

export const KUSTOMIZE: Stage<BuildInput, KustomizeInput> = {
  expects: {
    files: FILES,
    dir: optional(TEXT),
    root: optional(TEXT),
    symlinks: optional(recordOf('strings', TEXT[1])),
    loadRestrictor: optional(oneOf('LoadRestrictionsRootOnly', 'LoadRestrictionsNone')),
    reorder: optional(oneOf('legacy', 'none')),
  },
  inputOf: ({ files, dir, root, symlinks, stock, loadRestrictor, reorder, enableManagedbyLabel }) => ({
    tool: 'kustomize',
    files: { ...files },
    symlinks: symlinks && { ...symlinks },
    ...{ dir, root, stock, loadRestrictor, reorder, enableManagedbyLabel },
  }),
  createRunner: () => createBuilder(),
};
