// Turns a kustomization's fields, and the plugin configs that it lists, into plugins that are ready to run.

import { attempt, fail, Stop, within } from '../../failure.ts';
import { memoize } from '../../memoize.ts';
import { originalId } from '../../resource/bookkeeping.ts';
import { idOf, idText } from '../../resource/identity.ts';
import { toJsonForm } from '../../yaml/json-form.ts';
import { get, type MapNode, type Node, type Scalar, stringNode } from '../../yaml/node.ts';
import { inlineSource } from '../../yaml/source.ts';
import { writeYaml } from '../../yaml/write.ts';
import { type Dialect, decode } from '../decoding/decode.ts';
import { encode } from '../decoding/encode.ts';
import type { Shape } from '../decoding/shape.ts';
import type { Kustomization } from '../kustomization/fields.ts';
import type { Builtin, Generator, Transformer } from '../plugin.ts';
import type { TransformerConfig } from '../transformer-config/config.ts';
import { Accumulator } from './accumulator.ts';
import { COMBINED_KINDS, GENERATORS, TRANSFORMERS } from './builtins.ts';
import { externalGenerator, externalTransformer } from './external.ts';
import { type Origin, originOfConfig, originOfField, withFileOrigin } from './provenance.ts';
import { addResources, readDistinctResources } from './resources.ts';
import { addResource, contextOf, type Scope, schemaOf } from './scope.ts';

export interface Configured<Plugin> {
  readonly plugin: Plugin;
  readonly origin: Origin;
}

export function configureGenerators(scope: Scope): Configured<Generator>[] {
  const { kustomization, position, loader } = scope;
  const ofFields = GENERATORS.flatMap((builtin) =>
    (builtin.fromKustomization?.(kustomization, position.helmNamespace) ?? []).map((config) =>
      fromField(scope, builtin, config, () => builtin.configure(config, loader)),
    ),
  );
  const listed = within('loading generator plugins', () =>
    gatherConfigs(scope, 'generators').map((config) => ({
      plugin: within('failed to load generator', () => generatorFor(scope, config)),
      origin: originOfConfig(scope, config),
    })),
  );
  return [...ofFields, ...listed];
}

/** Memoized, so that each rebuild gets the same config objects. They are the keys of the cache of step results. */
const configsOf = memoize((kustomization: Kustomization) =>
  memoize((config: TransformerConfig) =>
    memoize((builtin: Builtin<unknown>) => builtin.fromKustomization?.(kustomization, config) ?? []),
  ),
);

export function configureTransformers(scope: Scope): Configured<readonly Transformer[]>[] {
  const context = contextOf(scope);
  const ofFields = TRANSFORMERS.flatMap((builtin) =>
    configsOf(scope.kustomization)(scope.accumulator.config)(builtin).map((config) =>
      fromField(scope, builtin, config, () => builtin.configure(config, context)),
    ),
  );
  return [...ofFields, ...configureListed(scope, 'transformers')];
}

export function configureListed(
  scope: Scope,
  field: 'transformers' | 'validators',
): Configured<readonly Transformer[]>[] {
  return gatherConfigs(scope, field).map((config) => ({
    plugin: transformersFor(scope, config),
    origin: originOfConfig(scope, config),
  }));
}

interface Described {
  readonly kind: string;
  readonly shape: Shape<unknown>;
  readonly dialect?: Dialect;
  readonly unreadable?: string;
}

function fromField<Plugin>(
  scope: Scope,
  { kind, shape }: Described,
  config: unknown,
  configure: () => Plugin,
): Configured<Plugin> {
  const trouble = (message: string): string => {
    // kustomize's struct has no JSON tag on this field, so its message shows the Go name, with a capital letter
    // (kustomize: api/internal/target/kusttarget_configplugin.go).
    const dump = writeYaml(encode(shape, config)).replace(/^replacements:/, 'Replacements:');
    return `trouble configuring builtin ${kind} with config: \`\n${dump}\`: ${message}`;
  };
  return { plugin: within(trouble, configure), origin: originOfField(scope, kind) };
}

/** Collects plugin configs: inline ones first, then files and folders, which are loaded as `resources` are. */
function gatherConfigs(scope: Scope, field: 'generators' | 'transformers' | 'validators'): MapNode[] {
  const entries = scope.kustomization[field];
  if (entries.length === 0) return [];
  const aside: Scope = { ...scope, accumulator: new Accumulator(scope.build), children: [] };
  const paths: Scalar[] = [];
  for (const entry of entries) {
    const inline = attempt(() => readDistinctResources(inlineSource(entry), schemaOf(scope)));
    if (inline instanceof Stop) paths.push(entry);
    else {
      within(`configuring external ${field === 'generators' ? 'generator' : 'transformer'}`, () => {
        for (const node of inline)
          addResource(aside, withFileOrigin(node, scope, stringNode(scope.fileName, entry)), entry);
      });
    }
  }
  try {
    addResources(aside, paths);
  } finally {
    // Configs are not resources of the build, so loading them appears in the trace only if it fails.
    const last = aside.children.at(-1);
    if (last?.failed) scope.children.push(last);
  }
  return aside.accumulator.resources.all().map(({ node }) => node);
}

function generatorFor(scope: Scope, config: MapNode): Generator {
  if (!isBuiltin(config)) return externalGenerator(config, scope.loader);
  const builtin = GENERATORS.find(({ kind }) => kind === idOf(config).kind) ?? refuse(config, 'generator');
  return fromConfig(builtin, config, (decoded) => builtin.configure(decoded, scope.loader));
}

function transformersFor(scope: Scope, config: MapNode): readonly Transformer[] {
  if (!isBuiltin(config)) return [externalTransformer(config, scope)];
  const wanted = idOf(config).kind;
  const builtins = COMBINED_KINDS.get(wanted) ?? [
    TRANSFORMERS.find(({ kind }) => kind === wanted) ?? refuse(config, 'transformer'),
  ];
  return builtins.flatMap((builtin) =>
    fromConfig(builtin, config, (decoded) => builtin.configure(decoded, contextOf(scope))),
  );
}

function isBuiltin(config: MapNode): boolean {
  const { group, version } = idOf(config);
  return group === '' && version === 'builtin';
}

function refuse(config: MapNode, wanted: 'generator' | 'transformer'): never {
  const at = get(config, 'kind') as Node;
  const known = [...[...GENERATORS, ...TRANSFORMERS].map(({ kind }) => kind), ...COMBINED_KINDS.keys()];
  return fail(
    known.includes(idOf(config).kind)
      ? { kind: 'plugin-misplaced', at, config, wanted }
      : { kind: 'builtin-unknown', at, config, known },
  );
}

function fromConfig<Plugin>(builtin: Described, config: MapNode, configure: (decoded: unknown) => Plugin): Plugin {
  const id = idText(originalId(config));
  const json = within(`marshalling yaml from res ${id}`, () => toJsonForm(config));
  return within(`plugin ${id} fails configuration`, () => configure(decoderOf(builtin)(json)));
}

const decoderOf = memoize(({ shape, dialect = 'lenient', unreadable }: Described) =>
  memoize((json: Node) => within(unreadable ?? ((message) => message), () => decode(shape, json, dialect))),
);
