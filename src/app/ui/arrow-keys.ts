const KEYS = {
  horizontal: { ArrowLeft: -1, ArrowRight: 1 },
  vertical: { ArrowUp: -1, ArrowDown: 1, PageUp: -20, PageDown: 20 },
};

/** The new position in a list of `count` items after a navigation key. Undefined for any other key. */
export function positionAfterKey(
  key: string,
  direction: keyof typeof KEYS,
  position: number,
  count: number,
): number | undefined {
  const moves: Record<string, number> = { ...KEYS[direction], Home: -count, End: count };
  const move = moves[key];
  return move === undefined ? undefined : Math.max(0, Math.min(count - 1, position + move));
}
