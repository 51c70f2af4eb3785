import { fail } from '../../failure.ts';
import { idOf, type ResourceId, sameGvk } from '../../resource/identity.ts';
import type { Resource } from '../../resource/resource.ts';
import { textOf } from '../../yaml/node.ts';
import { compareCodePoints } from '../../yaml/print/key-order.ts';
import { spanOf } from '../decoding/shape.ts';
import type { SortOptions } from '../kustomization/fields.ts';
import { compareGvks, LEGACY_RANKS, type Ranks, ranksOf } from '../resource-set/gvk-order.ts';

/**
 * Sorts the output as `sortOptions` says, or else as `--reorder` does
 * (kustomize: api/internal/builtins/SortOrderTransformer.go).
 */
export function sorted(
  resources: readonly Resource[],
  options: SortOptions | undefined,
  reorder: string | undefined,
): readonly Resource[] {
  if (!options) return reorder === 'none' ? resources : ranked(resources, LEGACY_RANKS);
  const { order, legacySortOptions: own } = options;
  if (order === 'legacy')
    return ranked(resources, own ? ranksOf(own.orderFirst.map(textOf), own.orderLast.map(textOf)) : LEGACY_RANKS);
  if (order !== 'fifo') fail({ kind: 'sort-order-unknown', at: spanOf(options, 'order') });
  if (own) fail({ kind: 'sort-options-unused', at: spanOf(options, 'legacySortOptions') });
  return resources;
}

function ranked(resources: readonly Resource[], ranks: Ranks): Resource[] {
  const keyed = resources.map((resource) => {
    const id = idOf(resource.node);
    return { resource, id, name: `${id.namespace || '~X'}|${id.name || '~N'}` };
  });
  keyed.sort((a, b) => (sameGvk(a.id, b.id) ? compareCodePoints(a.name, b.name) : compareTypes(a.id, b.id, ranks)));
  return keyed.map(({ resource }) => resource);
}

/**
 * The core Namespace kind sorts before a custom kind called Namespace, although the core group otherwise sorts last.
 */
function compareTypes(a: ResourceId, b: ResourceId, ranks: Ranks): number {
  const reversed = a.kind === 'Namespace' && b.kind === 'Namespace' && !(a.group && b.group);
  return reversed ? compareGvks(b, a, ranks) : compareGvks(a, b, ranks);
}
