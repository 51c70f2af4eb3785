import { idOf } from '../../../resource/identity.ts';
import { getIn, textOf } from '../../../yaml/node.ts';
import { type Entry, fluxApp } from '../../entry.ts';
import { candidate, type Rule, warning } from '../../finding.ts';
import { remove } from '../../shared/edits.ts';
import { nameSpanOf } from '../../shared/spans.ts';
import { finishedSteps } from '../../shared/steps.ts';
import { code } from '../../shared/wording.ts';

export const NAMESPACE_RENAMED: Entry = {
  code: 'namespace-renamed',
  title: 'targetNamespace renames a Namespace',
  explanation:
    'It renames every Namespace object too. The one that you wrote is never made, and the Kustomization owns the target, which `prune` may later delete.',
  messages: { flux: ['namespaces "…" not found'] },
  example: () =>
    fluxApp('targetNamespace: flux-system\n', {
      'shop/ns.yaml': 'apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n',
    }),
};

/** Renaming a base's Namespace is a common way to make one for each tenant, so only taking over one of these is a fault. */
const THERE_ALREADY = /^(?:flux-system|default|kube-.*)$/;
const STANDS_IN = /^_|not-?used|placeholder|invalid|\$/;

export const renamedNamespaces: Rule = (trace) => {
  const target = getIn(trace.deployment?.object, ['spec', 'targetNamespace']);
  if (!target || !THERE_ALREADY.test(textOf(target))) return [];
  const last = finishedSteps(trace, 'namespace').findLast(({ layer }) => layer === trace.root);
  return (last?.step.changes ?? []).flatMap(({ before }) => {
    const { kind = '', name = '' } = before ? idOf(before.node) : {};
    if (!before || kind !== 'Namespace' || name === textOf(target) || STANDS_IN.test(name)) return [];
    return warning('namespace-renamed', {
      message: `Namespace "${name}" is renamed to ${code(textOf(target))}`,
      at: target,
      label: 'renames Namespace objects too',
      why: `${code(name)} is never made. This Kustomization takes over ${code(textOf(target))}, and with \`prune\` may delete it.`,
      related: { at: nameSpanOf(before.node), label: 'renamed' },
      candidates: () => candidate('Remove `targetNamespace`', remove(target)),
    });
  });
};
