// What the server accepts in a pod, and warns about (kubernetes: pkg/api/pod/warnings.go).
import type { PodSpec } from 'kubernetes-types/core/v1.d.ts';
import { goQuote } from '../../go-format.ts';
import type { ServerWarning } from '../api/field-error.ts';
import { isObject, type KubeObject, sameJson } from '../api/object.ts';
import { NANOS_PER_UNIT, nanosOf } from '../api/quantity.ts';
import { Field } from './field.ts';

type AnyObject = { readonly [key: string]: AnyObject | undefined };

function podSpecOf(object: KubeObject): Field<PodSpec | undefined> {
  const templates = { Pod: [], CronJob: ['jobTemplate', 'spec', 'template', 'spec'] }[object.kind] ?? [
    'template',
    'spec',
  ];
  const root: Field<AnyObject | undefined> = new Field(object as object as AnyObject);
  return ['spec', ...templates].reduce((field, key) => field.at(key), root) as Field<PodSpec | undefined>;
}

/** An update warns only where it changes the `spec`, and never for a Pod. */
export function podWarnings(object: KubeObject, old: KubeObject | undefined): ServerWarning[] {
  const spec = podSpecOf(object);
  if (!isObject(spec.value) || (old && (object.kind === 'Pod' || sameJson(object.spec, old.spec)))) return [];
  const warnings: ServerWarning[] = [];
  const warn = ({ name, path }: Field<unknown>, text: string): number =>
    warnings.push({ text: `${name}: ${text}`, path });
  for (const container of [...spec.at('initContainers').items(), ...spec.at('containers').items()]) {
    for (const name of ['memory', 'ephemeral-storage']) {
      for (const side of ['limits', 'requests'] as const) {
        const amount = container.at('resources').at(side).entry(name);
        if (nanosOf(amount.value) % NANOS_PER_UNIT === 0n) continue;
        warn(amount, `fractional byte value ${goQuote(amount.value ?? '')} is invalid, must be an integer`);
      }
    }
    const names = new Set<string>();
    for (const variable of container.at('env').items()) {
      const { name, value } = variable.value;
      const isExtended = value?.includes(`$(${name})`);
      if (names.has(name) && !isExtended)
        warn(variable, `hides previous definition of ${goQuote(name)}, which may be dropped when using apply`);
      names.add(name);
    }
  }
  return warnings;
}
