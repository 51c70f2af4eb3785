import { entriesOf, type MapNode, mapNode, type Node, type Scalar } from '../yaml/node.ts';

/** Collects many edits to one map in JSON form, so that the map is copied only once. */
export class MapBuilder {
  private readonly original: MapNode;
  private readonly entries: Map<string, [Scalar, Node]>;
  private changed = false;

  constructor(original: MapNode) {
    this.original = original;
    this.entries = new Map(entriesOf(original).map((entry) => [entry[0].text, entry]));
  }

  get(key: string): Node | undefined {
    return this.entries.get(key)?.[1];
  }

  /** Undefined deletes. */
  set(key: Scalar, value: Node | undefined): void {
    const [oldKey = key, old] = this.entries.get(key.text) ?? [];
    if (old === value) return;
    this.changed = true;
    if (value) this.entries.set(key.text, [oldKey, value]);
    else this.entries.delete(key.text);
  }

  finish(): MapNode {
    if (!this.changed) return this.original;
    const entries = [...this.entries.values()];
    return mapNode(
      entries.map(([key]) => key),
      entries.map(([, value]) => value),
      this.original,
    );
  }
}

/** The map with each value transformed. Undefined drops the entry. */
export function mapValues(map: MapNode, transform: (value: Node) => Node | undefined): MapNode {
  const values = map.values.map(transform);
  if (values.every((value, index) => value === map.values[index])) return map;
  const keys = map.keys.filter((_, index) => values[index]);
  return mapNode(
    keys,
    values.filter((value) => value !== undefined),
    map,
  );
}
