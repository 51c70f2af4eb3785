// What Argo CD would apply for an Application.
import { attempt, fail, Stop } from '../../failure.ts';
import { entryOf, scalarOf, spanOf } from '../../kustomize/decoding/shape.ts';
import { commandOf, standInResources } from '../../kustomize/files/stand-in.ts';
import type { TopKustomization } from '../../kustomize/layers/layer.ts';
import { memoize } from '../../memoize.ts';
import { idOf, isClusterScoped } from '../../resource/identity.ts';
import type { Resource } from '../../resource/resource.ts';
import { jsonText } from '../../yaml/json-form.ts';
import { entriesOf, get, getIn, type MapNode, type Scalar, type Span, setIn, textOf } from '../../yaml/node.ts';
import type { Rendering } from '../rendering.ts';
import { type Application, type AppSource, readApplication } from './application.ts';
import { chosenFiles, loadFiles, manifestFiles } from './directory.ts';
import { edited, ownKustomization } from './edit.ts';
import type { SourceEvent } from './events.ts';
import { buildFlags, isRegistered } from './settings.ts';
import { folderOf, normalised, typeOf, withSourceFiles } from './source.ts';
import { buildVariables, type Variables } from './variables.ts';

/** A source that needs another program. */
interface Unrendered {
  readonly need: 'argocd-helm' | 'argocd-jsonnet' | 'argocd-plugin';
  readonly at: Span;
  readonly name: string;
  readonly source: AppSource;
}

export function renderApplication(rendering: Rendering): readonly Resource[] {
  const application = readApplication(rendering.object);
  const results = sourcesOf(application).map((source, index) =>
    renderSource(source, String(index), application, rendering),
  );
  const resources = results.flatMap((result) => ('need' in result ? [] : result));
  const [unrendered, ...more] = results.filter((result) => 'need' in result);
  const placed = withDestination(resources, application, rendering);
  if (!unrendered) return placed;
  return [...placed, ...standingIn([unrendered, ...more], placed, application, rendering)];
}

function sourcesOf({ node, spec }: Application): readonly AppSource[] {
  // Among several, a source without a path only lends its files to a chart.
  if (spec.sources.length > 0) return spec.sources.filter(({ path, chart }) => path || chart);
  if (spec.source?.path || spec.source?.chart) return [normalised(spec.source)];
  const at = entryOf(spec, 'source')?.[0] ?? getIn(node, ['metadata', 'name']) ?? node;
  const hydrator = entryOf(spec, 'sourceHydrator')?.[0];
  return fail(
    hydrator
      ? { kind: 'argocd-not-expanded', at: hydrator, what: '`sourceHydrator`' }
      : { kind: 'argocd-source-incomplete', at },
  );
}

function renderSource(
  written: AppSource,
  key: string,
  application: Application,
  rendering: Rendering,
): readonly Resource[] | Unrendered {
  if (written.chart) return { need: 'argocd-helm', at: spanOf(written, 'chart'), name: written.chart, source: written };
  const { repository, input } = rendering.around;
  const dir = folderOf(written, rendering);
  const source = withSourceFiles(written, dir, idOf(application.node).name, rendering);
  const event: SourceEvent = { kind: 'argocd-source', source, dir };
  rendering.events.push(event);
  const path = scalarOf(written, 'path');
  const type = typeOf(source, repository.list(dir));
  if (type === 'helm' || type === 'plugin') return { need: `argocd-${type}`, at: path, name: path.text, source };
  if (type === 'kustomize') {
    event.resources = build(source, dir, key, buildVariables(application, written, input.variables), rendering);
    return event.resources;
  }
  event.files = manifestFiles(dir, source.directory?.recurse ?? false, repository);
  const files = chosenFiles(event.files, source);
  const jsonnet = files.find((file) => file.endsWith('.jsonnet'));
  if (jsonnet) return { need: 'argocd-jsonnet', at: path, name: jsonnet, source };
  event.resources = loadFiles(files, dir, path, key, rendering);
  return event.resources;
}

function build(
  source: AppSource,
  dir: string,
  key: string,
  variables: Variables,
  rendering: Rendering,
): readonly Resource[] {
  const { kustomize: options } = source;
  const at = entryOf(source, 'kustomize')?.[0] ?? spanOf(source, 'path');
  const { loadRestrictor, isKnownVersion } = rendering.lookUp(({ around: { repository } }) => ({
    loadRestrictor: buildFlags(repository).loadRestrictor,
    isKnownVersion: !options?.version || isRegistered(options.version, repository),
  }));
  if (options && !isKnownVersion) fail({ kind: 'argocd-version-unknown', at: scalarOf(options, 'version') });
  let isEditing = false;
  const top: TopKustomization = (loader) => {
    isEditing = true;
    const node = options && edited(options, variables, loader, rendering, at);
    isEditing = false;
    return node ?? ownKustomization(loader, at).node;
  };
  const resources = attempt(() => rendering.kustomize(dir, top, { loadRestrictor }, { key: `#${key}` }));
  // Argo CD shows kustomize's warnings only as part of an error.
  const { warnings } = rendering;
  rendering.warnings = '';
  if (!(resources instanceof Stop)) return resources;
  const command = `kustomize build ${rendering.loader.tree.absolute(dir)}`;
  throw isEditing
    ? resources
    : resources.wrapped((message) => `\`${command}\` failed exit status 1: ${warnings}Error: ${message}`);
}

/** Argo CD prints all sources together, so of that output only what the other sources do not give is taken. */
function standingIn(
  unrendered: readonly [Unrendered, ...Unrendered[]],
  rendered: readonly Resource[],
  application: Application,
  rendering: Rendering,
): Resource[] {
  const [{ need, at, name }] = unrendered;
  const app = idOf(application.node).name;
  const inputs = unrendered.map(({ source }) => jsonText(source.node));
  const request = {
    need,
    at,
    name,
    label: `argocd-${app}`,
    inputs,
    command: commandOf('argocd', 'app', 'manifests', '--', app),
  };
  const keyOf = (node: MapNode): string => {
    const { group, kind, namespace, name } = idOf(node);
    return ['stand-in', group, kind, namespace || application.spec.destination.namespace, name].join('\n');
  };
  const known = new Set(rendered.map(({ node }) => keyOf(node)));
  return rendering.step({ action: 'stand-in', title: `stand-in for source ${name}`, at }, (changes) => {
    const byKey = new Map(standInResources(request, rendering.loader).map((node) => [keyOf(node), node]));
    const added = [...byKey].flatMap(([lineage, node]) => (known.has(lineage) ? [] : { lineage, node }));
    changes.push(...added.map((after) => ({ before: null, after })));
    return added;
  });
}

/** The destination's namespace is only a default (argo-cd: controller/state.go, DeduplicateTargetObjects). */
function withDestination(resources: readonly Resource[], { spec }: Application, rendering: Rendering): Resource[] {
  const namespace = scalarOf(spec.destination, 'namespace');
  const scopes = new Map(
    resources
      .filter(({ node }) => idOf(node).kind === 'CustomResourceDefinition')
      .map(({ node }) => [textOf(getIn(node, ['spec', 'names', 'kind'])), textOf(getIn(node, ['spec', 'scope']))]),
  );
  for (const { node } of resources) requireStringAnnotations(node);
  return rendering.revise(
    { action: 'destination', title: 'destination namespace', at: namespace },
    resources,
    ({ node }) => {
      const id = idOf(node);
      if (id.namespace || !namespace.text || isClusterScoped(id, rendering.schema)) return node;
      // Argo CD asks the cluster. Without the kind's CRD, its name is all there is to go by.
      const isNamespaced = scopes.has(id.kind) ? scopes.get(id.kind) !== 'Cluster' : !/^Cluster./.test(id.kind);
      return isNamespaced ? inNamespace(namespace)(node) : node;
    },
  );
}

const inNamespace = memoize((namespace: Scalar) =>
  memoize((node: MapNode) => setIn(node, ['metadata', 'namespace'], namespace) as MapNode),
);

/** Argo CD adds its tracking annotation to every resource but a CRD. */
function requireStringAnnotations(node: MapNode): void {
  if (idOf(node).kind === 'CustomResourceDefinition') return;
  for (const [key, value] of entriesOf(get(get(node, 'metadata'), 'annotations'))) {
    if (value.kind !== 'scalar' || ['int', 'float', 'bool', 'null'].includes(value.tag))
      fail({ kind: 'argocd-annotation-not-string', at: value, key: key.text, resource: node });
  }
}
