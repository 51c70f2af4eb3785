// kustomize's built-in tables are uneven: one names a kind's group and the next does not, or skips a kind altogether.
// The gaps show in its output, so the tables in this folder keep them.
import type { Gvk } from '../../../resource/identity.ts';
import { type FieldSpec, fieldSpec } from '../../field-paths/field-spec.ts';

/** Where each kind keeps its pod spec. */
const POD_SPEC = {
  Pod: 'spec',
  PodTemplate: 'template/spec',
  CronJob: 'spec/jobTemplate/spec/template/spec',
  DaemonSet: 'spec/template/spec',
  Deployment: 'spec/template/spec',
  Job: 'spec/template/spec',
  ReplicaSet: 'spec/template/spec',
  ReplicationController: 'spec/template/spec',
  StatefulSet: 'spec/template/spec',
};

export type PodKind = keyof typeof POD_SPEC;

/** Reads `Kind`, `Kind.version` or `Kind.version.group`, where the version may be empty. */
export function gvk(name: string): Gvk {
  const [kind = '', version = '', ...group] = name.split('.');
  return { group: group.join('.'), version, kind };
}

/** Each path in each kind. The empty name stands for any kind. */
export function existing(kinds: readonly string[], ...paths: string[]): FieldSpec[] {
  return kinds.flatMap((name) => paths.map((path) => fieldSpec(gvk(name), path)));
}

/** The same, for fields that are made where they are missing. */
export function created(kinds: readonly string[], ...paths: string[]): FieldSpec[] {
  return existing(kinds, ...paths).map((spec) => ({ ...spec, create: true }));
}

export function inPodSpecs(kinds: readonly (PodKind | `${PodKind}.${string}`)[], ...paths: string[]): FieldSpec[] {
  return kinds.flatMap((name) =>
    existing([name], ...paths.map((path) => `${POD_SPEC[gvk(name).kind as PodKind]}/${path}`)),
  );
}

export function inContainers(...paths: string[]): string[] {
  return ['containers', 'initContainers'].flatMap((list) => paths.map((path) => `${list}/${path}`));
}
