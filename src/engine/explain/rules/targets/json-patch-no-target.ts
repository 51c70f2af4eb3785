// A JSON patch whose entry does not say which resources it is for.

import { attempt, type FailureOf, Stop } from '../../../failure.ts';
import { joinPath } from '../../../kustomize/files/paths.ts';
import { nameOf } from '../../../resource/identity.ts';
import { failedStep } from '../../../trace/steps.ts';
import type { Trace } from '../../../trace/trace.ts';
import { setAt } from '../../../yaml/edit/index.ts';
import { get, type MapNode, type Node, textOf } from '../../../yaml/node.ts';
import { readYamlAsJson } from '../../../yaml/read-json.ts';
import { inlineSource } from '../../../yaml/source.ts';
import { candidate } from '../../candidate.ts';
import type { Entry } from '../../entry.ts';
import { building, operation } from '../../examples.ts';
import { error, type FailureRules, type Finding } from '../../finding.ts';
import { likelyTargets } from '../../repair/retarget.ts';
import { failedLayer } from '../../shared/at-failure.ts';
import { joiningNeighbour } from '../../shared/edits.ts';
import { sourceAt } from '../../shared/files.ts';
import { listingOf, relist } from '../../shared/listing.ts';
import { headOf } from '../../shared/spans.ts';

export const JSON_PATCH_NO_TARGET: readonly Entry[] = [
  {
    code: 'json-patch-no-target',
    title: 'A JSON patch has no target',
    explanation:
      'A list of operations does not say which resource it is for, so its entry needs a `target`. Before kustomize 5.8, an empty patch file gives the same message.',
    messages: { kustomize: ['must specify a target for', 'must specify the target name'] },
    example: () =>
      building('patches:\n- path: patch.yaml\n', { 'patch.yaml': operation('add', '/spec/replicas', '2') }),
  },
];

export const NO_TARGET_FAILURES: FailureRules<
  FailureOf<'json-patch-no-target' | 'json6902-no-target' | 'json6902-no-name'>
> = {
  'json-patch-no-target': ({ entry }, trace) =>
    noTarget(entry, trace, () => failedStep(trace)?.step.patch?.documents[0]),
  'json6902-no-target': ({ entry }, trace) => noTarget(entry, trace, () => patchOf(entry, trace)),

  'json6902-no-name': ({ at, entry }, trace) =>
    error('json-patch-no-target', {
      message: 'This target has no `name`',
      at,
      label: 'needs `name`',
      why: '`patchesJson6902` demands a name. `patches` does not, and patches all that the target selects.',
      candidates() {
        const listing = listingOf(trace, entry);
        return [
          ...(listing ? [candidate('Move the entry to `patches`', relist(listing, 'patches'))] : []),
          candidate('Match any name, with `.*`', setAt(entry, ['target', 'name'], '.*')),
        ];
      },
    }),
};

function noTarget(entry: MapNode, trace: Trace, patch: () => Node | undefined): Finding[] {
  return error('json-patch-no-target', {
    message: 'This JSON patch has no `target`',
    at: headOf(entry),
    label: 'needs `target`',
    why: 'A JSON patch is a list of operations, and names no resource. The entry has to say which ones it is for.',
    candidates() {
      const targeting = likelyTargets(patch(), trace).map(({ resource, target }) =>
        candidate(`Apply it to ${nameOf(resource.node)}`, setAt(entry, ['target'], target)),
      );
      return [...joiningNeighbour(entry), ...targeting];
    },
  });
}

function patchOf(entry: MapNode, trace: Trace): Node | undefined {
  const inline = get(entry, 'patch');
  const source =
    inline?.kind === 'scalar'
      ? inlineSource(inline)
      : sourceAt(trace, joinPath(failedLayer(trace).dir, textOf(get(entry, 'path'))));
  const patch = source && attempt(() => readYamlAsJson(source));
  return patch instanceof Stop ? undefined : patch;
}
