// Finds the lists that a query is about. Words that fit nothing, such as an item's name in a path, are passed over.

import { closest, distance } from 'fastest-levenshtein';
import { attempt, Stop } from '../failure.ts';
import { memoize } from '../memoize.ts';
import { childrenOf, entriesOf, get, type Node, textOf } from '../yaml/node.ts';
import { readYamlAsJson } from '../yaml/read-json.ts';

/** A list or map of one kind. */
export interface Searchable {
  /** Each as `wordsIn` gives it. */
  readonly words: {
    readonly field: string;
    readonly kind: string;
    /** The API version, and the path to the field. */
    readonly above: readonly string[];
    /** The fields of an item. */
    readonly inside: readonly string[];
    readonly mergeKeys: readonly string[];
  };
}

const MOST_WORDS = 30;
const MOST_PASTED_LISTS = 30;

/** In nearly every path, so they do not say which list is meant. */
const FILLERS = ['spec', 'template', 'metadata'];

/** kubectl's short names. */
const SHORT_NAMES = new Map(
  Object.entries({
    cj: 'CronJob',
    cm: 'ConfigMap',
    crd: 'CustomResourceDefinition',
    deploy: 'Deployment',
    ds: 'DaemonSet',
    hpa: 'HorizontalPodAutoscaler',
    ing: 'Ingress',
    netpol: 'NetworkPolicy',
    pdb: 'PodDisruptionBudget',
    pvc: 'PersistentVolumeClaim',
    sa: 'ServiceAccount',
    sts: 'StatefulSet',
    svc: 'Service',
  }),
);

/** In lower case and without a plural ending, so that `Ingresses` and `ingress` are one word. Positions are left out. */
export function wordsIn(text: string): string[] {
  return (text.match(/[a-z][a-z\d]*/gi) ?? []).map((word) =>
    (SHORT_NAMES.get(word) ?? word)
      .toLowerCase()
      .replace(/ies$/, 'y')
      .replace(/(?<=ss)es$|(?<=[^s])s$/, ''),
  );
}

/** Best first, and otherwise in the order of `all`. */
export function matchesOf<Field extends Searchable>(query: string, all: readonly Field[]): Field[] {
  if (query.trim() === '') return [...all];
  const document = attempt(() => readYamlAsJson({ file: '', text: query }));
  if (document instanceof Stop) return search(query, all);
  // A custom resource's `ports` does not merge as a Service's does.
  const [kind] = wordsIn(textOf(get(document, 'kind')));
  if (kind && !all.some(({ words }) => words.kind === kind)) return [];
  const pasted = pastedPaths(document).flatMap((path) => search(path, all)[0] ?? []);
  return pasted.length > 0 ? pasted : search(query, all);
}

function search<Field extends Searchable>(query: string, all: readonly Field[]): Field[] {
  // `[name=app]` picks an item, and names no list.
  const terms = wordsIn(query.replace(/\[[^[\]=]*=[^[\]]*\]/g, ' '))
    .slice(0, MOST_WORDS)
    .map((word) => corrected(word, vocabularyOf(all)));
  const telling = terms.filter((term) => !FILLERS.includes(term));
  const related = all.filter(({ words: { field, kind, inside } }) =>
    telling.some((term) => term === kind || isPartOf(term, field) || inside.includes(term)),
  );
  const counts = related.map(({ words }) => terms.filter((term) => fits(term, words)).length);
  const most = counts.reduce((a, b) => Math.max(a, b), 0);
  return related.filter((_, index) => counts[index] === most).sort((a, b) => rank(a, telling) - rank(b, telling));
}

/** A short word, such as `a` or `on`, is part of too many names. */
function isPartOf(term: string, word: string): boolean {
  return term.length > 2 ? word.includes(term) : word === term;
}

function fits(term: string, { field, kind, above, inside }: Searchable['words']): boolean {
  return (
    isPartOf(term, field) ||
    (term.length > 3 ? kind.includes(term) : kind === term) ||
    above.includes(term) ||
    inside.includes(term)
  );
}

/** The lower the better. A path is about the last list in it. */
function rank({ words: { field, kind, mergeKeys } }: Searchable, terms: readonly string[]): number {
  const named = terms.lastIndexOf(field);
  const closeness = terms.some((term) => mergeKeys.includes(term))
    ? 0
    : terms.some((term) => isPartOf(term, field))
      ? 1
      : 2;
  return (named >= 0 ? -1 - named : closeness) - (terms.includes(kind) ? 2 * MOST_WORDS : 0);
}

const vocabularyOf = memoize((all: readonly Searchable[]): readonly string[] => [
  ...new Set(all.flatMap(({ words: { field, kind, above, inside } }) => [field, kind, ...above, ...inside])),
]);

/** The known word that a longer one is a typo for, or else the word itself. */
function corrected(word: string, vocabulary: readonly string[]): string {
  if (word.length < 6 || vocabulary.some((known) => known.includes(word))) return word;
  const nearest = closest(word, vocabulary);
  return distance(word, nearest) <= (word.length < 8 ? 1 : 2) ? nearest : word;
}

/** A query for each list of a pasted resource or merge patch, and for each operation of a JSON patch. */
function pastedPaths(document: Node): string[] {
  const pathsIn = (node: Node, path: string): string[] => {
    if (get(node, 'op')) return [textOf(get(node, 'path'))];
    if (node.kind === 'list') return childrenOf(node).flatMap((item) => pathsIn(item, path));
    return entriesOf(node).flatMap(([{ text: key }, value]) => [
      ...(value.kind === 'list' ? [`${path} ${key}`] : []),
      ...pathsIn(value, `${path} ${key}`),
    ]);
  };
  return [...new Set(pathsIn(document, textOf(get(document, 'kind'))))].slice(0, MOST_PASTED_LISTS);
}
