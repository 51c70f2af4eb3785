import { Loader } from '../../kustomize/files/loader.ts';
import { standInPath, standInResources } from '../../kustomize/files/stand-in.ts';
import { kustomizeMessage } from '../../kustomize/messages.ts';
import { idOf, idText } from '../../resource/identity.ts';
import type { Resource } from '../../resource/resource.ts';
import type { MapNode } from '../../yaml/node.ts';
import type { Deployer } from '../deployer.ts';
import type { Repository } from '../repository.ts';
import { chartStandIn } from './chart.ts';
import { HELM_GROUP, kustomizationOf, postRenderersOf } from './post-renderers.ts';

/** A HelmRelease that has post-renderers. Its build runs them on a stand-in for the chart's output. */
export const HELM_RELEASE: Deployer = {
  name: 'helm-release',
  apiGroup: HELM_GROUP,
  objectsIn: (resource) => (postRenderersOf(resource).length > 0 ? [resource] : []),
  isBuild: (release, repository) => typeof repository.tree.entry(standInOf(release, repository).file) === 'object',
  sourcesOf: () => [],
  render(rendering) {
    const { object, loader, around } = rendering;
    const request = chartStandIn(object, around.repository);
    const heading = { action: 'stand-in', title: `stand-in for chart ${request.name}`, at: request.at };
    const rendered = rendering.step(heading, (changes): readonly Resource[] => {
      const resources = standInResources(request, loader).map((node, index) => ({
        node,
        lineage: `${index}\n${idText(idOf(node))}`,
      }));
      for (const after of resources) changes.push({ before: null, after });
      return resources;
    });
    return postRenderersOf(object)
      .flatMap((renderer) => kustomizationOf(renderer) ?? [])
      .reduce((resources, top) => rendering.kustomize('.', () => top, { reorder: 'none' }, { resources }), rendered);
  },
  message: (stop) =>
    (stop.failure.kind === 'needs-stand-in' ? '' : 'error while running post render on files: ') +
    kustomizeMessage(stop),
};

export function standInOf(release: MapNode, repository: Repository): { command: string; file: string } {
  const request = chartStandIn(release, repository);
  return { command: request.command, file: standInPath(request, new Loader(repository.tree, '.', false)) };
}
