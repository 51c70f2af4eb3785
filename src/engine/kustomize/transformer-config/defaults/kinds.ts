// kustomize's default field specs are inconsistent: some give a kind's group and some do not, and some omit a kind.
// That affects its output, so the tables in this folder match them exactly
// (kustomize: api/internal/konfig/builtinpluginconsts).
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

/** A spec for each path in each kind, applied only if the field exists. An empty kind matches any kind. */
export function existing(kinds: readonly string[], ...paths: string[]): FieldSpec[] {
  return kinds.flatMap((name) => paths.map((path) => fieldSpec(gvk(name), path)));
}

/** Like `existing`, but the specs create a missing field. */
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
