/** Stored in place of an `undefined` result, so that one lookup tells whether a key is cached. */
const NOTHING = Symbol();

/** Caches a pure function of an immutable object. Each result is freed together with its object. */
export function memoize<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value | typeof NOTHING>();
  return (key) => {
    const found = known.get(key);
    if (found !== undefined) return found === NOTHING ? (undefined as Value) : found;
    const value = compute(key);
    known.set(key, value === undefined ? NOTHING : value);
    return value;
  };
}
