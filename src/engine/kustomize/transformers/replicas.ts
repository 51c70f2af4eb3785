import { fail } from '../../failure.ts';
import { previousIds } from '../../resource/bookkeeping.ts';
import { hasGvk, idOf } from '../../resource/identity.ts';
import { withNode } from '../../resource/resource.ts';
import { scalar, textOf } from '../../yaml/node.ts';
import { type Decoded, spanOf, struct } from '../decoding/shape.ts';
import { FIELD_SPECS } from '../field-paths/field-spec.ts';
import { editField, type FieldEdit, overwrite } from '../field-paths/field-walker.ts';
import { REPLICA } from '../kustomization/fields.ts';
import type { Builtin } from '../plugin.ts';

const CONFIG = struct('builtins.ReplicaCountTransformerPlugin', { replica: REPLICA, fieldSpecs: FIELD_SPECS });

export const REPLICAS: Builtin<Decoded<typeof CONFIG>> = {
  kind: 'ReplicaCountTransformer',
  shape: CONFIG,
  fromKustomization: ({ replicas }, config) =>
    replicas.map((replica) => ({ node: replica.node, replica, fieldSpecs: config.replicas })),
  configure({ replica, fieldSpecs }) {
    const { name } = replica;
    const at = spanOf(replica, 'count');
    // Use the count's text, since a JavaScript number would lose digits of a large one.
    const count = scalar(replica.count ? textOf(at) : '0', 'int', 'plain', at);
    const edit: FieldEdit = { at, creates: 'scalar', set: (field, walk) => overwrite(field, count, walk) };
    return [
      {
        action: 'replicas',
        title: `replicas ${name}`,
        at: replica.node,
        apply(resources) {
          let found = false;
          for (const resource of resources.named(name)) {
            const id = idOf(resource.node);
            const ids = [...previousIds(resource.node), id].filter((known) => known.name === name);
            const specs = fieldSpecs.filter((spec) => ids.some((known) => hasGvk(known, spec)));
            found ||= specs.length > 0;
            const edited = specs.reduce(
              (node, spec) => (hasGvk(id, spec) ? editField(node, spec, edit) : node),
              resource.node,
            );
            resources.update(withNode(resource, edited));
          }
          if (!found)
            fail({
              kind: 'replicas-match-nothing',
              at: spanOf(replica, 'name'),
              name,
              specs: fieldSpecs,
              resources: resources.all(),
            });
        },
      },
    ];
  },
};
