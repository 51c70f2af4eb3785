// What a real server would check and Patchlab could not. It is one note, so that no such request is taken for accepted.
import { type Entry, script } from '../../entry.ts';
import { type Finding, note } from '../../finding.ts';
import { requestsOf } from '../../shared/script.ts';
import { nameSpanOf } from '../../shared/spans.ts';
import type { Trace } from '../../shared/steps.ts';
import { listed } from '../../shared/wording.ts';

export const NOT_CHECKED: Entry = {
  code: 'not-checked',
  title: 'Patchlab did not check all that a server would',
  explanation:
    'Patchlab knows the rules of the common kinds, and checks only the fields and types of the others. It calls no webhook, and runs no admission policy or quota. A real cluster may refuse what passes here.',
  example: () =>
    script(['apply -f class.yaml'], {
      'class.yaml': 'apiVersion: scheduling.k8s.io/v1\nkind: PriorityClass\nmetadata:\n  name: urgent\nvalue: 1000\n',
    }),
};

export function uncheckedRequests(trace: Trace): Finding[] {
  const gaps = requestsOf(trace).flatMap(({ request: { written, verb, manifest, at }, command }) => {
    const marked = manifest ? nameSpanOf(manifest) : at.source ? at : command.at;
    return verb === 'restore' ? [] : (written?.unchecked ?? []).map(({ what }) => ({ what, at: marked }));
  });
  const [first] = gaps;
  if (!first) return [];
  return note('not-checked', {
    message: `Patchlab did not check ${listed([...new Set(gaps.map(({ what }) => what))])}`,
    at: first.at,
    label: 'not fully checked',
    why: 'The commands ran here as if that passed. A real cluster may still refuse them.',
  });
}
