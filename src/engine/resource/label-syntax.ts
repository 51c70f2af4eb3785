// Validates label keys and values, with the error texts of the copy of Kubernetes' rules that kustomize holds
// (kustomize: kyaml/yaml/internal/k8sgen/pkg/util/validation/validation.go).
import { goQuote } from '../go-format.ts';

/** Gives what is wrong with a text, in Kubernetes' words. */
export type Syntax = (text: string) => readonly string[];

const NAME = '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]';
export const DNS_LABEL = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';
export const SUBDOMAIN = `${DNS_LABEL}(\\.${DNS_LABEL})*`;
export const ENDS = 'and must start and end with an alphanumeric character';
export const NAME_CHARACTERS = "consist of alphanumeric characters, '-', '_' or '.'";
export const LOWER_CASE = 'must consist of lower case alphanumeric characters';

export function matching(pattern: string, description: string, ...examples: string[]): Syntax {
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

/** kustomize's copy is older than the API server's, and has another `title` for a subdomain. */
export function subdomainCalled(title: string): Syntax {
  return allOf(atMost(253), matching(SUBDOMAIN, `${title} ${LOWER_CASE}, '-' or '.', ${ENDS}`, 'example.com'));
}

const namePart = matching(NAME, `must ${NAME_CHARACTERS}, ${ENDS}`, 'MyName', 'my.name', '123-abc');

/** A label's key, and other names with an optional prefix. */
export function nameWithPrefix(subdomain: Syntax): Syntax {
  return (text) => {
    const parts = text.split('/');
    if (parts.length > 2) {
      return [
        `a qualified name ${namePart('')} with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')`,
      ];
    }
    const [name = '', prefix] = parts.reverse();
    const ofPrefix = prefix === undefined ? [] : prefix ? subdomain(prefix) : ['must be non-empty'];
    const ofName = [...(name ? [] : ['must be non-empty']), ...allOf(atMost(63), namePart)(name)];
    return [...ofPrefix.map((problem) => `prefix part ${problem}`), ...ofName.map((problem) => `name part ${problem}`)];
  };
}

const labelKey = nameWithPrefix(subdomainCalled('a DNS-1123 subdomain'));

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

export function keyProblem(key: string): string | undefined {
  const found = labelKey(key);
  return found.length > 0 ? `invalid label key ${goQuote(key)}: ${found.join('; ')}` : undefined;
}

export function valueProblem(key: string, value: string): string | undefined {
  const found = labelValue(value);
  return found.length > 0
    ? `invalid label value: ${goQuote(value)}: at key: ${goQuote(key)}: ${found.join('; ')}`
    : undefined;
}
