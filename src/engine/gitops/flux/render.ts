// `flux build kustomization` (flux2: internal/build/build.go).
import { attempt, fail, Stop, within } from '../../failure.ts';
import type { Pairs } from '../../kustomize/decoding/shape.ts';
import type { Loader } from '../../kustomize/files/loader.ts';
import { joinPath } from '../../kustomize/files/paths.ts';
import { idOf } from '../../resource/identity.ts';
import { labelsOf, withLabels } from '../../resource/metadata.ts';
import type { Resource } from '../../resource/resource.ts';
import { layersOf } from '../../trace/steps.ts';
import { toJsonForm } from '../../yaml/json-form.ts';
import {
  entriesOf,
  get,
  getIn,
  getKey,
  isNull,
  type MapNode,
  mapNode,
  NOWHERE,
  type Node,
  setIn,
  stringNode,
  withField,
} from '../../yaml/node.ts';
import type { Rendering } from '../rendering.ts';
import { generate } from './generate.ts';
import { FLUX_GROUP, type FluxSpec, specOf } from './object.ts';
import { withSopsMasked } from './sops.ts';
import { sourceOf } from './source.ts';
import { substitute } from './substitute.ts';

export function render(rendering: Rendering): readonly Resource[] {
  const { object } = rendering;
  const spec = within('failed to get kustomization object', () => specOf(object));
  const filled = substitute(built(spec, rendering), spec, rendering);
  const owner = { action: 'ownerLabels', title: "Flux's own labels", at: get(object, 'metadata') ?? object };
  const labelled = rendering.revise(owner, filled, ({ node }) => withOwnerLabels(node, object));
  const masking = { action: 'sops', title: 'Secrets as flux build prints them', at: NOWHERE };
  const masked = rendering.revise(masking, labelled, ({ node }) => withSopsMasked(node));
  const dropping = { action: 'dropIncomplete', title: 'drop what is no Kubernetes object', at: NOWHERE };
  const objects = rendering.revise(dropping, masked, ({ node }) => (isApplied(node) ? node : null));
  const { commonMetadata: common } = spec;
  if (!common) return objects;
  const heading = {
    action: 'commonMetadata',
    title: 'commonMetadata',
    at: getKey(spec.node, 'commonMetadata') ?? object,
  };
  return rendering.revise(heading, objects, ({ node }) =>
    withCommon(withCommon(node, 'labels', common.labels), 'annotations', common.annotations),
  );
}

function built(spec: FluxSpec, rendering: Rendering): readonly Resource[] {
  const { object, loader, around } = rendering;
  // Other files decide what the source is.
  rendering.lookUp((now) => {
    const { id, folder, isHome } = sourceOf(object, now.around.repository);
    return { id, folder, isHome };
  });
  const source = sourceOf(object, around.repository);
  const root = rendering.rootOf(source);
  // A path cannot lead out of the repository.
  const dir = joinPath(root, `.${joinPath('/', spec.path.text)}`);
  if (loader.probe(dir) !== 'folder')
    fail({ kind: 'flux-path-invalid', at: spec.path, root, dir, shown: loader.tree.absolute(dir), source });
  let stage = 'failed to generate kustomization.yaml';
  const top = (inFolder: Loader): Node => {
    const node = generate(spec, inFolder, rendering);
    stage = 'kustomize build failed';
    return node;
  };
  const output = attempt(() =>
    rendering.kustomize(dir, top, { loadRestrictor: 'LoadRestrictionsNone', reorder: 'none' }),
  );
  if (!(output instanceof Stop) || output.failure.kind === 'needs-stand-in') refusePlugins(rendering);
  if (output instanceof Stop) throw output.wrapped((message) => `${stage}: ${message}`);
  return output;
}

/** Flux never runs Helm or an external plugin, so a stand-in for one would hide a failure. */
function refusePlugins(rendering: Rendering): void {
  for (const { kustomization } of layersOf(rendering.trace({ output: [] }).root)) {
    const [chart] = [...(kustomization?.helmCharts ?? []), ...(kustomization?.helmChartInflationGenerator ?? [])];
    if (chart) fail({ kind: 'flux-helm-disabled', at: chart.node });
  }
}

function withOwnerLabels(resource: MapNode, object: MapNode): MapNode {
  const labels = new Map(labelsOf(resource));
  for (const field of ['name', 'namespace'] as const) {
    labels.set(`${FLUX_GROUP}/${field}`, stringNode(idOf(object)[field], getIn(object, ['metadata', field]) ?? object));
  }
  return withLabels(resource, labels);
}

/** fluxcd/pkg: ssa/utils/object.go. A name that is not a string counts as none. */
function isApplied(resource: MapNode): boolean {
  const json = toJsonForm(resource);
  const { group, kind } = idOf(json);
  const isText = (node: Node | undefined): boolean => node?.kind === 'scalar' && node.tag === 'str' && node.text !== '';
  const isKustomization = group === 'kustomize.config.k8s.io' && kind.toLowerCase() === 'kustomization';
  return isText(get(json, 'apiVersion')) && isText(getIn(json, ['metadata', 'name'])) && !isKustomization;
}

/** Where one of the old values is not a string, all the old ones are lost. */
function withCommon(resource: MapNode, field: 'labels' | 'annotations', pairs: Pairs): MapNode {
  const old = getIn(toJsonForm(resource), ['metadata', field]);
  const own = entriesOf(old).map(([key, value]) => [key, isNull(value) ? stringNode('', value) : value] as const);
  const isReadable = own.every(([, value]) => value.kind === 'scalar' && value.tag === 'str');
  const entries = [...(isReadable ? own : []), ...pairs];
  if (!entries[0]) return resource;
  const map = entries.reduce(
    (rest, [key, value]) => withField(rest, key, value),
    mapNode([], [], old ?? entries[0][0]),
  );
  return setIn(resource, ['metadata', field], map) as MapNode;
}
