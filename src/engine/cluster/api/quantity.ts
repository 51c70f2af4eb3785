// Amounts such as `500m` and `1.5Gi`, as in apimachinery: pkg/api/resource/quantity.go.

export interface Quantity {
  /** In billionths, the smallest unit. Anything finer is rounded away from zero. */
  readonly nanos: bigint;
  /** The kind of suffix that it was written with, and is printed with. */
  readonly format: 'decimal' | 'binary' | 'exponent';
}

export const NANOS_PER_UNIT = 10n ** 9n;

const DECIMAL_SUFFIXES = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
const BINARY_SUFFIXES = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const SYNTAX = /^([+-]?)(\d*)(?:\.(\d*))?(?!\d)([eEinumkKMGTP]*[-+]?\d*)$/;
const WRONG_SYNTAX = "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'";
const LARGEST_BINARY = (2n ** 63n - 1n) * NANOS_PER_UNIT;
/** Upstream has no bound, and would compute a power of ten of any size. */
const LARGEST_EXPONENT = 1000;

/** The quantity, or the server's message for a text that is none. */
export function parseQuantity(text: string): Quantity | string {
  const match = text === '' ? null : SYNTAX.exec(text);
  if (!match) return WRONG_SYNTAX;
  const [, sign, whole = '', fraction = '', suffix = ''] = match;
  const decimal = DECIMAL_SUFFIXES.indexOf(suffix);
  const binary = BINARY_SUFFIXES.indexOf(suffix);
  const format = decimal >= 0 ? 'decimal' : binary > 0 ? 'binary' : 'exponent';
  const exponent = { decimal: decimal * 3 - 9, binary: 0, exponent: Number(/^[eE]([-+]?\d+)$/.exec(suffix)?.[1]) }[
    format
  ];
  if (!(Math.abs(exponent) <= LARGEST_EXPONENT)) return "unable to parse quantity's suffix";
  const digits = BigInt(`0${whole}${fraction}`) * 1024n ** BigInt(Math.max(0, binary));
  const shift = exponent + 9 - fraction.length;
  let size = shift >= 0 ? digits * 10n ** BigInt(shift) : roundedUp(digits, 10n ** BigInt(-shift));
  if (format === 'binary' && size > LARGEST_BINARY) size = LARGEST_BINARY;
  return { nanos: sign === '-' ? -size : size, format };
}

/** The amount of a text that decoding has accepted. */
export function nanosOf(text: string | number | undefined): bigint {
  const quantity = parseQuantity(String(text ?? 0));
  return typeof quantity === 'string' ? 0n : quantity.nanos;
}

/** The canonical form: a whole number with the largest suffix of its format that fits. `1.5Gi` becomes `1536Mi`. */
export function quantityText({ nanos, format }: Quantity): string {
  if (nanos === 0n) return '0';
  const isBinary = format === 'binary' && nanos % NANOS_PER_UNIT === 0n && magnitude(nanos) >= 1024n * NANOS_PER_UNIT;
  const [base, suffixes] = isBinary ? [1024n, BINARY_SUFFIXES] : [1000n, DECIMAL_SUFFIXES];
  let count = isBinary ? nanos / NANOS_PER_UNIT : nanos;
  let steps = 0;
  for (; count % base === 0n; steps++) count /= base;
  if (format !== 'exponent') return count + (suffixes[steps] ?? '');
  return steps === 3 ? String(count) : `${count}e${steps * 3 - 9}`;
}

/** Lists of resources keep nothing finer than a thousandth. */
export function roundedToMilli(text: string): string {
  const quantity = parseQuantity(text);
  if (typeof quantity === 'string') return text;
  const size = roundedUp(magnitude(quantity.nanos), 10n ** 6n) * 10n ** 6n;
  return quantityText({ ...quantity, nanos: quantity.nanos < 0n ? -size : size });
}

function roundedUp(size: bigint, unit: bigint): bigint {
  return (size + unit - 1n) / unit;
}

function magnitude(value: bigint): bigint {
  return value < 0n ? -value : value;
}
