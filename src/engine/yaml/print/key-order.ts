const LETTER = /^\p{L}/u;

/** Compares strings as Go does. JavaScript's own order differs for characters above U+FFFF. */
export function compareCodePoints(a: string, b: string): number {
  const index = firstDifference(a, b);
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

/** go-yaml's order of keys: runs of digits compare as numbers, and letters sort last (go-yaml: sorter.go). */
export function compareKeys(a: string, b: string): number {
  const index = firstDifference(a, b);
  if (index === a.length || index === b.length) return a.length - b.length;
  const left = a.codePointAt(index) as number;
  const right = b.codePointAt(index) as number;
  const leftIsLetter = isLetter(left);
  if (leftIsLetter !== isLetter(right)) return leftIsLetter ? 1 : -1;
  return (leftIsLetter ? 0 : compareNumbers(a, b, index)) || left - right;
}

function firstDifference(a: string, b: string): number {
  const length = Math.min(a.length, b.length);
  let index = 0;
  while (index < length && a.charCodeAt(index) === b.charCodeAt(index)) index++;
  const splitsPair = index > 0 && index < length && (a.charCodeAt(index - 1) & 0xfc00) === 0xd800;
  return splitsPair ? index - 1 : index;
}

function isLetter(code: number): boolean {
  if (code > 0x7f) return LETTER.test(String.fromCodePoint(code));
  return (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;
}

function compareNumbers(a: string, b: string, index: number): number {
  const [left, right] = [a, b].map((key) => /^\d*/.exec(key.slice(index))?.[0]) as [string, string];
  // A zero in the middle of a number is not a leading zero.
  const lead = (a[index] === '0' || b[index] === '0') && /[1-9]0*$/.test(a.slice(0, index)) ? '1' : '0';
  const difference = BigInt.asIntN(64, BigInt(lead + left)) - BigInt.asIntN(64, BigInt(lead + right));
  return Number(difference) || left.length - right.length;
}
