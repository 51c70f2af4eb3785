import type { Fields } from '../plain-values.ts';
import type { Random } from '../random.ts';
import type { KnownResource } from './kustomization-builder.ts';
import { LABEL_KEYS, NAMESPACES, some } from './values.ts';

/** A selector that usually matches only this resource. */
export function selectorFor(random: Random, { kind, name, apiVersion }: KnownResource): Fields {
  if (random.chance(0.75)) return { kind, name };
  const key = random.pick(LABEL_KEYS);
  const narrowing = {
    name: random.pick([`${name}.*`, `.*${name}`, 'api|db']),
    version: apiVersion.split('/').at(-1) ?? '',
    namespace: random.pick(NAMESPACES),
    labelSelector: random.pick([key, `${key}=one`, `${key} notin (two)`]),
    annotationSelector: `!${key}`,
  };
  return { kind: random.chance(0.8) ? kind : `${kind}|Service`, ...some(random, narrowing, 0.25) };
}
