// The forms of names and other texts (apimachinery: pkg/util/validation/validation.go).
import type { Field, Syntax } from './field.ts';

const DNS_LABEL = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';
const SUBDOMAIN = `${DNS_LABEL}(\\.${DNS_LABEL})*`;
const NAME = '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]';
const ENDS = 'and must start and end with an alphanumeric character';
const NAME_CHARACTERS = "consist of alphanumeric characters, '-', '_' or '.'";
const LOWER_CASE = 'must consist of lower case alphanumeric characters';

function matching(pattern: string, description: string, ...examples: string[]): Syntax {
  const regex = new RegExp(`^${pattern}$`);
  const samples = examples.map((example) => `'${example}', `).join(' or ');
  const problem = `${description} (e.g. ${samples}regex used for validation is '${pattern}')`;
  return (text) => (regex.test(text) ? [] : [problem]);
}

export function atMost(length: number): Syntax {
  return (text) => (text.length > length ? [`must be no more than ${length} characters`] : []);
}

export function allOf(...syntaxes: Syntax[]): Syntax {
  return (text) => syntaxes.flatMap((syntax) => syntax(text));
}

/** For a problem that a pattern finds. */
export function without(pattern: RegExp, problem: string): Syntax {
  return (text) => (pattern.test(text) ? [problem] : []);
}

const subdomain = matching(
  SUBDOMAIN,
  `a lowercase RFC 1123 subdomain ${LOWER_CASE}, '-' or '.', ${ENDS}`,
  'example.com',
);
const label = matching(DNS_LABEL, `a lowercase RFC 1123 label ${LOWER_CASE} or '-', ${ENDS}`, 'my-name', '123-abc');
const namePart = matching(NAME, `must ${NAME_CHARACTERS}, ${ENDS}`, 'MyName', 'my.name', '123-abc');

export const dnsSubdomain = allOf(atMost(253), subdomain);

export const dnsLabel = allOf(atMost(63), (text) =>
  text.includes('.') && subdomain(text).length === 0 ? ['must not contain dots'] : label(text),
);

export const dns1035Label = allOf(
  atMost(63),
  matching(
    '[a-z]([-a-z0-9]*[a-z0-9])?',
    `a DNS-1035 label ${LOWER_CASE} or '-', start with an alphabetic character, and end with an alphanumeric character`,
    'my-name',
    'abc-123',
  ),
);

export const wildcardSubdomain = allOf(
  atMost(253),
  matching(
    `\\*\\.${SUBDOMAIN}`,
    `a wildcard DNS-1123 subdomain must start with '*.', followed by a valid DNS subdomain, which ${LOWER_CASE}, '-' or '.' and end with an alphanumeric character`,
    '*.example.com',
  ),
);

/** A label's key, and other names with an optional prefix. */
export const qualifiedName: Syntax = (text) => {
  const parts = text.split('/');
  if (parts.length > 2) {
    return [
      `a qualified name ${namePart('')} with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')`,
    ];
  }
  const [name = '', prefix] = parts.reverse();
  const ofPrefix = prefix === undefined ? [] : prefix ? dnsSubdomain(prefix) : ['must be non-empty'];
  const ofName = allOf(without(/^$/, 'must be non-empty'), atMost(63), namePart)(name);
  return [...ofPrefix.map((problem) => `prefix part ${problem}`), ...ofName.map((problem) => `name part ${problem}`)];
};

export const labelValue = allOf(
  atMost(63),
  matching(
    `(${NAME})?`,
    `a valid label must be an empty string or ${NAME_CHARACTERS}, ${ENDS}`,
    'MyValue',
    'my_value',
    '12345',
  ),
);

export const configKey = allOf(
  atMost(253),
  matching('[-._a-zA-Z0-9]+', `a valid config key must ${NAME_CHARACTERS}`, 'key.name', 'KEY_NAME', 'key-name'),
  without(/^\.$/, "must not be '.'"),
  without(/^\.\.$/, "must not be '..'"),
  without(/^\.\../, "must not start with '..'"),
);

export const envName = without(
  /[^ -<>-~]/,
  "a valid environment variable name must consist only of printable ASCII characters other than '='",
);

export const percent = matching(
  '[0-9]+%',
  "a valid percent string must be a numeric string followed by an ending '%'",
  '1%',
  '93%',
);

export const headerName = matching(
  '[-A-Za-z0-9]+',
  "a valid HTTP header must consist of alphanumeric characters or '-'",
  'X-Header-Name',
);

export const portName = allOf(
  atMost(15),
  without(/[^-a-z0-9]|^$/, 'must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)'),
  without(/^[^a-z]*$/, 'must contain at least one letter (a-z)'),
  without(/--/, 'must not contain consecutive hyphens'),
  without(/^-|-$/, 'must not begin or end with a hyphen'),
);

/** Any name that fits in a URL, as RBAC allows. */
export const pathSegment = allOf(
  without(/^\.$/, "may not be '.'"),
  without(/^\.\.$/, "may not be '..'"),
  without(/\//, "may not contain '/'"),
  without(/%/, "may not contain '%'"),
);

export const relativePath = allOf(
  without(/^\//, 'must be a relative path'),
  without(/(^|\/)\.\.(\/|$)/, "must not contain '..'"),
);

export function isIp(text: string): boolean {
  if (text.includes(':')) return /^[\da-f:.]+$/i.test(text) && URL.canParse(`http://[${text}]`);
  return /^\d+(\.\d+){3}$/.test(text) && text.split('.').every((part) => Number(part) < 256);
}

export const ipAddress: Syntax = (text) =>
  isIp(text) ? [] : ['must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)'];

export const cidr: Syntax = (text) => {
  const [, address = '', bits] = /^(.*)\/(\d+)$/.exec(text) ?? [];
  const isValid = isIp(address) && Number(bits) <= (address.includes(':') ? 128 : 32);
  return isValid ? [] : ['must be a valid CIDR value, (e.g. 10.9.8.0/24 or 2001:db8::/64)'];
};

export const PROTOCOLS = ['SCTP', 'TCP', 'UDP'];

/** A number, or the name of a container's port. */
export function checkPort(port: Field<number | string | undefined>): void {
  if (typeof port.value === 'string') port.mustMatch(portName);
  else port.showing(port.value ?? 0).mustBeBetween(1, 65_535);
}

/** A count that may be a percentage. `isShare` also bounds it at 100%. */
export function checkIntOrPercent(field: Field<number | string | undefined>, isShare: boolean): void {
  if (typeof field.value !== 'string') field.mustBeAtLeast(0);
  else if (percent(field.value).length > 0) field.mustMatch(percent);
  else if (isShare && Number.parseInt(field.value, 10) > 100) field.invalid('must not be greater than 100%');
}
