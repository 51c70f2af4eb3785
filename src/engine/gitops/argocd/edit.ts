// Argo CD runs `kustomize edit` on the folder's kustomization, once for each option, and then builds
// (argo-cd: util/kustomize/kustomize.go; kustomize: kustomize/commands/edit).
import { attempt, fail, Stop, within } from '../../failure.ts';
import { pruned } from '../../kustomize/decoding/prune.ts';
import { entryOf, type Pairs, scalarOf, spanOf } from '../../kustomize/decoding/shape.ts';
import type { Loader } from '../../kustomize/files/loader.ts';
import { joinPath } from '../../kustomize/files/paths.ts';
import { isRemoteRepository } from '../../kustomize/files/remote.ts';
import type { Kustomization } from '../../kustomize/kustomization/fields.ts';
import { decodeKustomization, findKustomization, readKustomization } from '../../kustomize/kustomization/read.ts';
import {
  get,
  itemsOf,
  listNode,
  type MapNode,
  mapNode,
  NOWHERE,
  type Node,
  type Scalar,
  type Span,
  scalar,
  stringNode,
  withField,
  withoutField,
} from '../../yaml/node.ts';
import { fromPlain } from '../../yaml/plain.ts';
import { compareCodePoints } from '../../yaml/print/key-order.ts';
import type { Rendering } from '../rendering.ts';
import { type KustomizeOptions, PATCH } from './application.ts';
import { pathGlob } from './glob.ts';
import { checkedOverride, withOverrides } from './images.ts';
import { filled, type Variables } from './variables.ts';

type Field = Exclude<keyof Kustomization, 'node'>;

interface Context {
  readonly options: KustomizeOptions;
  readonly loader: Loader;
  readonly rendering: Rendering;
  readonly fill: (text: Scalar) => Scalar;
}

/** `args` follow `kustomize edit`. `run` calls `read` once it has accepted them, since a bad argument is reported first. */
interface Command {
  readonly args: readonly string[];
  run(read: () => Kustomization): MapNode;
}

const COMMANDS = [
  ['namePrefix', (context: Context) => setText(context, 'namePrefix')],
  ['nameSuffix', (context: Context) => setText(context, 'nameSuffix')],
  ['images', setImages],
  ['replicas', setReplicas],
  ['commonLabels', addLabels],
  ['commonAnnotations', addAnnotations],
  ['namespace', (context: Context) => setText(context, 'namespace')],
  ['patches', addPatches],
  ['components', addComponents],
] as const;

/** `at` is what to blame if the folder has none. */
export function ownKustomization(loader: Loader, at: Span): Kustomization {
  return readKustomization(loader.read(stringNode(findKustomization(loader, at), at)).source);
}

/** The folder's kustomization with the options in it. Undefined if they change nothing. */
export function edited(
  options: KustomizeOptions,
  variables: Variables,
  loader: Loader,
  rendering: Rendering,
  at: Span,
): Node | undefined {
  const fill = (text: Scalar): Scalar => filled(text, variables, (event) => rendering.events.push(event));
  let node: MapNode | undefined;
  const read = (): Kustomization => (node ? decodeKustomization(node) : ownKustomization(loader, at));
  for (const [option, commandFor] of COMMANDS) {
    const command = options[option].length > 0 && commandFor({ options, loader, rendering, fill });
    if (!command) continue;
    const result = attempt(() => command.run(read));
    if (result instanceof Stop) throw asEditError(result, command);
    node = result;
  }
  return node;
}

function asEditError(stop: Stop, { args }: Command): Stop {
  const isMissing = stop.failure.kind === 'kustomization-missing';
  return stop.wrapped((message) => {
    // Argo CD adds patches itself, for want of a command.
    if (args.length === 0)
      return isMissing
        ? 'kustomization file not found in the path'
        : `failed to unmarshal kustomization.yaml: ${message}`;
    const line = args.join(' ');
    return `\`kustomize edit ${line}\` failed exit status 1: Error: ${isMissing ? "Missing kustomization file 'kustomization.yaml'." : message}`;
  });
}

/** A key's case does not count in a kustomization, so the field is set under the spelling that it has. */
function setting(own: Kustomization, field: Field, value: Node): MapNode {
  return withField(own.node, entryOf(own, field)?.[0] ?? field, value);
}

/** A list that is written in two places has no span, so that edits go by its items. */
function settingList(own: Kustomization, field: Field, items: readonly Node[], option: Span): MapNode {
  return setting(own, field, listNode(items, itemsOf(spanOf(own, field)).length > 0 ? NOWHERE : option));
}

function setText({ options }: Context, field: 'namePrefix' | 'nameSuffix' | 'namespace'): Command {
  return {
    args: ['set', field.toLowerCase(), '--', options[field]],
    run: (read) => setting(read(), field, scalarOf(options, field)),
  };
}

function setImages({ options, fill, rendering }: Context): Command {
  const overrides = options.images.map(fill);
  return {
    args: ['set', 'image', ...overrides.map(({ text }) => text)],
    run(read) {
      const given = overrides.map(checkedOverride);
      const own = [...read().images, ...read().imageTags];
      for (const at of options.images) rendering.events.push({ kind: 'argocd-image', at, own });
      const images = byName(withOverrides(own, given));
      return withoutField(settingList(read(), 'images', images, spanOf(options, 'images')), 'imageTags');
    },
  };
}

/** `kustomize edit` keeps the last entry of each name, and sorts them. For images, that changes what each one sees. */
function byName(entries: Iterable<readonly [name: string, entry: Node]>): Node[] {
  return [...new Map(entries)].sort(([a], [b]) => compareCodePoints(a, b)).map(([, entry]) => entry);
}

function setReplicas({ options }: Context): Command {
  const invalid = options.replicas.find(({ count }) => !/^[-+]?\d+$/.test(count.text) && count.text !== '');
  if (invalid) fail({ kind: 'argocd-count-invalid', at: invalid.count });
  const given = options.replicas.map(({ node, name, count }) => {
    const number = scalar(String(Number(count.text)), 'int', 'plain', count);
    return {
      name: name.text,
      count: number.text,
      node: mapNode([stringNode('name', name), stringNode('count', count)], [name, number], node),
    };
  });
  return {
    args: ['set', 'replicas', ...given.map(({ name, count }) => `${name}=${count}`)],
    run(read) {
      const own = read();
      // Of the folder's own entries for one name, the first is kept.
      const entries = [...own.replicas.toReversed(), ...given].map(({ name, node }) => [name, node] as const);
      return settingList(own, 'replicas', byName(entries), spanOf(options, 'replicas'));
    },
  };
}

function addLabels({ options, fill }: Context): Command {
  const { forceCommonLabels: force, labelWithoutSelector, labelIncludeTemplates } = options;
  const pairs: Pairs = options.commonLabels.map(([key, value]) => [key, fill(value)]);
  const flags = [
    force && '--force',
    labelWithoutSelector && '--without-selector',
    labelIncludeTemplates && '--include-templates',
  ];
  const at = spanOf(options, 'commonLabels');
  const added = (own: Pairs, written: Node | undefined): MapNode => withPairs(own, written, pairs, 'label', options);
  return {
    args: ['add', 'label', ...flags.filter((flag) => flag !== false), ...pairs.map(pairText)],
    run(read) {
      if (labelIncludeTemplates && !labelWithoutSelector)
        fail({ kind: 'argocd-label-options', at: entryOf(options, 'labelIncludeTemplates')?.[0] ?? at, options });
      const own = read();
      if (!labelWithoutSelector)
        return setting(own, 'commonLabels', added(own.commonLabels, entryOf(own, 'commonLabels')?.[1]));
      const alike = own.labels.find(
        (entry) => !entry.includeSelectors && entry.includeTemplates === labelIncludeTemplates,
      );
      const entry = withField(
        alike?.node ?? (fromPlain({ includeTemplates: labelIncludeTemplates }, at) as MapNode),
        'pairs',
        added(alike?.pairs ?? [], get(alike?.node, 'pairs')),
      );
      const entries = own.labels.map((other) => (other === alike ? entry : other.node));
      return settingList(own, 'labels', alike ? entries : [...entries, entry], at);
    },
  };
}

function addAnnotations({ options, fill }: Context): Command {
  const { commonAnnotations, commonAnnotationsEnvsubst: fills, forceCommonAnnotations: force } = options;
  const pairs: Pairs = commonAnnotations.map(([key, value]) => [key, fills ? fill(value) : value]);
  return {
    args: ['add', 'annotation', ...(force ? ['--force'] : []), ...pairs.map(pairText)],
    run(read) {
      const own = read();
      const written = entryOf(own, 'commonAnnotations')?.[1];
      return setting(own, 'commonAnnotations', withPairs(own.commonAnnotations, written, pairs, 'annotation', options));
    },
  };
}

function pairText([key, value]: Pairs[number]): string {
  return `${key.text}:${value.text}`;
}

function withPairs(
  own: Pairs,
  written: Node | undefined,
  pairs: Pairs,
  what: 'label' | 'annotation',
  options: KustomizeOptions,
): MapNode {
  const isForced = what === 'label' ? options.forceCommonLabels : options.forceCommonAnnotations;
  let map =
    written?.kind === 'map'
      ? written
      : mapNode([], [], spanOf(options, what === 'label' ? 'commonLabels' : 'commonAnnotations'));
  for (const [at, value] of pairs) {
    const [, earlier] = own.find(([key]) => key.text === at.text) ?? [];
    if (earlier && !isForced) fail({ kind: 'argocd-already-set', at, what, value, own: earlier, options });
    // The pair travels as the argument `key:value`, which is cut at its first colon and may have its value in quotes.
    const [, key = '', text = ''] = /^([^:]*):(.*)$/s.exec(pairText([at, value])) ?? [];
    map = withField(map, { ...at, text: key }, { ...value, text: text.replace(/^"(.*)"$/s, '$1') });
  }
  return map;
}

function addPatches({ options }: Context): Command {
  return {
    args: [],
    run(read) {
      const own = read();
      const patches = [
        ...own.patches.map(({ node }) => node),
        ...options.patches.map((patch) => pruned(PATCH, patch.node)),
      ];
      return settingList(own, 'patches', patches, spanOf(options, 'patches'));
    },
  };
}

function addComponents({ options, loader, rendering }: Context): Command | undefined {
  const wanted = options.components.filter(
    ({ text }) => !options.ignoreMissingComponents || loader.probe(joinPath('.', text)) !== 'missing',
  );
  if (wanted.length === 0) return undefined;
  return {
    args: ['add', 'component', ...wanted.map(({ text }) => text)],
    run(read) {
      const found = wanted.flatMap((entry) => {
        const paths = matchesOf(entry.text, loader, rendering);
        if (paths.length > 0) return paths.map((text) => ({ ...entry, text }));
        if (!isRemoteRepository(entry.text)) within(`${entry.text} has no match`, () => loader.enter(entry));
        return entry;
      });
      const own = read();
      const components = [...own.components];
      for (const entry of found) if (components.every(({ text }) => text !== entry.text)) components.push(entry);
      return settingList(own, 'components', components, spanOf(options, 'components'));
    },
  };
}

/** Go's `filepath.Glob`, without hidden files. */
function matchesOf(glob: string, loader: Loader, { around }: Rendering): string[] {
  if (!/[*?[]/.test(glob)) return loader.probe(glob) === 'missing' ? [] : [glob];
  const below = (dir: string, part: string): string[] => {
    const pattern = pathGlob(part);
    const names = around.repository.list(loader.tree.resolve(loader.dir, dir));
    const found = /^\.*$/.test(part) ? [part] : names.filter((name) => pattern.test(name) && name[0] !== '.');
    return found.map((name) => joinPath(dir, name));
  };
  return glob.split('/').reduce((dirs, part) => [...new Set(dirs.flatMap((dir) => below(dir, part)))], ['.']);
}
