import { fail } from '../../failure.ts';
import { idKey, idOf, sameId } from '../../resource/identity.ts';
import type { Resource } from '../../resource/resource.ts';
import type { Schema } from '../../schema/schema.ts';
import type { Change } from '../../trace/trace.ts';
import type { Span } from '../../yaml/node.ts';
import { NO_VARS, type Vars } from '../references/vars.ts';
import { ResourceSet } from '../resource-set/resource-set.ts';
import { EMPTY_CONFIG, type TransformerConfig } from '../transformer-config/config.ts';
import type { Build } from './scope.ts';
import { addUsage } from './usage.ts';

interface IdIndex {
  readonly schema: Schema;
  readonly lineages: Map<string, string>;
}

/**
 * The resources, transformer config and vars that a kustomization and its components have collected so far. No two
 * resources may share an id (kustomize: api/internal/accumulator/resaccumulator.go).
 */
export class Accumulator {
  readonly resources: ResourceSet;
  config: TransformerConfig = EMPTY_CONFIG;
  vars: Vars = NO_VARS;
  /** The folders of the components that have been applied. */
  readonly components = new Set<string>();
  /** The index of ids. It is discarded when a step renames or deletes a resource, and rebuilt on demand. */
  #index: IdIndex | undefined;

  constructor(build: Build) {
    this.resources = new ResourceSet(
      () => build.settings,
      (change, weight) =>
        addUsage(build.usage, 'traceBytes', weight, ((change.after ?? change.before) as Resource).node),
    );
  }

  /** Records the id of a new resource, and fails if that id is taken. `at` is the entry that adds the resource. */
  register(resource: Resource, schema: Schema, at: Span): void {
    this.requireUniqueIds(schema, at);
    this.#claim(resource, at);
  }

  requireUniqueIds(schema: Schema, at: Span): void {
    if (this.#index?.schema === schema) return;
    this.#index = { schema, lineages: new Map() };
    for (const resource of this.resources.all()) this.#claim(resource, at);
  }

  takeChanges(): Change[] {
    const changes = this.resources.takeChanges();
    const schema = this.#index?.schema;
    const freesId = ({ before, after }: Change): boolean =>
      before !== null && (after === null || !sameId(idOf(before.node), idOf(after.node), schema as Schema));
    if (schema && changes.some(freesId)) this.#index = undefined;
    return changes;
  }

  #claim(resource: Resource, at: Span): void {
    const { schema, lineages } = this.#index as IdIndex;
    const key = idKey(idOf(resource.node), schema);
    const holder = lineages.get(key);
    if (holder !== undefined) {
      fail({ kind: 'duplicate-resource-id', at, resource, earlier: this.resources.get(holder) as Resource });
    }
    lineages.set(key, resource.lineage);
  }
}
