// apimachinery: pkg/api/validation/objectmeta.go and pkg/apis/meta/v1/validation/validation.go.
import type { LabelSelector, ObjectMeta, OwnerReference } from 'kubernetes-types/meta/v1.d.ts';
import { goQuote } from '../../go-format.ts';
import type { Field, Syntax } from './field.ts';
import { labelValue, qualifiedName } from './syntax.ts';

type Pairs = Readonly<Record<string, string>> | undefined;

const MOST_ANNOTATION_BYTES = 256 * 1024;

export function checkMetadata(metadata: Field<ObjectMeta | undefined>, name: Syntax, old?: ObjectMeta): void {
  // A prefix may end in a dash, since characters are added to it.
  metadata.at('generateName').ifSet((prefix) => prefix.mustMatch((text) => name(text.replace(/(?<=.)-$/, 'a'))));
  if (metadata.at('name').mustBeSet('name or generateName is required')) metadata.at('name').mustMatch(name);
  metadata.at('generation').mustBeAtLeast(0);
  checkLabels(metadata.at('labels'));
  checkAnnotations(metadata.at('annotations'));
  checkOwners(metadata.at('ownerReferences'));
  const finalizers = metadata.at('finalizers');
  for (const finalizer of finalizers.items()) finalizer.named(finalizers.name).mustMatch(qualifiedName);
  if (finalizers.value?.includes('orphan') && finalizers.value.includes('foregroundDeletion')) {
    finalizers.invalid('finalizer orphan and foregroundDeletion cannot be both set');
  }
  if (!old) return;
  const added = finalizers.value?.filter((finalizer) => !old.finalizers?.includes(finalizer)) ?? [];
  if (old.deletionTimestamp && added.length > 0) {
    const found = `found new finalizers []string{${added.toSorted().map(goQuote).join(', ')}}`;
    finalizers.forbidden(`no new finalizers can be added if the object is being deleted, ${found}`);
  }
  for (const key of ['uid', 'deletionTimestamp', 'deletionGracePeriodSeconds'] as const)
    metadata.at(key).mustEqual(old[key]);
}

function checkOwners(owners: Field<OwnerReference[] | undefined>): void {
  let controller: string | undefined;
  for (const item of owners.items()) {
    const owner = item.named(owners.name);
    const { apiVersion, kind, name } = owner.value;
    if (!/^([^/]*\/)?[^/]+$/.test(apiVersion)) owner.at('apiVersion').invalid('version must not be empty');
    for (const key of ['kind', 'name', 'uid'] as const)
      if (!owner.at(key).isSet) owner.at(key).invalid('must not be empty');
    if (!owner.value.controller) continue;
    const found = `Found "true" in references for ${controller} and ${kind}/${name}`;
    if (controller) owner.showing(owners.value).invalid(`Only one reference can have Controller set to true. ${found}`);
    controller ??= `${kind}/${name}`;
  }
}

/** Built-in kinds ask this of a finalizer, and custom ones do not (kubernetes: pkg/apis/core/validation/validation.go). */
export const standardFinalizer: Syntax = (name) =>
  name.includes('/') || ['kubernetes', 'orphan', 'foregroundDeletion'].includes(name)
    ? []
    : ['name is neither a standard finalizer name nor is it fully qualified'];

export function checkLabels(labels: Field<Pairs>): void {
  for (const key of labels.keys()) {
    const label = labels.entry(key).named(labels.name);
    label.showing(key).mustMatch(qualifiedName);
    label.mustMatch(labelValue);
  }
}

export function checkAnnotations(annotations: Field<Pairs>): void {
  for (const key of annotations.keys()) {
    const annotation = annotations.entry(key).named(annotations.name);
    annotation.showing(key).mustMatch((text) => qualifiedName(text.toLowerCase()));
  }
  const bytes = new TextEncoder().encode(
    Object.entries(annotations.value ?? {})
      .flat()
      .join(''),
  ).length;
  if (bytes > MOST_ANNOTATION_BYTES) annotations.tooLong(MOST_ANNOTATION_BYTES);
}

/** Tells whether the selector is valid. */
export function checkSelector(selector: Field<LabelSelector | undefined>): boolean {
  const before = selector.errors.length;
  checkLabels(selector.at('matchLabels'));
  for (const requirement of selector.at('matchExpressions').items()) {
    const values = requirement.at('values');
    const { operator } = requirement.value;
    if (operator === 'In' || operator === 'NotIn')
      values.mustBeSet("must be specified when `operator` is 'In' or 'NotIn'");
    else if (operator !== 'Exists' && operator !== 'DoesNotExist')
      requirement.at('operator').invalid('not a valid selector operator');
    else if (values.isSet) values.forbidden("may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
    requirement.at('key').mustMatch(qualifiedName);
    for (const value of values.items()) value.mustMatch(labelValue);
  }
  return selector.errors.length === before;
}

/** A selector that is missing selects nothing, and an empty one everything. */
export function selects(selector: LabelSelector | undefined, labels: Pairs = {}): boolean {
  if (!selector) return false;
  const { matchLabels = {}, matchExpressions = [] } = selector;
  const holds = (key: string, values?: readonly string[]): boolean =>
    Object.hasOwn(labels, key) && (values?.includes(labels[key] as string) ?? true);
  return (
    Object.entries(matchLabels).every(([key, value]) => holds(key, [value])) &&
    matchExpressions.every(({ key, operator, values }) => holds(key, values) === ['In', 'Exists'].includes(operator))
  );
}
