// kubernetes: pkg/apis/core/validation/validation.go, ValidatePodUpdate.
import type { Container, PodSpec } from 'kubernetes-types/core/v1.d.ts';
import { own, sameJson } from '../../api/object.ts';
import { REQUIRED } from '../../api/pod-spec.ts';
import type { Field } from '../field.ts';
import { unifiedDiff } from '../unified-diff.ts';

type Spec = Field<PodSpec | undefined>;

const UPDATABLE = [
  '`spec.containers[*].image`',
  '`spec.initContainers[*].image`',
  '`spec.activeDeadlineSeconds`',
  '`spec.tolerations` (only additions to existing tolerations)',
  '`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was previously negative)',
];

export function checkPodUpdate(spec: Spec, old: PodSpec): void {
  for (const key of ['containers', 'initContainers'] as const) {
    if (spec.at(key).items().length === (old[key]?.length ?? 0)) continue;
    spec.at(key).forbidden('pod updates may not add or remove containers');
    return;
  }
  const deadline = spec.at('activeDeadlineSeconds');
  if (old.activeDeadlineSeconds !== undefined && !deadline.isSet)
    deadline.invalid('must not update from a positive integer to nil value');
  const isEarlier = spec.passes(() => {
    deadline.mustBeBetween(0, 2 ** 31 - 1);
    deadline.mustBeBetween(
      -Infinity,
      old.activeDeadlineSeconds ?? Infinity,
      'must be less than or equal to previous value',
    );
  });
  if (!isEarlier) return;
  const isKept = (toleration: object): boolean =>
    (spec.value?.tolerations ?? []).some((other) =>
      sameJson({ ...other, tolerationSeconds: 0 }, { ...toleration, tolerationSeconds: 0 }),
    );
  if (!(old.tolerations ?? []).every(isKept))
    spec.at('tolerations').forbidden('existing toleration can not be modified except its tolerationSeconds');
  for (const gate of spec.at('schedulingGates').items()) {
    const { name } = gate.value;
    if (!old.schedulingGates?.some((other) => other.name === name))
      gate.at('name').forbidden(`only deletion is allowed, but found new scheduling gate '${name}'`);
  }
  if (old.schedulingGates) checkNarrowing(spec, old);
  const fixed = withUpdatableOf(old, spec.value as PodSpec);
  if (sameJson(fixed, old)) return;
  const diff = unifiedDiff(spec.internalOf(old), spec.internalOf(fixed));
  spec.mustNotDiffer(fixed, old, `pod updates may not change fields other than ${UPDATABLE.join(',')}\n${diff}`);
}

/** While a Pod waits at a scheduling gate, the nodes that it may run on can be narrowed. */
function checkNarrowing(spec: Spec, old: PodSpec): void {
  const selector = spec.at('nodeSelector');
  if (Object.entries(old.nodeSelector ?? {}).some(([key, value]) => own(selector.value, key) !== value)) {
    selector.invalid('only additions to spec.nodeSelector are allowed (no mutations or deletions)');
  }
  const terms = spec.at('affinity').at('nodeAffinity').at(REQUIRED).at('nodeSelectorTerms');
  const oldTerms = old.affinity?.nodeAffinity?.[REQUIRED]?.nodeSelectorTerms;
  if (!oldTerms) return;
  if (terms.items().length !== oldTerms.length) {
    terms.invalid('no additions/deletions to non-empty NodeSelectorTerms list are allowed');
    return;
  }
  for (const [index, term] of terms.items().entries()) {
    const isExtended = (key: 'matchExpressions' | 'matchFields'): boolean =>
      (oldTerms[index]?.[key] ?? []).every((requirement, at) => sameJson(requirement, term.value[key]?.[at]));
    if (!isExtended('matchExpressions') || !isExtended('matchFields'))
      term.invalid('only additions are allowed (no mutations or deletions)');
  }
}

/** The new spec with the old values of all that may change, so that any difference left is forbidden. */
function withUpdatableOf(old: PodSpec, spec: PodSpec): PodSpec {
  const withOldImages = (key: 'containers' | 'initContainers'): Container[] | undefined =>
    spec[key]?.map((container, index) => ({ ...container, image: old[key]?.[index]?.image }));
  const { activeDeadlineSeconds, tolerations, schedulingGates, nodeSelector } = old;
  const containers = {
    containers: withOldImages('containers') as Container[],
    initContainers: withOldImages('initContainers'),
  };
  const fixed = { ...spec, ...containers, activeDeadlineSeconds, tolerations, schedulingGates };
  if (!schedulingGates) return fixed;
  const affinity = { ...spec.affinity, nodeAffinity: old.affinity?.nodeAffinity };
  return { ...fixed, nodeSelector, affinity: sameJson(affinity, {}) && !old.affinity ? undefined : affinity };
}
