// Builds one layer: runs a kustomization's fields in order, including the bases and components that it lists
// (kustomize: api/internal/target/kusttarget.go).

import { fail, within } from '../../failure.ts';
import { goQuote } from '../../go-format.ts';
import type { Layer, Step } from '../../trace/trace.ts';
import { type Node, type Scalar, type Source, stringNode, wholeOf } from '../../yaml/node.ts';
import { KUSTOMIZATION_FILES } from '../files/file-names.ts';
import type { Loader } from '../files/loader.ts';
import { baseName, joinPath } from '../files/paths.ts';
import { isRemoteRepository } from '../files/remote.ts';
import type { Kustomization } from '../kustomization/fields.ts';
import {
  checkKustomization,
  decodeKustomization,
  deprecationWarnings,
  findKustomization,
  readKustomization,
} from '../kustomization/read.ts';
import { declareVars, mergeVars } from '../references/vars.ts';
import { mergeConfigs } from '../transformer-config/config.ts';
import { withLayerConfig } from '../transformer-config/configurations.ts';
import { Accumulator } from './accumulator.ts';
import { remoteComponent } from './external.ts';
import { runGenerators } from './generate.ts';
import { type BaseResult, reuseBase } from './layer-cache.ts';
import { chooseSchema } from './openapi.ts';
import { addResources } from './resources.ts';
import { type Build, contextOf, type Position, runStep, type Scope, schemaOf } from './scope.ts';
import { runTransformers, runValidators } from './transform.ts';
import { addUsage } from './usage.ts';

/** A layer's record while it is being built. It joins the trace at the start, so that a failed layer is in it too. */
export interface MutableLayer extends Layer {
  kustomization?: Kustomization;
  file?: string;
  readonly children: (Step | Layer)[];
  failed?: boolean;
}

export function newLayer(dir: string, { component, at }: Position): MutableLayer {
  return { kind: 'layer', dir, component, at, children: [], failed: true };
}

/**
 * Supplies the root kustomization in JSON form, instead of reading the folder's file. Its nodes may come from any file.
 * This is for tools that deploy a folder, which edit or generate a kustomization and then build it.
 */
export type TopKustomization = (loader: Loader) => Node;

/** Reads a folder's kustomization. */
export function openLayer(
  build: Build,
  position: Position,
  loader: Loader,
  record: MutableLayer,
  accumulator: Accumulator,
  top?: TopKustomization,
): Scope {
  const given = top?.(loader);
  const ownName = KUSTOMIZATION_FILES.find((name) => name === baseName(given?.source?.file ?? ''));
  const fileName = given ? (ownName ?? (KUSTOMIZATION_FILES[0] as string)) : findKustomization(loader, position.at);
  const whole = given ?? wholeOf(loader.read(stringNode(fileName, position.at)).source);
  record.file = whole.source?.file;
  const kustomization = given ? decodeKustomization(given) : readKustomization(whole.source as Source);
  record.kustomization = kustomization;
  build.warnings.push(...deprecationWarnings(kustomization));
  checkKustomization(kustomization, whole, loader);
  return {
    build,
    position,
    loader,
    kustomization,
    fileName,
    accumulator,
    children: record.children,
    listed: new Map(),
  };
}

export function runLayer(scope: Scope): void {
  const { kustomization, accumulator } = scope;
  within('accumulating resources', () => addResources(scope, [...kustomization.resources, ...kustomization.bases]));
  accumulator.config = withLayerConfig(accumulator.config, kustomization, contextOf(scope));
  runGenerators(scope);
  within('accumulating components', () => {
    for (const entry of kustomization.components) addComponent(scope, entry);
  });
  runTransformers(scope);
  runValidators(scope);
  accumulator.vars = declareVars(accumulator.vars, kustomization.vars, accumulator.resources, schemaOf(scope));
}

/** Builds a base on its own, and adds its resources, transformer config and vars to this layer. */
export function addBase(scope: Scope, entry: Scalar, loader: Loader): void {
  const { build, accumulator, children } = scope;
  const position = positionBelow(scope, entry, loader, false);
  addUsage(build.usage, 'layers', 1, entry);
  const slot = children.length;
  const base = sharingProbes(scope, loader, () =>
    reuseBase(build, position, loader, (): BaseResult => {
      const own = new Accumulator(build);
      const layer = runBelow(scope, position, loader, own);
      return { layer, resources: own.resources.all(), config: own.config, vars: own.vars };
    }),
  );
  children[slot] = base.layer;
  within(`recursed merging from path '${loader.absoluteDir}'`, () => {
    for (const resource of base.resources) {
      accumulator.register(resource, schemaOf(scope), entry);
      accumulator.resources.adopt(resource);
    }
    accumulator.config = mergeConfigs(accumulator.config, base.config);
    accumulator.vars = mergeVars(accumulator.vars, base.vars);
  });
}

/** Transforming this many resources takes about as long as reading one kustomization. */
const RESOURCES_PER_LAYER = 4;

/** Each level of components quotes the error from below, doubling its backslashes. Quoting stops at this length. */
const LONGEST_QUOTED = 500_000;

function addComponent(scope: Scope, entry: Scalar): void {
  const { build, accumulator } = scope;
  if (isRemoteRepository(entry.text)) {
    runStep(scope, remoteComponent(entry, scope));
    return;
  }
  const loader = within(
    (message) => `loader.New ${goQuote(message)}`,
    () => scope.loader.enter(entry),
  );
  // If each component lists the one before it twice, the work doubles at every level. So a repeated component counts
  // towards the layer limit in proportion to the resources that it processes.
  const repeated = accumulator.components.has(loader.dir);
  accumulator.components.add(loader.dir);
  addUsage(
    build.usage,
    'layers',
    1 + (repeated ? Math.floor(accumulator.resources.size / RESOURCES_PER_LAYER) : 0),
    entry,
  );
  within(
    (message) => `accumulateDirectory: ${message.length > LONGEST_QUOTED ? message : goQuote(message)}`,
    () => {
      sharingProbes(scope, loader, () =>
        runBelow(scope, positionBelow(scope, entry, loader, true), loader, accumulator),
      );
      within(`recursed merging from path '${loader.absoluteDir}'`, () =>
        accumulator.requireUniqueIds(schemaOf(scope), entry),
      );
    },
  );
}

function runBelow(parent: Scope, position: Position, loader: Loader, accumulator: Accumulator): Layer {
  const { dir, absoluteDir } = loader;
  parent.build.sizeCheck.enter(dir, parent.build.usage);
  const record = newLayer(dir, position);
  parent.children.push(record);
  const scope = within(`couldn't make target for path '${absoluteDir}'`, () =>
    openLayer(parent.build, position, loader, record, accumulator),
  );
  chooseSchema(scope);
  const found = scope.kustomization.kind === 'Component' ? 'Component' : 'Kustomization';
  if ((found === 'Component') !== position.component) {
    fail({ kind: 'component-misplaced', at: position.at, found, dir, shownDir: absoluteDir });
  }
  within(`recursed accumulation of path '${absoluteDir}'`, () => runLayer(scope));
  record.failed = false;
  return record;
}

function positionBelow(
  { position, kustomization, listed }: Scope,
  entry: Scalar,
  { dir }: Loader,
  component: boolean,
): Position {
  const earlier = listed.get(dir) ?? 0;
  listed.set(dir, earlier + 1);
  return {
    key: `${position.key}\0${dir}${earlier > 0 ? `/#${earlier}/` : ''}`,
    at: entry,
    component,
    originDir: position.originDir && joinPath(position.originDir, entry.text),
    listsTransformers: position.listsTransformers,
    helmNamespace: kustomization.namespace || position.helmNamespace,
  };
}

/** Runs a lower layer, and records the paths that it looked up as dependencies of this layer too. */
function sharingProbes<T>({ loader }: Scope, below: Loader, run: () => T): T {
  try {
    return run();
  } finally {
    for (const [path, entry] of below.probes) loader.probes.set(path, entry);
  }
}
