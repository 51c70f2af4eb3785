// kustomize has one schema for a whole build. The first `openapi` field that it reaches sets the schema for the rest of
// the build (kustomize: kyaml/openapi/openapi.go).

import { fail } from '../../failure.ts';
import { apiVersionOf, idOf } from '../../resource/identity.ts';
import { KUSTOMIZE_KUBERNETES_VERSION, KUSTOMIZE_SCHEMA } from '../../schema/builtin.ts';
import { customSchema, hasBuiltinScope } from '../../schema/custom.ts';
import type { MapNode, Scalar } from '../../yaml/node.ts';
import type { Build, Scope } from './scope.ts';
import { type Settings, settingsOf } from './settings.ts';

export function chooseSchema({ build, kustomization, loader }: Scope): void {
  const field = (name: string): Scalar | undefined => kustomization.openapi.find(([key]) => key.text === name)?.[1];
  const [path, version] = [field('path'), field('version')];
  const file = path && loader.read(path);
  const { builtin } = build.settings;
  if (builtin === 'chosen') return;
  if (file) {
    if (version) fail({ kind: 'openapi-version-and-path', at: version });
    change(build, { schema: customSchema(file.source, builtin), builtin: 'chosen' });
  } else if (version?.text) {
    if (version.text !== KUSTOMIZE_KUBERNETES_VERSION) fail({ kind: 'openapi-unknown-version', at: version });
    change(build, { schema: KUSTOMIZE_SCHEMA, builtin: 'chosen' });
  }
}

export function noteKind(build: Build, resource: MapNode): void {
  if (build.settings.builtin !== 'dropped') return;
  const id = idOf(resource);
  if (!hasBuiltinScope(apiVersionOf(id), id.kind)) change(build, { builtin: 'above' });
}

export function noteMerge(build: Build): void {
  if (build.settings.builtin !== 'chosen') change(build, { builtin: 'beneath' });
}

function change(build: Build, fields: Partial<Settings>): void {
  build.settings = settingsOf({ ...build.settings, ...fields });
}
