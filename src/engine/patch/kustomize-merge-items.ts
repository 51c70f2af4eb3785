import { get, type Node, textOf } from '../yaml/node.ts';
import { isBlank } from './kustomize-merge-directive.ts';

/** The merge key of a list of scalars. It stands for the item itself. */
export const SELF = '';

/** Identifies a list item: each merge key with the text of its value. */
export type Identity = readonly (readonly [key: string, text: string])[];

export interface Slot {
  item: Node;
  readonly position: number;
  removed: boolean;
}

export function keyOf(item: Node, key: string): Node | undefined {
  return key === SELF ? item : get(item, key);
}

/**
 * A list that is being merged. It matches items as kyaml's ElementMatcher and ElementSetter do, but uses an index on
 * the first merge key (kustomize: kyaml/yaml/fns.go).
 */
export class Items {
  readonly #firstKey: string;
  readonly #refuse: (item: Node) => never;
  #slots: Slot[] = [];
  readonly #slotsByText = new Map<string, Slot[]>();
  /** How many slots have been checked for blank items and items of the wrong kind. */
  #checked = 0;
  /** The first item of the wrong kind: a non-map in a list of maps, or a non-scalar in a list of scalars. */
  #wrongKindItem: Node | undefined;

  constructor(items: readonly Node[], firstKey: string, refuse: (item: Node) => never) {
    this.#firstKey = firstKey;
    this.#refuse = refuse;
    for (const item of items) this.append(item);
  }

  all(): Node[] {
    return this.#slots.filter(({ removed }) => !removed).map(({ item }) => item);
  }

  /** The first item whose merge keys have exactly these values. */
  find(identity: Identity): Slot | undefined {
    return this.#candidates(identity).find(
      ({ item, removed }) =>
        !removed &&
        identity.every(([key, text]) => {
          const value = keyOf(item, key);
          return value && textOf(value) === text;
        }),
    );
  }

  append(item: Node): void {
    const slot = { item, position: this.#slots.length, removed: false };
    this.#slots.push(slot);
    const text = textOf(keyOf(item, this.#firstKey));
    const alike = this.#slotsByText.get(text);
    if (alike) alike.push(slot);
    else this.#slotsByText.set(text, [slot]);
  }

  /** Replaces each matching item with this one, or appends it if none matches. */
  set(identity: Identity, item: Node): void {
    const matches = this.#matches(identity);
    for (const slot of matches) slot.item = item;
    if (matches.length === 0) this.append(item);
  }

  remove(identity: Identity): void {
    for (const slot of this.#matches(identity)) slot.removed = true;
  }

  clear(): void {
    this.#slots = [];
    this.#slotsByText.clear();
    this.#checked = 0;
    this.#wrongKindItem = undefined;
  }

  /**
   * Here an empty text matches any value of its key. That is how one item with no name removes all the others.
   */
  #matches(identity: Identity): Slot[] {
    this.#checkNewSlots();
    if (this.#wrongKindItem && (this.#firstKey === SELF || !identity[0]?.[1])) this.#refuse(this.#wrongKindItem);
    return this.#candidates(identity).filter(
      ({ item, removed }) =>
        !removed &&
        identity.every(([key, text]) => {
          const value = keyOf(item, key);
          return value && (textOf(value) === text || (text === '' && key !== SELF));
        }),
    );
  }

  #checkNewSlots(): void {
    for (; this.#checked < this.#slots.length; this.#checked++) {
      const slot = this.#slots[this.#checked] as Slot;
      if (isBlank(slot.item)) slot.removed = true;
      else if (slot.item.kind !== (this.#firstKey === SELF ? 'scalar' : 'map')) this.#wrongKindItem ??= slot.item;
    }
  }

  #candidates([first]: Identity): readonly Slot[] {
    return first?.[0] === this.#firstKey && first[1] ? (this.#slotsByText.get(first[1]) ?? []) : this.#slots;
  }
}
