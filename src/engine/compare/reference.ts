// How each list and free-form map of the built-in kinds is merged, in both tools.

import { SERVER_SCHEMA } from '../cluster/built-in/schema.ts';
import { groupBy } from '../group.ts';
import { memoize } from '../memoize.ts';
import { type FieldSchema, type KindName, type SchemaView, schemaView } from '../schema-view/view.ts';
import { code, listed } from '../words.ts';
import { applyOutcomeOf } from './apply.ts';
import { matchesOf, type Searchable, wordsIn } from './reference-search.ts';

export interface Behaviour {
  readonly merges: boolean;
  /** With code between backticks: "merges by `name`". */
  readonly text: string;
}

/** One field of one type, such as a container's `env`, in all the kinds where the tools treat it the same way. */
export interface ReferenceEntry {
  readonly field: string;
  /** What stands before the field in the first of `kinds`: `spec.containers[].` */
  readonly parentPath: string;
  readonly kinds: readonly string[];
  readonly kustomize: Behaviour;
  readonly kubectl: Behaviour;
  readonly apply: Behaviour;
}

interface Occurrence extends Omit<ReferenceEntry, 'kinds'>, KindName, Searchable {
  /** Equal for those that belong in one entry. */
  readonly group: string;
}

/** What people mostly patch, which therefore comes first. */
const COMMON_FIELDS = ['containers', 'volumes', 'tolerations', 'args', 'env', 'envFrom', 'ports', 'volumeMounts'];
const COMMON_KINDS = [
  'Deployment',
  'StatefulSet',
  'DaemonSet',
  'Pod',
  'Service',
  'Ingress',
  'ConfigMap',
  'CronJob',
  'Job',
];

/** The fields that a query is about, best first. It may be words, a pointer, a dotted path or pasted YAML. */
export function searchReference(query: string): ReferenceEntry[] {
  const matches = matchesOf(query, occurrencesIn(schemaView()));
  const groups = groupBy(matches, ({ group }) => group);
  const groupsByKind = new Map<string, Set<string>>();
  const placeOf = ({ kind, parentPath, field }: Occurrence): string => `${kind} ${parentPath}${field}`;
  for (const match of matches)
    groupsByKind.set(placeOf(match), (groupsByKind.get(placeOf(match)) ?? new Set()).add(match.group));
  // A kind needs its version only where its versions differ.
  const nameOf = (one: Occurrence): string =>
    groupsByKind.get(placeOf(one))?.size === 1 ? one.kind : `${one.kind} (${one.apiVersion})`;

  return [...groups.values()].map((group) => {
    const { field, parentPath, kustomize, kubectl, apply } = group[0] as Occurrence;
    return { field, parentPath, kustomize, kubectl, apply, kinds: [...new Set(group.map(nameOf))] };
  });
}

const occurrencesIn = memoize((view: SchemaView): readonly Occurrence[] => {
  // Alphas and betas would only repeat most rows.
  const names = view.kinds().filter(({ apiVersion }) => !/alpha|beta/.test(apiVersion));
  const rarity = ({ kind, parentPath, field }: Occurrence): number => {
    const common = COMMON_KINDS.includes(kind) ? COMMON_KINDS.indexOf(kind) : COMMON_KINDS.length;
    const isSeldomPatched = /^status\.|ephemeralContainers/.test(parentPath);
    return (isSeldomPatched ? 2e5 : COMMON_FIELDS.includes(field) ? 0 : 1e5) + common * 1e3 + parentPath.length;
  };
  return names.flatMap((name) => occurrencesOf(name, view)).sort((a, b) => rarity(a) - rarity(b));
});

function occurrencesOf(name: KindName, view: SchemaView): Occurrence[] {
  const { apiVersion, kind } = name;
  const roots = [view.merging('kustomize', name), view.current(name), SERVER_SCHEMA.resource(apiVersion, kind)];
  const found: Occurrence[] = [];
  const visit = (owners: (FieldSchema | undefined)[], parentPath: string, above: readonly string[]): void => {
    const typeName = (owners[1] ?? owners[0])?.typeName ?? parentPath;
    if (above.includes(typeName)) return;
    for (const field of new Set(owners.flatMap((owner) => owner?.fieldNames ?? []))) {
      const schemas = owners.map((owner) => owner?.field(field));
      const { type, strategies } = schemas[1] ?? schemas[0] ?? { strategies: [] as string[] };
      const inner = type === 'list' ? schemas.map((schema) => schema?.items()) : schemas;
      if (type === 'list' || type === 'map' || strategies.includes('replace') || schemas[2]?.mapType === 'atomic') {
        const kustomize = inKustomize(schemas[0], type === 'list', roots[0]);
        const kubectl = inKubectl(schemas[1], roots[1]);
        const apply = inApply(schemas[2], roots[2]);
        const group = [typeName, field, kustomize.text, kubectl.text, apply.text].join(' ');
        const words = {
          field: wordsIn(field).join(),
          kind: wordsIn(kind).join(),
          above: wordsIn(`${apiVersion} ${parentPath}`),
          inside: fieldWordsOf(inner[1] ?? inner[0]),
          mergeKeys: wordsIn([...new Set(schemas.flatMap((schema) => schema?.mergeKeys ?? []))].join()),
        };
        found.push({ apiVersion, kind, field, parentPath, kustomize, kubectl, apply, group, words });
      }
      visit(inner, `${parentPath}${field}${type === 'list' ? '[]' : ''}.`, [...above, typeName]);
    }
  };
  visit(roots, '', []);
  return found;
}

function fieldWordsOf(schema: FieldSchema | undefined): string[] {
  return wordsIn(schema?.fieldNames.join() ?? '');
}

const KEY_BY_KEY: Behaviour = { merges: true, text: 'merges key by key' };

function asList({ strategies, mergeKeys }: FieldSchema): Behaviour {
  return strategies.includes('merge') ? mergingBy(mergeKeys) : { merges: false, text: 'replaced' };
}

function mergingBy(mergeKeys: readonly string[]): Behaviour {
  return { merges: true, text: mergeKeys.length > 0 ? `merges by ${listed(mergeKeys.map(code))}` : 'merges as a set' };
}

function inKustomize(field: FieldSchema | undefined, isList: boolean, root: FieldSchema | undefined): Behaviour {
  if (!isList) return KEY_BY_KEY;
  return field ? asList(field) : { merges: false, text: `replaced (unknown ${root ? 'field' : 'kind'})` };
}

function inKubectl(field: FieldSchema | undefined, root: FieldSchema | undefined): Behaviour {
  if (!field) return { merges: false, text: `refused (unknown ${root ? 'field' : 'kind'})` };
  if (field.type === 'list') return asList(field);
  return field.strategies.includes('replace') ? { merges: false, text: 'replaced' } : KEY_BY_KEY;
}

const ATOMIC: Behaviour = { merges: false, text: 'replaced (atomic)' };

function inApply(field: FieldSchema | undefined, root: FieldSchema | undefined): Behaviour {
  if (!field) return inKubectl(field, root);
  if (field.type !== 'list') return field.mapType === 'atomic' ? ATOMIC : KEY_BY_KEY;
  const outcome = applyOutcomeOf(field);
  return outcome.how === 'merged' ? mergingBy(outcome.keys) : ATOMIC;
}
