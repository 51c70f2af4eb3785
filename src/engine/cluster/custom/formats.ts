// The string formats that the server checks (kube-openapi: pkg/validation/strfmt). It ignores any other name.
import { isIp } from '../validation/syntax.ts';

type Test = (text: string) => boolean;

const matching =
  (pattern: RegExp): Test =>
  (text) =>
    pattern.test(text);

const uuid = (third: string, fourth = '[\\da-f]'): Test =>
  matching(new RegExp(`^[\\da-f]{8}-?[\\da-f]{4}-?${third}[\\da-f]{3}-?${fourth}[\\da-f]{3}-?[\\da-f]{12}$`, 'i'));

const BYTE = '\\s*(?:0|[1-9]\\d?|1\\d\\d|2[0-4]\\d|25[0-5])\\s*';
const GO_DURATION = /^[-+]?(?:0|(?:(?:\d+(?:\.\d*)?|\.\d+)(?:ns|us|µs|μs|ms|s|m|h))+)$/;
/** Such as `3 days`, anywhere in the text. */
const WORDED_DURATION = /\d\s*(?:(?:ns|us|µs|ms|s|m|h|hr|d|w|wk)(?![a-zµ])|nano|micro|milli|sec|min|hour|day|week)/i;

function isDate(text: string): boolean {
  return /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text) === true;
}

function isDateTime(text: string): boolean {
  const [date = '', time = ''] = text.toLowerCase().split('t');
  return isDate(date) && /^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?(z|[-+]\d\d:\d\d)$/.test(time);
}

function isHostname(text: string): boolean {
  const labels = text.split('.');
  if (text.length > 255 || labels.some((label) => label.length > 63)) return false;
  if (labels.length === 1) return /^[\d\p{S}\p{L}]-?[\d\p{S}\p{L}]*$/u.test(text);
  const isLabel = matching(/^(?!-)[-\d\p{S}\p{L}]+(?<!-)$/u);
  return labels.every(isLabel) && /^\p{L}{2,}$/u.test(labels.at(-1) as string);
}

export function isCidr(text: string): boolean {
  const [, address = '', bits] = /^([^/]*)\/(\d+)$/.exec(text) ?? [];
  return isIp(address) && Number(bits) <= (address.includes(':') ? 128 : 32);
}

/** An absolute URL or an absolute path, as Go's `url.ParseRequestURI` takes them. */
export function isUri(text: string): boolean {
  const [, host = '', path = ''] = /^[^/]*\/\/(?:[^/?]*@)?([^/?]*)([^?]*)/.exec(text) ?? [];
  const isHost = /^(\[[^\]]*\]|[^\s:\\^`{|}#]*)(:\d*)?$/.test(host);
  return /^([a-z][-+.a-z\d]*:|\/|\*$)/i.test(text) && isHost && !/\p{Cc}/u.test(text) && !/%(?![\da-f]{2})/i.test(path);
}

const FORMATS = new Map<string, Test | undefined>([
  ['date', isDate],
  ['datetime', isDateTime],
  ['duration', (text) => GO_DURATION.test(text) || WORDED_DURATION.test(text)],
  ['byte', (text) => text.length % 4 === 0 && /^[A-Za-z\d+/]+={0,2}$/.test(text)],
  ['uri', isUri],
  ['email', matching(/^(?:[^<>@]*<[^\s<>@]+@[^\s<>@]+>|\s*[^\s<>@,;]+@[^\s<>@,;]+\s*)$/)],
  ['hostname', isHostname],
  ['ipv4', (text) => isIp(text) && text.includes('.')],
  ['ipv6', (text) => isIp(text) && text.includes(':')],
  ['cidr', isCidr],
  [
    'mac',
    matching(
      /^(?:[\da-f]{2}([:-])(?:[\da-f]{2}\1){4}(?:(?:[\da-f]{2}\1){2})?[\da-f]{2}|(?:[\da-f]{4}\.){2,3}[\da-f]{4})$/i,
    ),
  ],
  ['uuid', uuid('[\\da-f]')],
  ['uuid3', uuid('3')],
  ['uuid4', uuid('4', '[89ab]')],
  ['uuid5', uuid('5', '[89ab]')],
  ['bsonobjectid', matching(/^[\da-f]{24}$/i)],
  ['hexcolor', matching(/^#?([\da-f]{3}|[\da-f]{6})$/i)],
  ['rgbcolor', matching(new RegExp(`^rgb\\(${BYTE},${BYTE},${BYTE}\\)$`))],
  ['ssn', matching(/^\d{3}[- ]\d\d[- ]\d{4}$/)],
  ['password', () => true],
  ...['isbn', 'isbn10', 'isbn13', 'creditcard'].map((name) => [name, undefined] as const),
]);

export function isKnownFormat(format: string): boolean {
  return FORMATS.has(format.replaceAll('-', ''));
}

/** Undefined for a format that the server knows and Patchlab does not. */
export function fitsFormat(format: string, text: string): boolean | undefined {
  return FORMATS.get(format.replaceAll('-', ''))?.(text);
}
