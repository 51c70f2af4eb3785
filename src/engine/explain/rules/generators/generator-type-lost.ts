// A merged Secret has the `type` of the last generator (kustomize: api/resmap/reswrangler.go, appendReplaceOrMerge).

import { get, type Node, textOf } from '../../../yaml/node.ts';
import { type Entry, layered } from '../../entry.ts';
import { candidate, type Finding, warning } from '../../finding.ts';
import { setAt } from '../../shared/edits.ts';
import { finishedSteps, type Trace } from '../../shared/steps.ts';
import { code, nameOf } from '../../shared/wording.ts';

export const GENERATOR_TYPE_LOST: Entry = {
  code: 'generator-type-lost',
  title: 'behavior: merge drops the type of a Secret',
  explanation:
    'A merge keeps the earlier data, but takes the `type` of the last generator, which is `Opaque` unless it says otherwise. Repeat the type.',
  messages: { server: ['type: Invalid value: "Opaque": field is immutable'] },
  example: () =>
    layered(
      'secretGenerator:\n- name: login\n  type: kubernetes.io/basic-auth\n  literals: [username=shop]\n',
      'secretGenerator:\n- name: login\n  behavior: merge\n  literals: [password=example]\n',
    ),
};

export function lostTypes(trace: Trace): Finding[] {
  return finishedSteps(trace, 'generate').flatMap(({ step: { at, changes } }) => {
    const entry = at as Node;
    const { before, after } = changes[0] ?? {};
    const [type, behavior] = [textOf(get(before?.node, 'type')), get(entry, 'behavior') as Node];
    if (!before || !type || textOf(behavior) !== 'merge') return [];
    if (get(entry, 'type') || type === textOf(get(after?.node, 'type'))) return [];
    return warning('generator-type-lost', {
      message: `This merge turns ${nameOf(before.node)} from ${code(type)} into \`Opaque\``,
      at: behavior,
      label: 'keeps the data, not the type',
      why: 'A merge keeps the earlier data, labels and annotations. The `type` is that of the last generator, and `Opaque` where it gives none.',
      candidates: () => candidate(`Repeat ${code(`type: ${type}`)}`, setAt(entry, ['type'], type)),
    });
  });
}
