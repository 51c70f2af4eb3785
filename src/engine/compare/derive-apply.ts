import { type Derived, type Field, mapOf, type Obstacle } from '../derive/merge-patch.ts';
import { withIdentity } from '../derive/strategic-patch.ts';
import type { FieldSchema } from '../schema/schema.ts';
import { sameValue } from '../yaml/equal.ts';
import { entriesOf, get, type ListNode, listNode, type MapNode, NOWHERE, type Node, type Path } from '../yaml/node.ts';
import { applyOutcomeOf, positionIn } from './apply.ts';

/** The smallest manifest with which server-side apply turns `before` into `after`, so that it owns nothing else. */
export function deriveApply(before: MapNode, after: MapNode, root: FieldSchema | undefined): Derived {
  const obstacles: Obstacle[] = [];
  const cannotRemove = (path: Path): void => {
    obstacles.push({ path, why: 'it removes only what it has applied itself, and nobody else owns' });
  };

  const fieldsOf = (old: Node, wanted: Node, schema: FieldSchema | undefined, path: Path): Field[] => {
    if (entriesOf(old).some(([{ text }]) => !get(wanted, text))) cannotRemove(path);
    return entriesOf(wanted).flatMap(([{ text }, value]): Field[] => {
      const part = partOf(get(old, text), value, schema?.field(text), [...path, text]);
      return part ? [[text, part]] : [];
    });
  };

  const itemsOf = (old: ListNode, wanted: ListNode, schema: FieldSchema, path: Path): Node[] => {
    if (old.items.some((item) => positionIn(wanted, item, schema) < 0)) cannotRemove(path);
    const origins = wanted.items.map((item) => positionIn(old, item, schema));
    // New items go last. Any other order has to be spelled out by naming every item.
    const ranks = origins.map((from) => (from < 0 ? old.items.length : from));
    const namesAll = ranks.some((rank, to) => rank < (ranks[to - 1] ?? 0));
    return wanted.items.flatMap((item, to) => {
      const origin = old.items[origins[to] as number];
      if (!origin || item.kind !== 'map') return !origin || namesAll ? item : [];
      const keys = entriesOf(item).flatMap(([{ text }, value]): Field[] =>
        schema.listMapKeys?.includes(text) ? [[text, value]] : [],
      );
      const fields = fieldsOf(origin, item, schema.items(), [...path, to]);
      return fields.length > 0 || namesAll ? mapOf([...new Map([...keys, ...fields])]) : [];
    });
  };

  const partOf = (
    old: Node | undefined,
    wanted: Node,
    schema: FieldSchema | undefined,
    path: Path,
  ): Node | undefined => {
    if (sameValue(old, wanted)) return undefined;
    if (old?.kind === 'map' && wanted.kind === 'map' && schema?.mapType !== 'atomic') {
      const fields = fieldsOf(old, wanted, schema, path);
      return fields.length > 0 ? mapOf(fields) : undefined;
    }
    if (old?.kind !== 'list' || wanted.kind !== 'list' || !schema || applyOutcomeOf(schema).how !== 'merged')
      return wanted;
    const items = itemsOf(old, wanted, schema, path);
    return items.length > 0 ? listNode(items, NOWHERE) : undefined;
  };

  return { patch: withIdentity(mapOf(fieldsOf(before, after, root, [])), before), obstacles };
}
