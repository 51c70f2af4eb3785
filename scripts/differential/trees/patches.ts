// Small patches to what a layer holds, in every field that takes one.
import { pointerTo } from '../../../src/engine/patch/pointer.ts';
import { type Fields, isFields, type Place, placesIn, type Value } from '../plain-values.ts';
import type { Random } from '../random.ts';
import type { KnownResource, KustomizationBuilder } from './kustomization-builder.ts';
import { selectorFor } from './selectors.ts';
import { asJson, asYaml, NAMES, pairs, scalar, some, text } from './values.ts';

const MERGE_KEYS = ['name', 'containerPort', 'port', 'protocol', 'topologyKey', 'whenUnsatisfiable'];

/** Every place in a resource, except the fields that make up its id. */
export function editablePlaces({ value }: KnownResource): Place[] {
  return placesIn(value).filter(({ path }) => !/^(apiVersion|kind|metadata(\.name(space)?)?)$/.test(path.join('.')));
}

/** A merge patch that sets `leaf` at a path. Each list item on the path has only its merge keys. */
function patchReaching(value: Value, [step, ...rest]: Place['path'], leaf: Value): Value {
  if (step === undefined) return leaf;
  if (Array.isArray(value)) {
    const item = value[step as number] ?? null;
    const inner = patchReaching(item, rest, leaf);
    const keys = isFields(item) ? Object.entries(item).filter(([key]) => MERGE_KEYS.includes(key)) : [];
    return [isFields(inner) ? { ...Object.fromEntries(keys), ...inner } : inner];
  }
  return { [step]: patchReaching((value as Fields)[step] ?? null, rest, leaf) };
}

function changed(random: Random, { value, path }: Place): Value {
  if (typeof path.at(-1) === 'string' && random.chance(0.12)) return null;
  if (Array.isArray(value))
    return value
      .slice(0, 1)
      .map((item) => (isFields(item) ? { ...item, ...('name' in item && { name: 'added' }) } : text(random)));
  if (!isFields(value))
    return typeof value === 'string' && random.chance(0.7) ? random.pick([text(random), ...NAMES]) : scalar(random);
  return random.pick<Value>([
    pairs(random, scalar),
    pairs(random),
    { $patch: 'delete' },
    { ...value, $patch: 'replace' },
  ]);
}

export function mergePatch(random: Random, known: KnownResource): Fields {
  const { apiVersion, kind, name, namespace } = known;
  const place = random.pick(editablePlaces(known));
  const body = (place ? patchReaching(known.value, place.path, changed(random, place)) : {}) as Fields;
  const metadata = {
    ...some(random, { labels: pairs(random, scalar), annotations: pairs(random, scalar) }, 0.25),
    ...(body.metadata as Fields),
    name,
    ...(namespace && { namespace }),
  };
  return { apiVersion, kind, ...body, metadata, ...some(random, { $patch: 'delete' }, 0.02) };
}

export function jsonPatch(random: Random, known: KnownResource): Value[] {
  const place = random.pick(editablePlaces(known));
  const anywhere: Fields[] = [
    { op: 'add', path: '/metadata/annotations/note', value: scalar(random) },
    { op: 'replace', path: `/metadata/${random.pick(['name', 'namespace'])}`, value: `moved${random.int(1, 99)}` },
    { op: 'copy', from: '/metadata/name', path: '/copy' },
  ];
  if (!place || random.chance(0.3)) return [random.pick(anywhere)];
  const path = pointerTo(place.path);
  if (Array.isArray(place.value)) return [{ op: 'add', path: `${path}/-`, value: place.value[0] ?? 'item' }];
  if (isFields(place.value)) return [{ op: 'add', path: `${path}/added`, value: scalar(random) }];
  return [random.chance(0.8) ? { op: 'replace', path, value: scalar(random) } : { op: 'remove', path }];
}

export function addPatch(builder: KustomizationBuilder): void {
  const { random } = builder;
  const known = builder.pick();
  if (!known) return;
  const isJson = random.chance(0.35);
  const renames = !isJson && random.chance(0.08);
  const patch = isJson
    ? jsonPatch(random, known)
    : mergePatch(random, renames ? { ...known, name: `renamed${random.int(1, 99)}` } : known);
  const written = random.chance(0.15) ? asJson(patch) : asYaml(random, patch);
  const source: Fields = random.chance(0.5) ? { patch: written } : { path: builder.file('patch', written) };
  const targeted = isJson || renames || random.chance(0.4);
  const target = isJson || renames ? { kind: known.kind, name: known.name } : selectorFor(random, known);
  const options = some(
    random,
    { options: { allowNameChange: true, ...some(random, { allowKindChange: true }) } },
    renames ? 0.8 : 0.03,
  );
  if (isJson && random.chance(0.25)) builder.add('patchesJson6902', { ...source, target });
  else if (!targeted && random.chance(0.25)) builder.add('patchesStrategicMerge', source.path ?? written);
  else builder.add('patches', { ...source, ...(targeted && { target }), ...options });
}
