// A field that stops kubectl's merge because the kind does not have it. The code's entry is in ../fields/.

import { schemaAt, schemaView } from '../../../schema-view/view.ts';
import { failures } from '../../finding.ts';
import { nearMatches } from '../../shared/near.ts';
import { code } from '../../shared/wording.ts';
import { asMergePatch, failedResource } from './helpers/failed-merge.ts';

export const UNKNOWN_FIELD_FAILURES = failures('field-misplaced', {
  'strategic-field-unknown'({ path, field }, trace) {
    const resource = failedResource(trace);
    const owner =
      resource && schemaAt(schemaView(trace).kind(resource), path.at(-1) === field ? path.slice(0, -1) : path);
    const [near] = nearMatches(field, owner?.fieldNames ?? []);
    return {
      message: `kubectl cannot merge ${code(field)}, a field that it does not know here`,
      label: near ? `did you mean ${code(near)}?` : 'unknown here',
      why: 'Where the resource and the patch both have a map or a list, kubectl looks up how to merge it, and stops at a field that the kind does not have.',
      candidates: asMergePatch,
    };
  },
});
