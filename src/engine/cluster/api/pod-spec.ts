import type { Container, PodAffinityTerm, PodSpec } from 'kubernetes-types/core/v1.d.ts';
import { own } from './object.ts';
import { nanosOf, parseQuantity, type Quantity, quantityText } from './quantity.ts';

/** The fields that are newer than the package's types. */
declare module 'kubernetes-types/core/v1.d.ts' {
  interface PodSpec {
    resources?: ResourceRequirements;
  }
  interface PodSecurityContext {
    supplementalGroupsPolicy?: string;
    seLinuxChangePolicy?: string;
  }
  interface PodResourceClaim {
    resourceClaimName?: string;
    resourceClaimTemplateName?: string;
  }
  interface ResourceClaim {
    request?: string;
  }
}

export const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
export const PREFERRED = 'preferredDuringSchedulingIgnoredDuringExecution';

export function containersOf(spec: PodSpec | undefined): Container[] {
  return [...(spec?.containers ?? []), ...(spec?.initContainers ?? [])];
}

export function podAffinityTermsOf({ affinity }: PodSpec): PodAffinityTerm[] {
  return [affinity?.podAffinity, affinity?.podAntiAffinity].flatMap((pods) => [
    ...(pods?.[REQUIRED] ?? []),
    ...(pods?.[PREFERRED] ?? []).map(({ podAffinityTerm }) => podAffinityTerm),
  ]);
}

/** Whether a Pod as a whole can ask for this resource. */
export function isPodResource(name: string): boolean {
  return name === 'cpu' || name === 'memory' || name.startsWith('hugepages-');
}

/** The most that its containers request at one time: sidecars keep running, and other init containers run one by one. */
export function requestsOf(spec: PodSpec): Record<string, string> {
  const given = containersOf(spec).flatMap(({ resources }) => Object.entries(resources?.requests ?? {}));
  const totals = [...new Map(given.toReversed())].map(([name, first]) => {
    const requestOf = ({ resources }: Container): bigint => nanosOf(own(resources?.requests, name));
    let [running, peak] = [0n, 0n];
    for (const container of [...(spec.initContainers ?? []), ...(spec.containers ?? [])]) {
      const needed = running + requestOf(container);
      if (needed > peak) peak = needed;
      if (container.restartPolicy === 'Always' || spec.containers?.includes(container)) running = needed;
    }
    return [name, quantityText({ ...(parseQuantity(first) as Quantity), nanos: peak })];
  });
  return Object.fromEntries(totals);
}
