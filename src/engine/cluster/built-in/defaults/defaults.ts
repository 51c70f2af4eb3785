// Upstream attaches each default to a Go type, wherever that type appears (pkg/apis/*/v1/defaults.go).
import { elementOf, type GoType, kindOf, structOf, withoutPointer } from '../../../schema/go-types.ts';
import type { JsonObject } from '../../api/object.ts';
import { roundedToMilli } from '../../api/quantity.ts';
import type { Defaults } from './fill.ts';
import { OTHER_DEFAULTS } from './others.ts';
import { POD_DEFAULTS } from './pods.ts';
import { WORKLOAD_DEFAULTS } from './workloads.ts';

const DEFAULTS: Defaults = { ...POD_DEFAULTS, ...WORKLOAD_DEFAULTS, ...OTHER_DEFAULTS };

/** Outer types first, so what one adds gets its own defaults in turn. */
export function setDefaults(type: GoType, value: unknown): void {
  if (typeof value !== 'object' || value === null) return;
  const struct = structOf(type);
  if (struct) {
    DEFAULTS[struct.name]?.(value as never);
    for (const field of struct.fields) setDefaults(field.type, (value as JsonObject)[field.name]);
    return;
  }
  const element = elementOf(type);
  const isResourceList = kindOf(withoutPointer(type)) === 'map' && structOf(element)?.name === 'Quantity';
  for (const [key, item] of Object.entries(value)) {
    if (isResourceList) (value as JsonObject)[key] = roundedToMilli(item);
    else setDefaults(element, item);
  }
}
