// Subjects of a binding that `namespace` leaves behind, or takes along unasked.
import { groupBy } from '../../../group.ts';
import { pointerTo } from '../../../patch/pointer.ts';
import { describe, idOf, nameOf } from '../../../resource/identity.ts';
import { changesByLineage } from '../../../trace/steps.ts';
import type { Trace } from '../../../trace/trace.ts';
import { code } from '../../../words.ts';
import { remove, replaceValue } from '../../../yaml/edit/index.ts';
import { get, getIn, itemsOf, type MapNode, textOf } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import type { Finding } from '../../finding.ts';
import { proposeLatePatch } from '../../shared/late-patch.ts';
import { finishedSteps } from '../../shared/steps.ts';

export function strandedSubjects(trace: Trace): Finding[] {
  if (finishedSteps(trace, 'namespace').length === 0) return [];
  const byKind = groupBy(trace.output, ({ node }) => idOf(node).kind);
  const accounts = byKind.get('ServiceAccount') ?? [];
  const present = new Set(accounts.map(({ node }) => `${idOf(node).namespace}/${idOf(node).name}`));
  const bindings = ['RoleBinding', 'ClusterRoleBinding'].flatMap((kind) => byKind.get(kind) ?? []);
  return bindings.flatMap((binding) =>
    itemsOf(get(binding.node, 'subjects')).flatMap((subject): Finding[] => {
      const [name, namespace] = [textOf(get(subject, 'name')), get(subject, 'namespace')];
      const isAccount = textOf(get(subject, 'kind')) === 'ServiceAccount';
      if (!namespace || !isAccount || present.has(`${textOf(namespace)}/${name}`)) return [];
      const loaded = (lineage: string): MapNode =>
        changesByLineage(trace).get(lineage)?.[0]?.change.after?.node as MapNode;
      const [account, ...namesakes] = accounts.filter(({ lineage }) => idOf(loaded(lineage)).name === name);
      if (!account || namesakes.length > 0) return [];
      const [first, now] = [idOf(loaded(account.lineage)), idOf(account.node)];
      if (first.namespace === now.namespace || now.namespace === textOf(namespace)) return [];
      return [
        {
          code: 'name-reference-stale',
          severity: 'warning',
          message: `${nameOf(binding.node)} binds "${name}" in ${code(textOf(namespace))}, but that ServiceAccount is now in ${code(now.namespace)}`,
          at: namespace,
          label: 'does not follow `namespace`',
          why: 'A subject follows its ServiceAccount only if it gives no namespace, or the one that the ServiceAccount was written with.',
          candidates: () => [
            candidate(
              'Let the subject follow its ServiceAccount',
              first.namespace ? replaceValue(namespace, first.namespace) : remove(namespace),
            ),
          ],
        },
      ];
    }),
  );
}

/** What a base writes where it expects an overlay to give the namespace. */
const PLACEHOLDER = /^(?:default|system)?$|[^a-z\d-]|placeholder|change|replace|namespace/;

/** A subject that names a namespace in which nothing of the build was, points outside it. */
export function movedSubjects(trace: Trace): Finding[] {
  return finishedSteps(trace, 'namespace').flatMap((placed) => {
    const { changes, at } = placed.step;
    const isOwn = (namespace: string): boolean =>
      changes.some(({ before }) => before && idOf(before.node).namespace === namespace);
    return changes.flatMap(({ before, after }) => {
      if (!before || !after || !idOf(after.node).kind.endsWith('RoleBinding')) return [];
      const id = idOf(after.node);
      return itemsOf(get(before.node, 'subjects')).flatMap((subject, index): Finding[] => {
        const written = get(subject, 'namespace');
        const path = ['subjects', index, 'namespace'];
        const [was, now] = [textOf(written), textOf(getIn(after.node, path))];
        if (!written || textOf(get(subject, 'name')) !== 'default' || was === now) return [];
        const last = changesByLineage(trace).get(after.lineage)?.at(-1)?.change.after?.node;
        if (PLACEHOLDER.test(was) || isOwn(was) || textOf(getIn(last, path)) !== now) return [];
        return [
          {
            code: 'subject-moved',
            severity: 'warning',
            message: `${describe(id)} now binds "default" in ${code(now)}, not the one in ${code(was)}`,
            at,
            label: 'also set on this subject',
            why: '`namespace` moves every subject that is called `default`, even one that names another namespace. The role then goes to other pods.',
            related: [{ at: written, label: 'overwritten' }],
            candidates: () =>
              proposeLatePatch(
                `Put ${code(was)} back, in a transformer that runs after \`namespace\``,
                placed.layer,
                `subject-${index}-of-${id.name}`,
                { kind: id.kind, name: id.name },
                [{ op: 'replace', path: pointerTo(path), value: was }],
              ),
          },
        ];
      });
    });
  });
}
