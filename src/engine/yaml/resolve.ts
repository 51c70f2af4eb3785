// Resolves the type of an unquoted scalar (go-yaml: resolve.go). kustomize reads resources with go-yaml v3, which is
// close to YAML 1.2. Kustomizations, JSON patches, kubectl's inputs and all output go through v2, which is YAML 1.1:
// there `yes` and `off` are booleans.
import type { Tag } from './node.ts';

export type YamlVersion = '1.1' | '1.2';

const words = (tag: Tag, list: string): [string, Tag][] => list.split(' ').map((word) => [word, tag]);

const WORDS = new Map([
  ...words('null', ' ~ null Null NULL'),
  ...words('bool', 'true True TRUE false False FALSE'),
  ...words('float', '.nan .NaN .NAN .inf .Inf .INF +.inf +.Inf +.INF -.inf -.Inf -.INF'),
]);
const WORDS_1_1 = new Map([...WORDS, ...words('bool', 'y Y yes Yes YES on On ON n N no No NO off Off OFF')]);
const LONGEST_WORD = 5;

/** The longest 64-bit integer: 64 binary digits after `0b`. */
const LONGEST_INTEGER = 66;
const SMALL_INTEGER = /^(?:0|-?[1-9]\d{0,14})$/;
const INTEGER = /^([-+]?)(0x[\da-f]+|0o[0-7]+|0b[01]+|0[0-7]*|[1-9]\d*)$/i;
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;
const BARE_FRACTION = /^\.\d+(?:_\d+)*(?:e[-+]?\d+(?:_\d+)*)?$/i;
const SEXAGESIMAL = /^[-+]?\d[\d_]*(?::[0-5]?\d)+(?:\.[\d_]*)?$/;
const TIMESTAMP = /^(\d{4})-(\d\d?)-(\d\d?)(?:([Tt]| +)(\d\d?):(\d\d?):(\d\d?)(?:[.,](\d+))?(Z|[-+]\d\d:\d\d)?)?$/;

export function resolveTag(text: string, version: YamlVersion): Tag {
  const word = text.length <= LONGEST_WORD && (version === '1.1' ? WORDS_1_1 : WORDS).get(text);
  if (word) return word;
  const first = text.charCodeAt(0);
  // A number or a date starts with one of `+-.` or a digit, which all lie in this range.
  if (first < 0x2b || first > 0x39) return 'str';
  if (integerText(text) !== undefined) return 'int';
  const isFloat = text[0] === '.' ? BARE_FRACTION.test(text) : FLOAT.test(text.replaceAll('_', ''));
  if (isFloat && Number.isFinite(floatValue(text))) return 'float';
  return timestampText(text) === undefined ? 'str' : 'timestamp';
}

/** Whether some YAML reader would take this text, unquoted, for something other than a string. */
export function looksTyped(text: string): boolean {
  return resolveTag(text, '1.1') !== 'str' || (text.charCodeAt(0) <= 0x39 && SEXAGESIMAL.test(text));
}

export function isTrue(text: string): boolean {
  return /^(?:y|t|on)/i.test(text);
}

/** The integer in decimal, or undefined unless the text is an integer that fits in 64 bits. */
export function integerText(text: string): string | undefined {
  if (SMALL_INTEGER.test(text)) return text;
  const [, sign, digits] = INTEGER.exec(text.replaceAll('_', '')) ?? [];
  if (digits === undefined || digits.replace(/^0+/, '').length > LONGEST_INTEGER) return undefined;
  const size = BigInt(digits.replace(/^0(?=\d)/, '0o'));
  const value = sign === '-' ? -size : size;
  return value >= -(2n ** 63n) && value < 2n ** (sign ? 63n : 64n) ? String(value) : undefined;
}

/** The value of a text that resolves to a float or an integer. */
export function floatValue(text: string): number {
  return Number(integerText(text) ?? text.replaceAll('_', '').replace(/\.inf$/i, 'Infinity'));
}

/** The time as Go writes it in JSON, or undefined if the text is not a timestamp. */
export function timestampText(text: string): string | undefined {
  const match = TIMESTAMP.exec(text);
  if (!match) return undefined;
  const [, year, month, day, separator = ' ', hour = '0', minute = '0', second = '0', fraction = '', zone] = match;
  if (separator.startsWith(' ') !== (zone === undefined)) return undefined;
  const two = (digits = ''): string => digits.padStart(2, '0');
  const time = `${year}-${two(month)}-${two(day)}T${two(hour)}:${two(minute)}:${two(second)}`;
  if (!new Date(`${time}Z`).toJSON()?.startsWith(time)) return undefined;
  const nanoseconds = `.${fraction.slice(0, 9)}`.replace(/\.?0*$/, '');
  return time + nanoseconds + (zone === undefined || zone.endsWith('00:00') ? 'Z' : zone);
}

/** A finite float as Go's encoding/json writes it. */
export function jsonNumberText(value: number): string {
  return Object.is(value, -0) ? '-0' : String(value);
}

/** A finite float as Go's shortest `%g` writes it: with an exponent from a million up. */
export function goFloatText(value: number): string {
  const size = Math.abs(value);
  if (size === 0 || (size >= 1e-4 && size < 1e6)) return jsonNumberText(value);
  return value.toExponential().replace(/e([-+])(\d)$/, (_, sign, digit) => `e${sign}0${digit}`);
}
