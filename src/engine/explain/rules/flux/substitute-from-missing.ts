import { type SubstituteReference, specOf } from '../../../gitops/flux/object.ts';
import { idOf } from '../../../resource/identity.ts';
import { getIn, type MapNode } from '../../../yaml/node.ts';
import { configMap, type Entry, substituting } from '../../entry.ts';
import { type Candidate, candidate, type Rule, warning } from '../../finding.ts';
import { setAt, siteOf } from '../../shared/edits.ts';
import { nameSpanOf } from '../../shared/spans.ts';
import { code, nameOf } from '../../shared/wording.ts';
import { variablesIn } from './uses.ts';

export const SUBSTITUTE_FROM_MISSING: Entry = {
  code: 'substitute-from-missing',
  title: '`substituteFrom` names something that is not there',
  explanation:
    'Flux looks in the namespace of the Kustomization, for exactly that kind and name. A generator adds a hash to the name unless `disableNameSuffixHash` is set.',
  messages: { flux: ["substitute from '…' error: … not found"] },
  example: () =>
    substituting('${CITY}', 'substituteFrom: [{kind: Secret, name: vars}]', {
      'cluster/vars.yaml': configMap('vars'),
    }),
};

/** One that is nowhere in the files may well be made by hand, so this speaks only where one is delivered amiss. */
export const missingSources: Rule = (trace) =>
  variablesIn(trace).unknown.flatMap(({ reference, maker, nearMiss }) => {
    if (maker || !nearMiss) return [];
    const listed = specOf(trace.deployment?.object as MapNode).postBuild?.substituteFrom ?? [];
    // A ConfigMap often has a Secret of the same name beside it, which is made by hand.
    const isListedToo = ({ kind, name }: SubstituteReference): boolean =>
      kind !== reference.kind && kind === idOf(nearMiss).kind && name.text === reference.name.text;
    if (listed.some(isListedToo)) return [];
    const { namespace } = idOf(trace.deployment?.object as MapNode);
    const place = idOf(nearMiss).namespace;
    return warning('substitute-from-missing', {
      message: `No build delivers ${reference.kind} "${reference.name.text}"${namespace && ` to namespace ${code(namespace)}`}`,
      at: reference.name,
      label: 'not found',
      why: 'Flux looks for exactly this kind and name in the namespace of the Kustomization, and applies nothing until it is there.',
      related: { at: nameSpanOf(nearMiss), label: `${nameOf(nearMiss)}, in ${place ? code(place) : 'no namespace'}` },
      candidates: () => candidates(reference, nearMiss, namespace),
    });
  });

function candidates({ node, kind, name }: SubstituteReference, found: MapNode, namespace: string): Candidate[] {
  const id = idOf(found);
  if (id.kind !== kind) return [candidate(`Ask for a ${id.kind}`, setAt(node, ['kind'], id.kind))];
  // The map that holds its name: a generator's entry, or a manifest's `metadata`.
  const holder = siteOf(getIn(found, ['metadata', 'name']) ?? found)?.parent?.node;
  if (!holder) return [];
  return id.name === name.text
    ? [candidate(`Put it in ${code(namespace)}`, setAt(holder, ['namespace'], namespace))]
    : [candidate('Generate it without a hash', setAt(holder, ['options', 'disableNameSuffixHash'], true))];
}
