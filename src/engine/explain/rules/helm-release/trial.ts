// Tries one patch of a post-renderer without the chart, on a made-up resource that has all that the patch may rightly expect.
import { attempt, Stop } from '../../../failure.ts';
import { createBuilder } from '../../../kustomize/build.ts';
import { parsePointer } from '../../../patch/pointer.ts';
import { idOf, splitApiVersion } from '../../../resource/identity.ts';
import { type FieldSchema, hasField, type KindName, nodeKindOf, schemaView } from '../../../schema-view/view.ts';
import type { Run, Step } from '../../../trace/trace.ts';
import {
  get,
  itemsOf,
  listNode,
  type MapNode,
  mapNode,
  NOWHERE,
  type Node,
  setIn,
  stringNode,
  textOf,
  withField,
  withoutField,
} from '../../../yaml/node.ts';
import { fromPlain } from '../../../yaml/plain.ts';
import { readDocuments } from '../../../yaml/read.ts';
import { inlineSource } from '../../../yaml/source.ts';
import { isTypoFor } from '../../shared/near.ts';

export interface Trial {
  readonly run: Run;
  /** Whether a target that matches nothing here can match nothing in any chart. */
  readonly checksTarget?: boolean;
  /** The operations whose pointer no resource of the kind can have. */
  readonly impossible?: readonly Node[];
}

const EMPTY = mapNode([], [], NOWHERE);

/** More than any pointer counts in earnest. */
const LONGEST_LIST = 100;

/** The first run reads the entry, with nothing to patch. The second applies it. */
export function trialsOf(top: MapNode, entry: Node): Trial[] {
  const build = (tried: Node, nodes: readonly MapNode[]): Run => {
    const resources = nodes.map((node, index) => ({ node, lineage: String(index) }));
    const kustomization = mapNode([stringNode('patches', top)], [listNode([tried], NOWHERE)], top);
    const run = createBuilder()({ tool: 'kustomize', files: {}, stock: true }, () => kustomization, { resources });
    const changes = resources.map((after) => ({ before: null, after }));
    const load: Step = { kind: 'step', action: 'load', title: 'the chart', at: NOWHERE, changes };
    const { root } = run.trace;
    return { ...run, trace: { ...run.trace, root: { ...root, component: false, children: [load, ...root.children] } } };
  };
  const read = { run: build(entry, []) };
  const text = get(entry, 'patch');
  const documents = text?.kind === 'scalar' && attempt(() => readDocuments(inlineSource(text)));
  if (!documents || documents instanceof Stop || entry.kind !== 'map') return [read];
  const target = get(entry, 'target');
  if (target?.kind !== 'map')
    return [
      read,
      {
        run: build(
          entry,
          documents.filter((node): node is MapNode => node.kind === 'map' && idOf(node).name !== ''),
        ),
      },
    ];

  const known = kindMeantBy(target);
  const kind = known ?? { apiVersion: 'chart.example/v1', kind: textOf(get(target, 'kind')) || 'Resource' };
  const [document] = documents;
  const name = stringNode(textOf(get(target, 'name')) || 'of the chart', NOWHERE);
  const identified = Object.entries(kind).reduce(
    (node, [field, value]) => withField(node, field, fromPlain(value, NOWHERE)),
    document?.kind === 'map' ? withoutField(document, '$patch') : EMPTY,
  );
  let resource: Node = setIn(identified, ['metadata', 'name'], name);
  const schema = known && schemaView().kind(known);
  const impossible = itemsOf(document).filter((operation) => {
    const steps = attempt(() => parsePointer(textOf(get(operation, 'path'))));
    if (steps instanceof Stop) return true;
    const adds = ['add', 'move', 'copy'].includes(textOf(get(operation, 'op')));
    const { node, fits } = grown(resource, steps, schema, adds, get(operation, 'value'));
    resource = node ?? resource;
    return !fits;
  });
  // Which names and labels the chart gives is not known, so the target keeps only what tells the kind.
  const wide = target.keys.reduce(
    (rest, { text }) => (known && /^(?:group|version|kind)$/.test(text) ? rest : withoutField(rest, text)),
    target,
  );
  return [
    read,
    { run: build(withField(entry, 'target', wide), [resource as MapNode]), checksTarget: true, impossible },
  ];
}

/** The built-in kind that a target names, or has a slip in. */
function kindMeantBy(target: Node): KindName | undefined {
  const [kind = '', group = '', version = ''] = ['kind', 'group', 'version'].map((field) => textOf(get(target, field)));
  const kinds = schemaView()
    .kinds()
    .filter((known) => !group.includes('.') || splitApiVersion(known.apiVersion).group === group);
  const found = kinds.find((known) => known.kind === kind) ?? kinds.find((known) => isTypoFor(kind, known.kind));
  if (!found || /[^\w./]/.test(group + version)) return undefined;
  // A chart may well use an older version.
  const apiVersion = /^v\d\w*$/.test(version) ? found.apiVersion.replace(/[^/]*$/, version) : found.apiVersion;
  return { apiVersion, kind: found.kind };
}

/** `node` with whatever a pointer goes through, as far as the schema allows that. Without a schema, it allows anything. */
function grown(
  node: Node | undefined,
  steps: readonly string[],
  schema: FieldSchema | undefined,
  adds: boolean,
  value: Node | undefined,
): { node: Node | undefined; fits: boolean } {
  const [step, ...rest] = steps;
  if (step === undefined) return { node: node ?? (adds ? undefined : (value ?? EMPTY)), fits: true };
  const isIndex = /^(?:-|-?\d+)$/.test(step);
  const kind = (schema && nodeKindOf(schema)) ?? (isIndex ? 'list' : 'map');
  if (kind === 'scalar') return { node, fits: false };
  if (kind === 'map') {
    const map = node?.kind === 'map' ? node : EMPTY;
    if (hasField(schema, step) === false) return { node: map, fits: false };
    const below = grown(get(map, step), rest, schema?.field(step), adds, value);
    return { node: below.node ? withField(map, stringNode(step, NOWHERE), below.node) : map, fits: below.fits };
  }
  const index = Math.min(Math.max(Number(step) || 0, 0), LONGEST_LIST);
  const items = Array.from(
    { length: Math.max(itemsOf(node).length, index + 1) },
    (_, place) => itemsOf(node)[place] ?? EMPTY,
  );
  const below = grown(items[index], rest, schema?.items(), adds, value);
  return { node: listNode(items.with(index, below.node ?? EMPTY), NOWHERE), fits: isIndex && below.fits };
}
