// Sets key-value pairs on resources, for both labels and annotations.
import { type Resource, withNode } from '../../resource/resource.ts';
import { inStyleOf, quotedIfAmbiguous } from '../../resource/set-field.ts';
import { indexOfKey, mapNode, type Node, type Span, stringNode } from '../../yaml/node.ts';
import type { Pairs } from '../decoding/shape.ts';
import { requireKind } from '../field-paths/field-path.ts';
import type { FieldSpec } from '../field-paths/field-spec.ts';
import { editFields, type FieldEdit, untagged } from '../field-paths/field-walker.ts';
import type { Transformer } from '../plugin.ts';

export function setPairs(
  action: string,
  at: Span,
  pairs: Pairs,
  config: { fieldSpecs: readonly FieldSpec[] },
): Transformer {
  const entries = pairs.map(([key, value]) => ({
    key: untagged(key.text, key),
    value: quotedIfAmbiguous(stringNode(value.text, value)),
  }));

  function withPairs(resource: Resource): Resource {
    const added = new Set<Node>();
    const linked: Node[] = [];
    const edit: FieldEdit = {
      at,
      creates: 'map',
      set(field, walk) {
        requireKind(field, 'map', walk);
        if (field.kind !== 'map') return field;
        const keys = [...field.keys];
        const values = [...field.values];
        for (const { key, value } of entries) {
          const index = indexOfKey(field, key.text);
          const old = values[index];
          if (old === value) continue;
          if (old) {
            // Copy the value: kustomize links it only where the key is new, not where it overwrites one. See
            // `links.ts`.
            values[index] = { ...inStyleOf(old, value) };
            continue;
          }
          if (added.has(value)) linked.push(value);
          added.add(value);
          keys.push(key);
          values.push(value);
        }
        const same = values.every((value, index) => value === field.values[index]);
        return same ? field : mapNode(keys, values, field, field.flow);
      },
    };
    const after = withNode(resource, editFields(resource.node, config.fieldSpecs, edit));
    return linked.length > 0 ? { ...after, links: new Set([...(after.links ?? []), ...linked]) } : after;
  }

  return {
    action,
    title: action,
    at,
    apply(resources) {
      for (const resource of entries.length > 0 ? resources.all() : []) {
        resources.revise(resource, config, () => ({ after: withPairs(resource) }));
      }
    },
  };
}
