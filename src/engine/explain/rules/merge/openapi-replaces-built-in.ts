// An `openapi` file is read in place of the built-in schema (kustomize: kyaml/openapi/openapi.go, initSchema).

import { idOf } from '../../../resource/identity.ts';
import { itemsOf } from '../../../yaml/node.ts';
import { type Entry, mergePatch, podPatch } from '../../entry.ts';
import { type Finding, warning } from '../../finding.ts';
import { code } from '../../shared/wording.ts';
import { lossOf } from './helpers/loss.ts';
import { displacingSchema } from './helpers/replace-cause.ts';
import { schemaForBuiltins } from './helpers/schema-fix.ts';
import { directiveOf, type ListSpot, type MergeStep } from './helpers/spots.ts';

const SCHEMA = `definitions:
  Queue:
    x-kubernetes-group-version-kind:
    - {group: shop.example.com, version: v1, kind: Queue}
`;

export const OPENAPI_REPLACES_BUILT_IN: Entry = {
  code: 'openapi-replaces-built-in',
  title: 'A custom schema turns off the built-in one',
  explanation:
    'The file under `openapi` takes the place of the Kubernetes schema for the whole build, so even `containers` is replaced. Describe the built-in kinds in it too.',
  example: () =>
    mergePatch(
      podPatch('containers:\n- {name: proxy, image: shop/proxy:1.0.0}\n'),
      { 'schema.yaml': SCHEMA },
      'openapi:\n  path: schema.yaml\n',
    ),
};

export function displacedSchema(list: ListSpot, { trace }: MergeStep): Finding[] {
  const file = list.isReplaced && itemsOf(list.before).length > 0 && displacingSchema(list, trace);
  const loss = file ? lossOf(list) : undefined;
  if (!file || !(loss || list.patch.items.some(directiveOf))) return [];
  return warning('openapi-replaces-built-in', {
    message: `With this schema, a patch replaces ${list.name} of ${list.merge.name} instead of merging it`,
    at: file.key,
    label: 'turns off the built-in schema',
    why: `An \`openapi\` file takes the place of kustomize's built-in schema, and ${code(file.source.file)} does not say how to merge this list of kind ${idOf(list.merge.after).kind}.`,
    related: { at: list.key, label: 'replaces the whole list' },
    notes: loss?.notes,
    candidates: () => schemaForBuiltins(trace, file),
  });
}
