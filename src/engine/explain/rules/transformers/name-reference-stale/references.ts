// Finds the fields that still hold the old name of a resource. The keys that lead to a field say which kind it names.

import { groupBy } from '../../../../group.ts';
import { memoize } from '../../../../memoize.ts';
import { idOf, isClusterScoped } from '../../../../resource/identity.ts';
import { get, type MapNode, textOf } from '../../../../yaml/node.ts';
import { type Field, fieldsOf } from '../../../shared/scalar-fields.ts';
import { finishedSteps, type Resource, type Step, type Trace } from '../../../shared/steps.ts';

export interface Stale {
  readonly reference: Field;
  readonly referrer: Resource;
  readonly referent: Resource;
}

interface Reference extends Field {
  /** In lower case: the kind that stands beside the name, or the keys that lead to it. */
  readonly hint: string;
}

const NAMING_KEY = /^(?:name|host)$|(?:Name|Names|Ref|[sS]ecrets?|[cC]onfigMaps?|[sS]ervice|[sS]erviceAccount)$/;

const OWN_NAMES = new Set(['containers', 'env', 'ports', 'volumes', 'volumeMounts']);

const referencesOf = memoize((resource: MapNode): Reference[] => {
  const references: Reference[] = [];
  for (const { value, path, parent } of fieldsOf(resource, (key) => NAMING_KEY.test(key))) {
    const keys = path.filter((step) => typeof step === 'string');
    const isBare = keys.at(-1) === 'name';
    const hint = (isBare && textOf(get(parent, 'kind'))) || (keys.at(isBare ? -2 : -1) ?? '');
    const isOwn = OWN_NAMES.has(hint) || (hint === 'host' && idOf(resource).group !== 'networking.istio.io');
    if (keys[0] !== 'data' && !isOwn) references.push({ value, path, parent, hint: hint.toLowerCase() });
  }
  return references;
});

/** Other words that fields use for a kind. */
const ALIASES = new Map([
  ['Secret', /secret(?!store|provider|key$)|^credentialname$/],
  ['Service', /service(?!account)|^backendrefs?$|^host$/],
  ['Deployment', /deployment(?:names?|refs?|s)?$|^(?:scaletarget|workload)ref$/],
  ['Gateway', /gateway(?:names?|refs?|s)?$|^parentrefs$/],
  ['PersistentVolumeClaim', /^claimname$|persistentvolumeclaim/],
  ['PersistentVolume', /^volumename$|persistentvolume(?!claim)/],
]);

function hintsAt(hint: string, kind: string): boolean {
  const word = kind.toLowerCase();
  const stem = hint.replace(/(?:key)?(?:names?|refs?|s)?$/, '');
  // Within a family of kinds, a reference goes by the last word: `instanceRef` names an SQLInstance.
  const isShortened = hint === `${/[A-Z][a-z]+$/.exec(kind)?.[0].toLowerCase()}ref`;
  return ALIASES.get(kind)?.test(hint) ?? (stem.endsWith(word) || hint === word || isShortened);
}

const renamesIn = memoize(({ changes }: Step) =>
  changes
    .filter(({ before, after }) => before && after && idOf(before.node).name !== idOf(after.node).name)
    .map(({ before }) => before as Resource),
);

export function findStale(trace: Trace): Stale[] {
  const renamed = finishedSteps(trace, 'hash', 'namePrefix', 'nameSuffix', 'patch').flatMap(({ step }) =>
    renamesIn(step),
  );
  if (renamed.length === 0) return [];
  const formerly = groupBy(renamed, ({ node }) => idOf(node).name);
  const suspects: { reference: Reference; referrer: Resource }[] = [];
  for (const referrer of trace.output) {
    for (const reference of referencesOf(referrer.node)) {
      const namesakes = formerly.get(reference.value.text);
      if (namesakes?.some(({ node }) => hintsAt(reference.hint, idOf(node).kind)))
        suspects.push({ reference, referrer });
    }
  }
  if (suspects.length === 0) return [];

  const printed = new Map(trace.output.map((resource) => [resource.lineage, resource]));
  const currently = groupBy(trace.output, ({ node }) => idOf(node).name);
  return suspects.flatMap(({ reference, referrer }): Stale[] => {
    const { value, hint, parent } = reference;
    const fits = ({ node }: Resource): boolean => hintsAt(hint, idOf(node).kind);
    const namespace = textOf(get(parent, 'namespace')) || idOf(referrer.node).namespace;
    const isLocal = ({ node }: Resource): boolean =>
      idOf(node).namespace === namespace || isClusterScoped(idOf(node), trace.schema);
    if (currently.get(value.text)?.some((other) => fits(other) && (isLocal(other) || !namespace))) return [];
    const referents = (formerly.get(value.text) ?? [])
      .flatMap(({ lineage }) => printed.get(lineage) ?? [])
      .filter(fits);
    // A namespace beside the name may well point outside the build, and two namespaces may each have their own.
    const isApart = ({ node }: Resource): boolean =>
      Boolean(get(parent, 'namespace') || (namespace && idOf(node).namespace && referents.length > 1));
    const referent = referents.find(isLocal) ?? referents.find((other) => !isApart(other));
    return referent && idOf(referent.node).name !== value.text ? [{ reference, referrer, referent }] : [];
  });
}
