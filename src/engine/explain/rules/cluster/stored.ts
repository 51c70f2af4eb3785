// What a request stored, field by field. A field's id names list items by their keys, so it is the same in every version.
import type { Kind } from '../../../cluster/api/kind.ts';
import type { KubeObject } from '../../../cluster/api/object.ts';
import { type FieldId, type Fields, fieldsOf, SEPARATOR } from '../../../cluster/ownership/fields.ts';
import type { Stored } from '../../../cluster/server/store.ts';
import type { Written } from '../../../cluster/server/write.ts';
import type { Node } from '../../../yaml/node.ts';
import { toPlain } from '../../../yaml/plain.ts';
import type { PlacedRequest } from '../../shared/script.ts';
import type { Refused } from '../fields/refused.ts';

/** A request that the server took. `object` is what it holds afterwards. */
export interface Accepted extends Refused {
  readonly sent: PlacedRequest;
  readonly kind: Kind;
  readonly before: Stored | undefined;
  readonly written: Written;
}

/** What kubectl and the server keep up themselves. */
const BOOKKEEPING =
  /^f:status|^f:metadata\0f:(?!labels|annotations|finalizers|ownerReferences)|last-applied-configuration$|deprecated\.|^f:metadata$/;

export function fieldsIn(object: unknown, { schema }: Kind): Fields {
  return new Map([...fieldsOf(object, schema)].filter(([id]) => !BOOKKEEPING.test(id)));
}

/** As the server reads a manifest: with defaults, and without empty values. */
export function withDefaults(manifest: unknown, kind: Kind): KubeObject {
  const { object } = kind.decode(manifest);
  kind.setDefaults(object);
  return kind.decode(object).object;
}

export function defaultedFields(manifest: Node, kind: Kind): Fields {
  return fieldsIn(withDefaults(toPlain(manifest), kind), kind);
}

/** The outermost field around each of these that `fields` lacks, or else the field itself. */
export function outermostMissing(ids: readonly FieldId[], fields: Fields): FieldId[] {
  const outermost = ids.map((id) => {
    const steps = id.split(SEPARATOR);
    const around = steps.map((_, index) => steps.slice(0, index + 1).join(SEPARATOR));
    // A map such as `labels` says less than the entry in it.
    return around.find((outer, index) => !fields.has(outer) && (steps[index]?.startsWith('k:') || outer === id)) ?? id;
  });
  return [...new Set(outermost)];
}
