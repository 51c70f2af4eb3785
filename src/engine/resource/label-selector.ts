// Kubernetes label selectors: `app=api,tier in (web,db),!legacy`. Annotation selectors have the same syntax
// (kustomize: kyaml/yaml/internal/k8sgen/pkg/labels/selector.go).
import { fail } from '../failure.ts';
import type { Span } from '../yaml/node.ts';
import { keyProblem, valueProblem } from './label-syntax.ts';
import type { StringMap } from './metadata.ts';

export interface Requirement {
  readonly key: string;
  readonly operator: 'exists' | 'absent' | 'in' | 'notin' | '<' | '>';
  readonly values: readonly string[];
}

const TOKEN = /[=!]=|[=!(),<>]|[^=!(),<> \t\r\n]+/g;
const WORD = /^[^=!(),<>]/;
const INTEGER = /^[+-]?\d+$/;
const END = '';

const OPERATORS = new Map<string, Requirement['operator']>([
  ['=', 'in'],
  ['==', 'in'],
  ['in', 'in'],
  ['!=', 'notin'],
  ['notin', 'notin'],
  ['<', '<'],
  ['>', '>'],
]);

export function meets(labels: StringMap, { key, operator, values }: Requirement): boolean {
  const value = labels.get(key)?.text;
  if (value === undefined) return operator === 'absent' || operator === 'notin';
  if (operator === 'exists' || operator === 'absent') return operator === 'exists';
  if (operator === 'in' || operator === 'notin') return values.includes(value) === (operator === 'in');
  if (!INTEGER.test(value)) return false;
  const bound = BigInt(values[0] as string);
  return operator === '<' ? BigInt(value) < bound : BigInt(value) > bound;
}

export function parseLabelSelector(selector: string, at: Span): Requirement[] {
  const tokens = selector.match(TOKEN) ?? [];
  let position = 0;
  const peek = (): string => tokens[position] ?? END;
  const next = (): string => tokens[position++] ?? END;
  const stop = (token: string, problem: string): never =>
    fail({ kind: 'bad-label-selector', at, selector, token, problem });
  const refuse = (token: string, problem: string): never => stop(token, `unable to parse requirement: ${problem}`);
  const expected = (token: string, what: string): string => `found '${token}', expected: ${what}`;
  const startsRequirement = (): boolean => WORD.test(peek()) || peek() === '!';
  const endsRequirement = (): boolean => peek() === END || peek() === ',';
  const word = (): string => (WORD.test(peek()) ? next() : refuse(peek(), expected(peek(), 'identifier')));

  function valueSet(): string[] {
    if (peek() !== '(') refuse(peek(), `found '${peek()}' expected: '('`);
    next();
    if (!WORD.test(peek()) && peek() !== ',' && peek() !== ')')
      refuse(peek(), expected(peek(), "',', ')' or identifier"));
    const values: string[] = [];
    do {
      if (!WORD.test(peek()) && peek() !== ',' && peek() !== ')')
        refuse(peek(), expected(peek(), "',', or identifier"));
      values.push(WORD.test(peek()) ? next() : '');
      if (peek() !== ',' && peek() !== ')') refuse(peek(), expected(peek(), "',' or ')'"));
    } while (next() === ',');
    return values.sort();
  }

  function requirement(): Requirement {
    const negated = peek() === '!';
    if (negated) next();
    const key = word();
    const badKey = keyProblem(key);
    if (badKey) refuse(key, badKey);
    if (negated || endsRequirement()) return { key, operator: negated ? 'absent' : 'exists', values: [] };
    const symbol = next();
    const operator = OPERATORS.get(symbol) ?? refuse(symbol, expected(symbol, "'=', '!=', '==', 'in', notin'"));
    const values = WORD.test(symbol) ? valueSet() : [endsRequirement() ? '' : word()];
    for (const value of values) {
      const numeric = operator === '<' || operator === '>';
      if (numeric && !INTEGER.test(value)) refuse(value, "for 'Gt', 'Lt' operators, the value must be an integer");
      const badValue = valueProblem(key, value);
      if (badValue) refuse(value, badValue);
    }
    return { key, operator, values };
  }

  if (peek() === END) return [];
  if (!startsRequirement()) stop(peek(), expected(peek(), "!, identifier, or 'end of string'"));
  const requirements = [requirement()];
  while (peek() === ',') {
    next();
    if (!startsRequirement()) stop(peek(), expected(peek(), "identifier after ','"));
    requirements.push(requirement());
  }
  return peek() === END ? requirements : stop(peek(), expected(peek(), "',' or 'end of string'"));
}
