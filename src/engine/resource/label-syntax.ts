// Validates label keys and values, with the error texts of the copy of Kubernetes' rules that kustomize holds
// (kustomize: kyaml/yaml/internal/k8sgen/pkg/util/validation/validation.go).
import { goQuote } from '../go-format.ts';

const NAME = '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]';
const DNS_LABEL = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';
const SUBDOMAIN = `${DNS_LABEL}(\\.${DNS_LABEL})*`;
const ENDS = 'and must start and end with an alphanumeric character';
const CHARACTERS = `consist of alphanumeric characters, '-', '_' or '.', ${ENDS}`;

interface Rule {
  readonly longest: number;
  readonly pattern: RegExp;
  readonly text: string;
}

function rule(longest: number, pattern: string, text: string, examples: string[]): Rule {
  const samples = examples.map((example) => `'${example}', `).join(' or ');
  return {
    longest,
    pattern: new RegExp(`^${pattern}$`),
    text: `${text} (e.g. ${samples}regex used for validation is '${pattern}')`,
  };
}

const NAME_RULE = rule(63, NAME, `must ${CHARACTERS}`, ['MyName', 'my.name', '123-abc']);
const VALUE_RULE = rule(63, `(${NAME})?`, `a valid label must be an empty string or ${CHARACTERS}`, [
  'MyValue',
  'my_value',
  '12345',
]);
const PREFIX_RULE = rule(
  253,
  SUBDOMAIN,
  `a DNS-1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', ${ENDS}`,
  ['example.com'],
);

function violations(text: string, { longest, pattern, text: description }: Rule): string[] {
  return [
    ...(text.length > longest ? [`must be no more than ${longest} characters`] : []),
    ...(pattern.test(text) ? [] : [description]),
  ];
}

function keyViolations(key: string): string[] {
  const parts = key.split('/');
  if (parts.length > 2) {
    return [
      `a qualified name ${NAME_RULE.text} with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')`,
    ];
  }
  const [name = '', prefix] = parts.reverse();
  const ofPrefix = prefix === undefined ? [] : prefix ? violations(prefix, PREFIX_RULE) : ['must be non-empty'];
  const ofName = [...(name ? [] : ['must be non-empty']), ...violations(name, NAME_RULE)];
  return [...ofPrefix.map((text) => `prefix part ${text}`), ...ofName.map((text) => `name part ${text}`)];
}

export function keyProblem(key: string): string | undefined {
  const found = keyViolations(key);
  return found.length > 0 ? `invalid label key ${goQuote(key)}: ${found.join('; ')}` : undefined;
}

export function valueProblem(key: string, value: string): string | undefined {
  const found = violations(value, VALUE_RULE);
  return found.length > 0
    ? `invalid label value: ${goQuote(value)}: at key: ${goQuote(key)}: ${found.join('; ')}`
    : undefined;
}
