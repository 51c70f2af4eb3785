import type { SubstituteReference } from '../../../gitops/flux/object.ts';
import type { UnknownSource } from '../../../gitops/flux/variables.ts';
import { idOf } from '../../../resource/identity.ts';
import { getIn, type MapNode } from '../../../yaml/node.ts';
import { configMap, type Entry, substituting } from '../../entry.ts';
import { type Candidate, candidate, type Details, failures, type Rule, warning } from '../../finding.ts';
import { setAt, siteOf } from '../../shared/edits.ts';
import { isTypoFor } from '../../shared/near.ts';
import { nameSpanOf } from '../../shared/spans.ts';
import type { Trace } from '../../shared/steps.ts';
import { code, nameOf } from '../../shared/wording.ts';
import { variablesIn } from './uses.ts';

export const SUBSTITUTE_FROM_MISSING: Entry = {
  code: 'substitute-from-missing',
  title: 'substituteFrom names something that is not there',
  explanation:
    'Flux looks in the namespace of the Kustomization, for exactly that kind and name. A generator adds a hash to the name unless `disableNameSuffixHash` is set.',
  messages: { flux: ["substitute from '…' error: … not found"] },
  example: () =>
    substituting('${CITY}', 'substituteFrom: [{kind: Secret, name: vars}]', {
      'cluster/vars.yaml': configMap('vars'),
    }),
};

/** One in another namespace may be copied by a controller, so the build goes on. */
export const missingSources: Rule = (trace) =>
  variablesIn(trace).unknown.flatMap((source) =>
    source.nearMiss && !source.isAbsent ? warning(SUBSTITUTE_FROM_MISSING.code, detailsOf(source, trace)) : [],
  );

export const ABSENT_SOURCE_FAILURES = failures(SUBSTITUTE_FROM_MISSING.code, {
  'flux-source-absent': ({ source }, trace) => detailsOf(source, trace),
});

/** One that is nowhere in the files may well be made by hand, so there is a finding only where one is delivered amiss. */
function detailsOf({ reference, nearMiss }: UnknownSource, { deployment }: Trace): Details {
  const found = nearMiss as MapNode;
  const { namespace } = idOf(deployment?.object as MapNode);
  const place = idOf(found).namespace;
  return {
    message: `No build delivers ${reference.kind} "${reference.name.text}"${namespace && ` to namespace ${code(namespace)}`}`,
    at: reference.name,
    label: 'not found',
    why: 'Flux looks for exactly this kind and name in the namespace of the Kustomization, and applies nothing until it is there.',
    related: { at: nameSpanOf(found), label: `${nameOf(found)}, in ${place ? code(place) : 'no namespace'}` },
    notes: 'If it is made outside these files, put a copy of it beside the first Kustomization of the cluster.',
    candidates: () => candidates(reference, found, namespace),
  };
}

function candidates({ node, kind, name }: SubstituteReference, found: MapNode, namespace: string): Candidate[] {
  const id = idOf(found);
  if (id.kind !== kind) return [candidate(`Ask for a ${id.kind}`, setAt(node, ['kind'], id.kind))];
  if (id.name !== name.text && isTypoFor(name.text, id.name))
    return [candidate(`Ask for ${code(id.name)}`, setAt(node, ['name'], id.name))];
  // The map that holds its name: a generator's entry, or a manifest's `metadata`.
  const holder = siteOf(getIn(found, ['metadata', 'name']) ?? found)?.parent?.node;
  if (!holder) return [];
  return id.name === name.text
    ? [candidate(`Put it in ${code(namespace)}`, setAt(holder, ['namespace'], namespace))]
    : [candidate('Generate it without a hash', setAt(holder, ['options', 'disableNameSuffixHash'], true))];
}
