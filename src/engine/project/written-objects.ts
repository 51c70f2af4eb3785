// The Flux Kustomizations and Argo CD Applications in a text that has no repository around it yet.
import { sourceNodesOf } from '../gitops/argocd/application.ts';
import { DEPLOYERS } from '../gitops/deployers.ts';
import { Repository } from '../gitops/repository.ts';
import { createFileCache, FileTree } from '../kustomize/files/file-tree.ts';
import { joinPath } from '../kustomize/files/paths.ts';
import { idOf } from '../resource/identity.ts';
import { get, getIn, itemsOf, textOf } from '../yaml/node.ts';

export interface WrittenObject {
  readonly kind: string;
  readonly name: string;
  /** The folder that it deploys, from the root of its repository. */
  readonly dir: string;
  /** Whether it has options that only work on a kustomization. */
  readonly needsKustomization: boolean;
  /** The ids of its sources. */
  readonly sources: readonly string[];
  /** The names in its `substituteFrom`. */
  readonly variablesFrom: readonly string[];
}

/** Only those that deploy a folder. A patch for one names none, and neither does an ApplicationSet itself. */
export function objectsWrittenIn(text: string): WrittenObject[] {
  const tree = new FileTree({ files: { 'pasted.yaml': text } }, createFileCache());
  const repository = new Repository(tree, DEPLOYERS);
  return [...repository.written.values()].flat().flatMap(({ deployer, node }) => {
    const { kind, name } = idOf(node);
    const sources = deployer.sourcesOf(node, repository);
    const path = sources.find((source) => source.path)?.path?.text;
    if (kind === 'ApplicationSet' || (path === undefined && !getIn(node, ['spec', 'sourceRef']))) return [];
    const references = itemsOf(getIn(node, ['spec', 'postBuild', 'substituteFrom']));
    return {
      kind,
      name,
      dir: joinPath(`.${joinPath('/', path ?? '')}`),
      needsKustomization: sourceNodesOf(get(node, 'spec')).some((source) => get(source, 'kustomize')),
      sources: sources.map(({ id }) => id),
      variablesFrom: references.map((reference) => textOf(get(reference, 'name'))),
    };
  });
}
