// Replacements and vars, which copy values between the resources of a layer.

import { type Fields, isFields, type Place, type Value } from '../plain-values.ts';
import type { Random } from '../random.ts';
import type { KnownResource, KustomizationBuilder } from './kustomization-builder.ts';
import { editablePlaces } from './patches.ts';
import { selectorFor } from './selectors.ts';
import { LABEL_KEYS, NAMES, some, text } from './values.ts';

const CREATED = ['spec.added', 'spec.list.0', 'spec.list.[name=new].value', 'spec.tags.[=new]'];
const EMBEDDED = ['db.host', 'db.port', 'db', 'hosts.[name=app].url', 'hosts.*.name'];

const dotted = (key: string): string => (key.includes('.') ? `[${key}]` : key);

function pathTo(random: Random, { value }: KnownResource, { path }: Place, wildcards: boolean): string {
  let current: Value | undefined = value;
  const steps = path.map((step) => {
    current = (current as Fields)[step];
    if (typeof step === 'string') return dotted(step);
    if (wildcards && random.chance(0.15)) return '*';
    return isFields(current) && typeof current.name === 'string' && random.chance(0.6)
      ? `[name=${current.name}]`
      : step;
  });
  return steps.join('.');
}

function scalarPlace(random: Random, known: KnownResource, type?: string): Place | undefined {
  const places = editablePlaces(known);
  return random.pick(
    random.chance(0.9)
      ? places.filter(({ value }) => typeof value !== 'object' && typeof value === (type ?? typeof value))
      : places,
  );
}

function sourcePath(random: Random, known: KnownResource): Fields {
  const place = scalarPlace(random, known);
  return place && random.chance(0.65) ? { fieldPath: pathTo(random, known, place, false) } : {};
}

function targetFor(random: Random, known: KnownResource): Fields {
  const place = scalarPlace(random, known, 'string');
  const existing = place && random.chance(0.65) && pathTo(random, known, place, true);
  const label = `metadata.${random.pick(['labels', 'annotations'])}.${dotted(random.pick(LABEL_KEYS))}`;
  const path = existing
    ? existing.replace(/\[app\.\w+\]$/, `$&.${random.pick(EMBEDDED)}`)
    : random.pick([label, label, ...CREATED]);
  const parts = random.chance(0.2) && { delimiter: random.pick([':', '/', '-']), index: random.int(-1, 2) };
  return {
    select: selectorFor(random, known),
    ...some(random, { reject: [random.pick<Fields>([{ name: random.pick(NAMES) }, { labelSelector: 'app' }])] }, 0.15),
    fieldPaths: [path],
    options: { create: !existing || random.chance(0.5), ...parts },
  };
}

export function replacement(builder: KustomizationBuilder): Fields | undefined {
  const { random } = builder;
  const source = builder.pick();
  if (!source) return undefined;
  const options = some(
    random,
    { options: { delimiter: random.pick([':', '-']), index: random.pick([0, 0, 0, 1]) } },
    0.1,
  );
  const from: Fields = random.chance(0.15)
    ? { sourceValue: text(random) }
    : { source: { kind: source.kind, name: source.name, ...sourcePath(random, source), ...options } };
  return { ...from, targets: random.several(1, 2, () => targetFor(random, random.pick(builder.known))) };
}

export function addReplacement(builder: KustomizationBuilder): void {
  const entry = replacement(builder);
  if (!entry) return;
  builder.add(
    'replacements',
    builder.random.chance(0.8)
      ? entry
      : { path: builder.configFile('replacement', builder.random.pick<Value>([entry, [entry]])) },
  );
}

export function addVar(builder: KustomizationBuilder): void {
  const { random } = builder;
  const known = builder.pick();
  // kustomize lists unused vars in random order, so most trees have at most one var.
  const name = random.chance(0.85) ? 'FIRST' : 'SECOND';
  if (!known || !builder.claim(name)) return;
  const objref = {
    apiVersion: known.apiVersion,
    kind: known.kind,
    name: known.name,
    ...some(random, { namespace: known.namespace ?? 'default' }, 0.1),
  };
  builder.add('vars', { name, objref, fieldref: sourcePath(random, known) });
}
