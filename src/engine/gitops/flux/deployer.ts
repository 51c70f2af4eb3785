import { joinPath } from '../../kustomize/files/paths.ts';
import { kustomizeMessage } from '../../kustomize/messages.ts';
import { idOf } from '../../resource/identity.ts';
import { get, itemsOf, type MapNode, textOf } from '../../yaml/node.ts';
import type { DeployedSource, Deployer } from '../deployer.ts';

export const FLUX: Deployer = {
  name: 'flux',
  apiGroup: 'kustomize.toolkit.fluxcd.io',
  objectsIn: (resource) => (idOf(resource).kind === 'Kustomization' ? [resource] : []),
  sourcesOf: (object) => [sourceOf(object)],
  render(rendering) {
    const source = sourceOf(rendering.object);
    const dir = joinPath(rendering.rootOf(source), source.path?.text ?? '');
    return rendering.kustomize(dir, undefined, { loadRestrictor: 'LoadRestrictionsNone' });
  },
  message: (stop) => `✗ ${kustomizeMessage(stop)}`,
};

function sourceOf(object: MapNode): DeployedSource {
  const spec = get(object, 'spec');
  const [reference, path] = [get(spec, 'sourceRef'), get(spec, 'path')];
  return {
    id: `${textOf(get(reference, 'kind'))}/${textOf(get(reference, 'name'))}`,
    at: reference ?? object,
    path: path?.kind === 'scalar' ? path : undefined,
    components: itemsOf(get(spec, 'components')).filter((item) => item.kind === 'scalar'),
  };
}
