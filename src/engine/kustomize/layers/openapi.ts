// kustomize has one schema for a whole build. The first `openapi` field that it comes to decides it, from then on.
import { fail } from '../../failure.ts';
import { apiVersionOf, idOf } from '../../resource/identity.ts';
import { KUSTOMIZE_KUBERNETES_VERSION, KUSTOMIZE_SCHEMA } from '../../schema/builtin.ts';
import { type BuiltinPlace, customSchema, hasBuiltinScope } from '../../schema/custom.ts';
import type { Schema } from '../../schema/schema.ts';
import type { MapNode, Scalar } from '../../yaml/node.ts';
import type { Build, Scope } from './scope.ts';

export interface SchemaState {
  readonly schema: Schema;
  /** Until a schema is chosen: what a custom one would leave of the built-in one. */
  readonly builtin: BuiltinPlace | 'chosen';
}

export const NO_SCHEMA_CHOSEN: SchemaState = { schema: KUSTOMIZE_SCHEMA, builtin: 'dropped' };

export function chooseSchema({ build, kustomization, loader }: Scope): void {
  const field = (name: string): Scalar | undefined => kustomization.openapi.find(([key]) => key.text === name)?.[1];
  const [path, version] = [field('path'), field('version')];
  const file = path && loader.read(path);
  const { builtin } = build.openapi;
  if (builtin === 'chosen') return;
  if (file) {
    if (version) fail({ kind: 'openapi-version-and-path', at: version });
    build.openapi = { schema: customSchema(file.source, builtin), builtin: 'chosen' };
  } else if (version?.text) {
    if (version.text !== KUSTOMIZE_KUBERNETES_VERSION) fail({ kind: 'openapi-unknown-version', at: version });
    build.openapi = { schema: KUSTOMIZE_SCHEMA, builtin: 'chosen' };
  }
}

export function noteKind(build: Build, resource: MapNode): void {
  if (build.openapi.builtin !== 'dropped') return;
  const id = idOf(resource);
  if (!hasBuiltinScope(apiVersionOf(id), id.kind)) build.openapi = { ...build.openapi, builtin: 'above' };
}

export function noteMerge(build: Build): void {
  if (build.openapi.builtin !== 'chosen') build.openapi = { ...build.openapi, builtin: 'beneath' };
}

export function sameSchemaState(a: SchemaState, b: SchemaState): boolean {
  return a.schema === b.schema && a.builtin === b.builtin;
}
