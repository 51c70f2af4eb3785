// kubernetes: pkg/apis/apps/validation/validation.go.
import type { DaemonSet, Deployment, ReplicaSet, StatefulSet, StatefulSetSpec } from 'kubernetes-types/apps/v1.d.ts';
import type { PersistentVolumeClaim, PodTemplateSpec, Volume } from 'kubernetes-types/core/v1.d.ts';
import type { LabelSelector } from 'kubernetes-types/meta/v1.d.ts';
import { checkClaimSpec } from './claim-spec.ts';
import { Field } from './field.ts';
import { checkSelector, selects } from './metadata.ts';
import { checkTemplate } from './pod/pod.ts';
import { checkIntOrPercent, dnsLabel } from './syntax.ts';

interface WorkloadSpec {
  selector?: LabelSelector;
  template?: PodTemplateSpec;
  minReadySeconds?: number;
}

type Count = number | string | undefined;

export const SELECTOR_MISMATCH = '`selector` does not match template `labels`';

function checkPods(
  spec: Field<WorkloadSpec | undefined>,
  kind: 'deployment' | 'statefulset' | 'daemonset',
  claims: readonly Field<Volume>[] = [],
): void {
  const selector = spec.at('selector');
  const template = spec.at('template');
  if (kind !== 'daemonset') selector.mustBeSet();
  const isValid = checkSelector(selector);
  const isEmpty = selector.isSet && selector.keys().length === 0;
  if (isEmpty) selector.invalid(`empty selector is invalid for ${kind}`);
  if (!isValid && kind !== 'daemonset') {
    selector.invalid(kind === 'deployment' ? 'invalid label selector' : '');
    return;
  }
  const labels = template.at('metadata').at('labels');
  if (isValid && !selects(selector.value, labels.value)) labels.invalid(SELECTOR_MISMATCH);
  // A StatefulSet names its pods itself, whatever its template says.
  const named = { ...template.value, spec: { ...template.value?.spec, hostname: undefined, subdomain: undefined } };
  checkTemplate(
    kind === 'statefulset'
      ? new Field(named as PodTemplateSpec, template.path, template.name, template.errors, template.rootType)
      : template,
    claims,
  );
  template.at('spec').at('restartPolicy').mustBeOneOf('Always');
  const owner = { deployment: 'ReplicaSet', statefulset: 'StatefulSet', daemonset: 'DaemonSet' }[kind];
  template.at('spec').at('activeDeadlineSeconds').mustNotBeSet(`activeDeadlineSeconds in ${owner} is not Supported`);
}

function isZero(count: Count): boolean {
  return Number.parseInt(String(count ?? 0), 10) === 0;
}

export function checkReplicaSet(set: Field<ReplicaSet>, old: ReplicaSet | undefined): void {
  const spec = set.at('spec');
  spec.at('replicas').mustBeAtLeast(0);
  spec.at('minReadySeconds').mustBeAtLeast(0);
  checkPods(spec, 'deployment');
  if (old) spec.at('selector').mustEqual(old.spec?.selector);
}

export function checkDeployment(deployment: Field<Deployment>, old: Deployment | undefined): void {
  const spec = deployment.at('spec');
  spec.at('replicas').mustBeAtLeast(0);
  checkPods(spec, 'deployment');
  const strategy = spec.at('strategy');
  const rolling = strategy.at('rollingUpdate');
  if (strategy.value?.type === 'RollingUpdate') {
    checkIntOrPercent(rolling.at('maxUnavailable'), true);
    checkIntOrPercent(rolling.at('maxSurge'), false);
    if (isZero(rolling.value?.maxUnavailable) && isZero(rolling.value?.maxSurge)) {
      rolling.at('maxUnavailable').invalid('may not be 0 when `maxSurge` is 0');
    }
  } else if (strategy.value?.type !== 'Recreate')
    strategy.at('type').named(strategy.name).showing(strategy.internal).mustBeOneOf('Recreate', 'RollingUpdate');
  else if (rolling.isSet) rolling.forbidden("may not be specified when strategy `type` is 'Recreate'");
  for (const key of ['minReadySeconds', 'revisionHistoryLimit', 'progressDeadlineSeconds'] as const)
    spec.at(key).mustBeAtLeast(0);
  spec
    .at('progressDeadlineSeconds')
    .mustBeAtLeast((spec.value?.minReadySeconds ?? 0) + 1, 'must be greater than minReadySeconds');
  if (old) spec.at('selector').mustEqual(old.spec?.selector);
}

export function checkDaemonSet(set: Field<DaemonSet>, old: DaemonSet | undefined): void {
  const spec = set.at('spec');
  if (old) spec.at('selector').mustEqual(old.spec?.selector);
  checkPods(spec, 'daemonset');
  spec.at('minReadySeconds').mustBeAtLeast(0);
  const strategy = spec.at('updateStrategy');
  const rolling = strategy.at('rollingUpdate');
  if (strategy.value?.type === 'RollingUpdate') {
    const [unavailable, surge] = [rolling.at('maxUnavailable'), rolling.at('maxSurge')];
    checkIntOrPercent(unavailable, true);
    checkIntOrPercent(surge, true);
    if (!isZero(unavailable.value) && !isZero(surge.value))
      surge.invalid('may not be set when maxUnavailable is non-zero');
    if (isZero(unavailable.value) && isZero(surge.value)) unavailable.required('cannot be 0 when maxSurge is 0');
  } else if (strategy.value?.type !== 'OnDelete')
    strategy.at('type').named(strategy.name).showing(strategy.internal).mustBeOneOf('RollingUpdate', 'OnDelete');
  spec.at('revisionHistoryLimit').mustBeAtLeast(0);
}

const UPDATABLE = [
  'replicas',
  'ordinals',
  'template',
  'updateStrategy',
  'revisionHistoryLimit',
  'persistentVolumeClaimRetentionPolicy',
  'minReadySeconds',
];

/** Each claim template gives the pods a volume of its name. */
function volumeOf({ value, path, errors }: Field<PersistentVolumeClaim>): Field<Volume> {
  const { name = '' } = value.metadata ?? {};
  return new Field<Volume>({ name, persistentVolumeClaim: { claimName: name } }, [...path, 'metadata'], '', errors);
}

export function checkStatefulSet(set: Field<StatefulSet>, old: StatefulSet | undefined): void {
  const spec = set.at('spec');
  const policy = spec.at('podManagementPolicy');
  if (policy.value !== 'OrderedReady' && policy.value !== 'Parallel')
    policy.invalid("must be 'OrderedReady' or 'Parallel'");
  const strategy = spec.at('updateStrategy');
  const rolling = strategy.at('rollingUpdate');
  if (strategy.value?.type === 'RollingUpdate') rolling.at('partition').mustBeAtLeast(0);
  else if (strategy.value?.type !== 'OnDelete') {
    strategy
      .at('type')
      .named(strategy.name)
      .showing(strategy.internal)
      .invalid("must be 'RollingUpdate' or 'OnDelete'");
  } else if (rolling.isSet) rolling.invalid("only allowed for updateStrategy 'RollingUpdate'");
  for (const key of ['whenDeleted', 'whenScaled'] as const) {
    spec.at('persistentVolumeClaimRetentionPolicy').at(key).mustBeOneOf('Retain', 'Delete');
  }
  for (const claim of old ? [] : spec.at('volumeClaimTemplates').items()) checkClaimSpec(claim.at('spec'));
  for (const count of [spec.at('replicas'), spec.at('minReadySeconds'), spec.at('ordinals').at('start')])
    count.mustBeAtLeast(0);
  if (!old) spec.at('serviceName').ifSet((name) => name.mustMatch(dnsLabel));
  checkPods(spec, 'statefulset', spec.at('volumeClaimTemplates').items().map(volumeOf));
  if (!old) return;
  const fixedPart = (given?: StatefulSetSpec): object => ({
    ...given,
    ...Object.fromEntries(UPDATABLE.map((key) => [key, 0])),
  });
  const fields = UPDATABLE.map((key) => `'${key}'`)
    .join(', ')
    .replace(/, (?!.*,)/, ' and ');
  spec.mustNotDiffer(
    fixedPart(spec.value),
    fixedPart(old.spec),
    `updates to statefulset spec for fields other than ${fields} are forbidden`,
  );
}
