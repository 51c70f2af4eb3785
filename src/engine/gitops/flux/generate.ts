// The kustomization that Flux writes over the folder's own (fluxcd/pkg: kustomize/kustomize_generator.go).
import { attempt, fail, Stop, within } from '../../failure.ts';
import type { Loader } from '../../kustomize/files/loader.ts';
import { joinPath } from '../../kustomize/files/paths.ts';
import { KUSTOMIZATION } from '../../kustomize/kustomization/fields.ts';
import { memoize } from '../../memoize.ts';
import { readResources } from '../../resource/read.ts';
import {
  get,
  getKey,
  isNull,
  itemsOf,
  type ListNode,
  listNode,
  type MapNode,
  mapNode,
  NOWHERE,
  type Node,
  type Scalar,
  type Source,
  stringNode,
  textOf,
  withField,
  withItems,
  withoutField,
} from '../../yaml/node.ts';
import { fromPlain } from '../../yaml/plain.ts';
import { readYamlAsJson } from '../../yaml/read-json.ts';
import type { Rendering } from '../rendering.ts';
import { kustomizationIn, throughGoType, type UnknownField, withAppended } from '../top.ts';
import type { FluxSpec } from './object.ts';
import { IGNORE_FILE, type IgnorePattern, ignoredBy, patternsIn, withDefaults } from './source-ignore.ts';

interface Generation {
  readonly spec: FluxSpec;
  /** Stands in the folder of `spec.path`. */
  readonly loader: Loader;
  readonly rendering: Rendering;
  readonly patterns: readonly IgnorePattern[];
}

export function generate(spec: FluxSpec, loader: Loader, rendering: Rendering): MapNode {
  const generation = { spec, loader, rendering, patterns: patternsBelow('.', loader, rendering) };
  const source = kustomizationIn(loader);
  const start = within(withNils, () => (source ? ownKustomization(source, rendering) : scanned(generation)));
  const kept = within(withNils, () => withoutIgnored(start, generation));
  return withImages(withComponents(withFields(kept, spec), generation), generation);
}

/** Flux prints the errors of two clean-ups after its own. */
function withNils(message: string): string {
  return `${message} <nil> <nil>`;
}

function patternsBelow(folder: string, loader: Loader, rendering: Rendering): IgnorePattern[] {
  const dir = joinPath(loader.dir, folder);
  const names = rendering.around.repository.list(dir).filter((name) => name !== '.git');
  const file = names.includes(IGNORE_FILE) ? loader.probe(joinPath(folder, IGNORE_FILE)) : 'missing';
  return [
    ...(typeof file === 'object' ? patternsIn(file.source, dir) : []),
    ...names.flatMap((name) => patternsBelow(joinPath(folder, name), loader, rendering)),
  ];
}

const readOwn = memoize((source: Source) => {
  const document = readYamlAsJson(source);
  const dropped: UnknownField[] = [];
  const node = isNull(document)
    ? mapNode([], [], document)
    : (throughGoType(KUSTOMIZATION, document, dropped) as MapNode);
  return { document, node, dropped };
});

function ownKustomization(source: Source, { events }: Rendering): MapNode {
  const { document, node, dropped } = readOwn(source);
  if (dropped.length > 0) events.push({ kind: 'fields-dropped', document, errors: dropped });
  const isComponent = textOf(get(node, 'kind')) === 'Component' && !get(node, 'apiVersion');
  const typed = isComponent ? withField(node, 'apiVersion', stringNode('kustomize.config.k8s.io/v1beta1', node)) : node;
  // This is how Flux keeps kustomize from calling it empty, and the annotations do reach the cluster.
  const isBare = itemsOf(get(node, 'resources')).length === 0;
  return isBare ? withField(typed, 'buildMetadata', fromPlain(['originAnnotations'], node)) : typed;
}

/** For a folder without a kustomization: every YAML file below it, and every folder that has a kustomization. */
function scanned(generation: Generation): MapNode {
  const { node, path } = generation.spec;
  // The span takes in the key, so that no fix for one of these entries can edit `path` by mistake.
  const key = getKey(node, 'path');
  const at = key?.source === path.source && key.start < path.start ? { ...key, end: path.end } : path;
  const entries = scan('.', generation).map((entry) => stringNode(`./${entry}`, at));
  const top = mapNode([], [], node);
  return entries.length > 0
    ? withField(top, 'resources', listNode(entries, NOWHERE))
    : withField(top, 'namespace', stringNode('_placeholder', NOWHERE));
}

function scan(folder: string, generation: Generation): string[] {
  const { loader, rendering, patterns, spec } = generation;
  return rendering.around.repository.list(joinPath(loader.dir, folder)).flatMap((name) => {
    const entry = joinPath(folder, name);
    const path = joinPath(loader.dir, entry);
    if (loader.tree.entry(path) === 'folder') return kustomizationIn(loader, entry) ? entry : scan(entry, generation);
    if (!/\.ya?ml$/.test(name)) return [];
    // Flux's own patterns apply here only beside others. Otherwise the file is read first, and left out later.
    if (patterns.length > 0 && ignoredBy(withDefaults(patterns, loader.dir), path)) return [];
    const { source } = loader.read(stringNode(`./${entry}`, spec.path));
    const read = attempt(() => readResources(source));
    if (!(read instanceof Stop)) return entry;
    const { failure } = read;
    // A document with `metadata` or a built-in API version is a manifest with a mistake in it.
    const isStray =
      failure.kind === 'missing-identity'
        ? !get(failure.document, 'metadata') &&
          !/^(?:v1|apps|batch|networking)/.test(textOf(get(failure.document, 'apiVersion')))
        : /^\s*\{\{/m.test(source.text);
    const stop = isStray ? new Stop({ kind: 'flux-stray-yaml', at: failure.at, source, stop: read }) : read;
    throw stop.wrapped((text) => `failed to decode Kubernetes YAML from ${loader.tree.absolute(path)}: ${text}`);
  });
}

function withoutIgnored(top: MapNode, { loader, patterns }: Generation): MapNode {
  const all = withDefaults(patterns, loader.dir);
  const isKept = (entry: Scalar, field: string): boolean => {
    if (field !== 'crds' && /^[a-z][a-z\d+.-]*:/i.test(entry.text)) return true;
    const path = joinPath(loader.dir, entry.text);
    const found = loader.probe(`./${entry.text}`);
    if (found === 'missing') {
      within(
        () => `lstat ${loader.tree.absolute(path)}: no such file or directory`,
        () => (field === 'components' ? loader.enter(entry) : loader.read(entry)),
      );
    }
    return !ignoredBy(all, path, found === 'folder');
  };
  return ['resources', 'components', 'crds'].reduce((map, field) => {
    const list = get(map, field);
    if (list?.kind !== 'list') return map;
    const items = list.items.filter((item) => isKept(item as Scalar, field));
    return items.length > 0 ? withField(map, field, withItems(list, items)) : withoutField(map, field);
  }, top);
}

const REPLACING = { targetNamespace: 'namespace', namePrefix: 'namePrefix', nameSuffix: 'nameSuffix' };

function withFields(top: MapNode, { node }: FluxSpec): MapNode {
  const set = Object.entries(REPLACING).reduce((map, [from, to]) => {
    const value = get(node, from);
    if (!value || textOf(value) === '') return map;
    return withField(withoutField(map, to), stringNode(to, getKey(node, from) as Scalar), value);
  }, top);
  return withAppended(set, getKey(node, 'patches') ?? 'patches', get(node, 'patches'));
}

const NOT_LOCAL = /^(?:(?:git::|gh:|ssh:\/\/|https?:\/\/|git@|github\.com[:/]).|(?:file:\/\/)?\/)/i;

function withComponents(top: MapNode, { spec, loader, rendering }: Generation): MapNode {
  const present = spec.components.filter((entry) => {
    if (NOT_LOCAL.test(entry.text)) fail({ kind: 'flux-component-not-local', at: entry, dir: loader.dir });
    if (!spec.ignoreMissingComponents || loader.probe(entry.text) !== 'missing') return true;
    rendering.events.push({ kind: 'component-skipped', entry, dir: loader.dir });
    return false;
  });
  const list = get(spec.node, 'components') as ListNode | undefined;
  return withAppended(top, getKey(spec.node, 'components') ?? 'components', list && withItems(list, present));
}

function withImages(top: MapNode, { spec, rendering }: Generation): MapNode {
  const given = get(spec.node, 'images');
  if (!given || spec.images.length === 0) return top;
  const items = [...itemsOf(get(top, 'images'))];
  const nameOf = (image: Node): string => textOf(get(image, 'name'));
  for (const entry of itemsOf(given)) {
    const index = items.findIndex((other) => nameOf(other) === nameOf(entry));
    if (index >= 0) rendering.events.push({ kind: 'image-replaced', own: items[index] as Node, entry });
    items[index >= 0 ? index : items.length] = entry;
  }
  const isAllGiven = items.length === spec.images.length && items.every((item, at) => item === itemsOf(given)[at]);
  return withField(top, getKey(spec.node, 'images') as Scalar, isAllGiven ? given : listNode(items, NOWHERE));
}
