// The common functions that Kubernetes adds to CEL (apiserver: pkg/cel/library). A rule that calls any other, or that
// makes one of these throw, is reported as not checked.
import type { Environment } from '@marcbachmann/cel-js';
import { NANOS_PER_UNIT, parseQuantity } from '../../api/quantity.ts';
import { isIp } from '../../validation/syntax.ts';
import { isCidr, isUri } from '../formats.ts';
import { celEqual, contains } from './values.ts';

class Quantity {
  readonly nanos: bigint;
  constructor(nanos: bigint) {
    this.nanos = nanos;
  }
  valueOf(): bigint {
    return this.nanos;
  }
}

class Url {
  readonly parts: Readonly<Record<string, string | undefined>>;
  constructor(text: string) {
    const pattern =
      /^(?:(?<scheme>[^:/]+):)?(?:\/\/(?:[^/?#]*@)?(?<host>\[?(?<name>(?<=\[)[^\]]*|[^:/?#]*)\]?(?::(?<port>\d*))?))?/;
    this.parts = pattern.exec(given(text, isUri))?.groups ?? {};
  }
}

class Sets {}

function given<Value>(value: Value, isValid: (value: Value) => boolean): Value {
  if (!isValid(value)) throw new RangeError('Invalid argument');
  return value;
}

function quantityOf(text: string): Quantity {
  const parsed = parseQuantity(text);
  if (typeof parsed === 'string') throw new RangeError(parsed);
  return new Quantity(parsed.nanos);
}

/** Only `%s` and `%d` of a string or an integer. */
function format(template: string, values: unknown[]): string {
  const rest = [...values];
  const isPlain = (value: unknown): boolean => ['string', 'bigint', 'boolean'].includes(typeof value);
  return template.replace(/%./g, (verb) =>
    verb === '%%' ? '%' : String(given(rest.shift(), (value) => /[sd]/.test(verb) && isPlain(value))),
  );
}

type Ordered = string | number | bigint;

const sorted = (list: Ordered[]): Ordered[] => list.toSorted((a, b) => Number(a > b) - Number(a < b));
const isPresent = (value: unknown): boolean => value !== undefined;
const isWhole = ({ nanos }: Quantity): boolean => nanos % NANOS_PER_UNIT === 0n;
const signOf = (number: bigint): bigint => BigInt(Math.sign(Number(number)));
const hasAll = (list: unknown[], items: unknown[]): boolean => items.every((item) => contains(list, item));

const FUNCTIONS: Readonly<Record<string, (...values: never[]) => unknown>> = {
  'string.charAt(int): string': (text: string, at: bigint) => given([...text, ''][Number(at)], isPresent),
  'string.replace(string, string): string': (text: string, from: string, to: string) => text.replaceAll(from, () => to),
  'string.format(list): string': format,

  'list.isSorted(): bool': (list: number[]) => list.every((item, at) => at === 0 || (list[at - 1] as number) <= item),
  'list.sum(): dyn': (list: number[]) =>
    list.length === 0 ? 0n : list.reduce((sum, item) => sum + given(item, (one) => typeof one !== 'object')),
  'list.min(): dyn': (list: Ordered[]) => given(sorted(list)[0], isPresent),
  'list.max(): dyn': (list: Ordered[]) => given(sorted(list).at(-1), isPresent),
  'list.indexOf(dyn): int': (list: unknown[], item: unknown) => BigInt(list.findIndex((one) => celEqual(one, item))),
  'list.lastIndexOf(dyn): int': (list: unknown[], item: unknown) =>
    BigInt(list.findLastIndex((one) => celEqual(one, item))),
  'Sets.contains(list, list): bool': (_: Sets, a: unknown[], b: unknown[]) => hasAll(a, b),
  'Sets.equivalent(list, list): bool': (_: Sets, a: unknown[], b: unknown[]) => hasAll(a, b) && hasAll(b, a),
  'Sets.intersects(list, list): bool': (_: Sets, a: unknown[], b: unknown[]) => a.some((item) => contains(b, item)),

  'isQuantity(string): bool': (text: string) => typeof parseQuantity(text) !== 'string',
  'quantity(string): Quantity': quantityOf,
  'Quantity.isGreaterThan(Quantity): bool': (a: Quantity, b: Quantity) => a.nanos > b.nanos,
  'Quantity.isLessThan(Quantity): bool': (a: Quantity, b: Quantity) => a.nanos < b.nanos,
  'Quantity.compareTo(Quantity): int': (a: Quantity, b: Quantity) => signOf(a.nanos - b.nanos),
  'Quantity.add(Quantity): Quantity': (a: Quantity, b: Quantity) => new Quantity(a.nanos + b.nanos),
  'Quantity.sub(Quantity): Quantity': (a: Quantity, b: Quantity) => new Quantity(a.nanos - b.nanos),
  'Quantity.asInteger(): int': (quantity: Quantity) => given(quantity, isWhole).nanos / NANOS_PER_UNIT,
  'Quantity.asApproximateFloat(): double': ({ nanos }: Quantity) => Number(nanos) / Number(NANOS_PER_UNIT),

  'isURL(string): bool': isUri,
  'url(string): Url': (text: string) => new Url(text),
  'Url.getScheme(): string': ({ parts }: Url) => parts.scheme?.toLowerCase() ?? '',
  'Url.getHost(): string': ({ parts }: Url) => parts.host ?? '',
  'Url.getHostname(): string': ({ parts }: Url) => parts.name ?? '',
  'Url.getPort(): string': ({ parts }: Url) => parts.port ?? '',

  'isIP(string): bool': (text: string) => isIp(text) && isStrictAddress(text),
  'isCIDR(string): bool': (text: string) => isCidr(text) && isStrictAddress(text),
};

/** Unlike the older checks, CEL refuses leading zeros, and an IPv4 address inside an IPv6 one. */
function isStrictAddress(text: string): boolean {
  return text.includes(':') ? !/^::ffff:[\d.]+\./i.test(text) : !/\b0\d/.test(text);
}

export function addKubernetesFunctions(environment: Environment): void {
  environment.registerType('Quantity', Quantity).registerType('Url', Url).registerType('Sets', Sets);
  environment.registerConstant('sets', 'Sets', new Sets());
  for (const [signature, run] of Object.entries(FUNCTIONS)) {
    environment.registerFunction(signature, run as (...values: unknown[]) => unknown);
  }
}
