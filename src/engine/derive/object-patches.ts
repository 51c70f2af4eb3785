// Where a Flux Kustomization, an Argo CD Application or a HelmRelease lists patches of its own.
import { idOf } from '../resource/identity.ts';
import type { Trace } from '../trace/trace.ts';
import { siteOf } from '../yaml/edit/written.ts';
import { get, getIn, itemsOf, type Node, type Path, textOf } from '../yaml/node.ts';

export interface ObjectPatches {
  /** The object as it is written, before any parent has changed it. */
  readonly document: Node;
  /** Of the list, which may not exist yet. */
  readonly path: Path;
}

/** Undefined for an object that a template generates, and for one that runs no kustomize or runs it several times. */
export function objectPatchesOf({ deployment, root }: Trace): ObjectPatches | undefined {
  const kind = get(deployment?.object, 'kind');
  const document = kind?.source && siteOf(kind)?.parent?.node;
  if (!deployment || !document || textOf(get(document, 'kind')) !== idOf(deployment.object).kind) return undefined;
  const countOf = (field: string): number => itemsOf(getIn(document, ['spec', field])).length;
  if (deployment.tool === 'helm-release')
    return {
      document,
      path: ['spec', 'postRenderers', Math.max(0, countOf('postRenderers') - 1), 'kustomize', 'patches'],
    };
  if (!root.kustomization) return undefined;
  if (deployment.tool === 'flux') return { document, path: ['spec', 'patches'] };
  return {
    document,
    path: ['spec', ...(countOf('sources') > 0 ? ['sources', 0] : ['source']), 'kustomize', 'patches'],
  };
}
