import { LRUCache } from 'lru-cache';

/** Checking fixes alternates between a few versions of a file. Each cached version also keeps its parsed data alive. */
const MOST_VARIANTS = 4;

const SHARE_FOR_ONE_KEY = 1 / 8;

/** Keeps the last few values of each key, and drops the least recently used keys once it is full. */
export class VariantCache<Value> {
  readonly #variants: LRUCache<string, Value[]>;
  readonly #sizeOf: (values: Value[]) => number;
  readonly #roomForKey: number;

  constructor(capacity: number, sizeOf: (value: Value) => number) {
    this.#sizeOf = (values) => values.reduce((sum, value) => sum + sizeOf(value), 1);
    this.#variants = new LRUCache({ maxSize: capacity, sizeCalculation: this.#sizeOf });
    this.#roomForKey = capacity * SHARE_FOR_ONE_KEY;
  }

  find(key: string, fits: (value: Value) => boolean): Value | undefined {
    const variants = this.#variants.get(key) ?? [];
    const index = variants.findIndex(fits);
    if (index > 0) variants.unshift(...variants.splice(index, 1));
    return index < 0 ? undefined : variants[0];
  }

  add(key: string, value: Value): void {
    const variants = [value, ...(this.#variants.get(key) ?? [])].slice(0, MOST_VARIANTS);
    while (variants.length > 1 && this.#sizeOf(variants) > this.#roomForKey) variants.pop();
    this.#variants.set(key, variants);
  }
}
