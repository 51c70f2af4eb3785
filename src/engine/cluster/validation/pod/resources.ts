// kubernetes: pkg/apis/core/validation/validation.go, validateResourceRequirements.
import type { ResourceRequirements } from 'kubernetes-types/core/v1.d.ts';
import { NANOS_PER_UNIT, nanosOf } from '../../api/quantity.ts';
import type { Field } from '../field.ts';
import { qualifiedName } from '../syntax.ts';

const OF_CONTAINERS = /^(cpu|memory|ephemeral-storage|hugepages-.*)$/;
const OF_QUOTAS =
  /^(storage|pods|services|secrets|configmaps|(limits|requests)\.(cpu|memory|ephemeral-storage|storage))$/;

export function checkResources(resources: Field<ResourceRequirements | undefined>): void {
  const [limits, requests] = [resources.at('limits'), resources.at('requests')];
  for (const name of limits.keys()) checkAmount(name, limits.entry(name));
  for (const name of requests.keys()) {
    checkAmount(name, requests.entry(name));
    const request = requests.entry(name).named(requests.name);
    const limit = limits.entry(name).value;
    const mayOvercommit = !isExtended(name) && !name.startsWith('hugepages-');
    if (limit === undefined) {
      if (!mayOvercommit) request.named(limits.name).required('Limit must be set for non overcommitable resources');
    } else if (!mayOvercommit && nanosOf(request.value) !== nanosOf(limit)) {
      request.invalid(`must be equal to ${name} limit of ${limit}`);
    } else if (nanosOf(request.value) > nanosOf(limit)) {
      request.invalid(`must be less than or equal to ${name} limit of ${limit}`);
    }
  }
  const names = [...limits.keys(), ...requests.keys()];
  if (
    names.some((name) => name.startsWith('hugepages-')) &&
    !names.some((name) => name === 'cpu' || name === 'memory')
  ) {
    resources.forbidden('HugePages require cpu or memory');
  }
}

function isExtended(name: string): boolean {
  return name.includes('/') && !name.includes('kubernetes.io/');
}

function checkAmount(name: string, amount: Field<string | undefined>): void {
  const key = amount.showing(name);
  key.mustMatch(qualifiedName);
  if (!name.includes('/') && !OF_CONTAINERS.test(name)) {
    if (qualifiedName(name).length === 0 && !OF_QUOTAS.test(name))
      key.invalid('must be a standard resource type or fully qualified');
    key.invalid('must be a standard resource for containers');
  }
  const nanos = nanosOf(amount.value);
  if (nanos < 0n) amount.invalid('must be greater than or equal to 0');
  if (isExtended(name) && nanos % NANOS_PER_UNIT !== 0n) amount.invalid('must be an integer');
}
