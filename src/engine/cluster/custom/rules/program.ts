// One CEL expression, run by the library. Where the library departs from Kubernetes and does not let a function be
// replaced, the expression is rewritten to call one of ours.
import { type ASTNode, Environment, EvaluationError, Optional, serialize } from '@marcbachmann/cel-js';
import { Stop } from '../../../failure.ts';
import { patternOf } from '../patterns.ts';
import { addKubernetesFunctions } from './functions.ts';
import { celEqual, contains } from './values.ts';

export interface Variables {
  readonly self: unknown;
  readonly oldSelf: unknown;
}

/** `error` is one that the server gives too. `value` is undefined where the library could not evaluate the expression. */
export type Outcome = { readonly value: unknown } | { readonly error: string };

/** How many more items the loops of one object's rules may visit. */
export class Budget {
  #left = 1_000_000;

  get isSpent(): boolean {
    return this.#left < 0;
  }

  spend<Items extends object>(items: Items): Items {
    const all: unknown[] = items instanceof Map ? [...items.keys()] : Object.values(items);
    for (const item of all) this.#left -= Array.isArray(item) ? 1 + item.length : 1;
    if (this.isSpent) throw new RangeError('The rules take too many steps');
    return items;
  }
}

export interface Program {
  readonly usesOldSelf: boolean;
  run(variables: () => Variables, budget: Budget): Outcome;
}

const LOOPS = ['all', 'exists', 'exists_one', 'map', 'filter'];

const environment = new Environment({ enableOptionalTypes: true, homogeneousAggregateLiterals: false })
  .registerVariable('self', 'dyn')
  .registerType('Budget', Budget)
  .registerVariable('_budget', 'Budget')
  .registerFunction('_equal(dyn, dyn): bool', celEqual)
  .registerFunction('_in(dyn, dyn): bool', (item: string, all: object) =>
    Array.isArray(all) ? contains(all, item) : hasKey(all, item),
  )
  .registerFunction('_matches(string, string): bool', (text: string, pattern: string) => {
    const compiled = patternOf(pattern);
    if (compiled instanceof Stop) throw compiled;
    return compiled.test(text);
  })
  .registerFunction('Budget.spend(dyn): dyn', (budget: Budget, items: object) => budget.spend(items));
addKubernetesFunctions(environment);
const WITH_OLD_SELF = environment.clone().registerVariable('oldSelf', 'dyn');
const WITH_OPTIONAL_OLD_SELF = environment.clone().registerVariable('oldSelf', 'optional<dyn>');

function hasKey(map: unknown, key: string): boolean {
  if (map instanceof Optional) return map.hasValue() && hasKey(map.value(), key);
  return map instanceof Map ? map.has(key) : Object.hasOwn(map as object, key);
}

export function compile(source: string, isOldSelfOptional = false): Program {
  const declared = isOldSelfOptional ? WITH_OPTIONAL_OLD_SELF : WITH_OLD_SELF;
  const usesOldSelf = /\boldSelf\b/.test(source.replace(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g, ''));
  let evaluate: ((context: object) => unknown) | undefined;
  return {
    usesOldSelf,
    run(variables, budget) {
      try {
        evaluate ??= declared.parse(serialize(rewritten(environment.parse(source).ast)));
        return { value: evaluate({ ...variables(), _budget: budget }) };
      } catch (error) {
        const text = error instanceof EvaluationError && !budget.isSpent ? serverText(error) : undefined;
        return text ? { error: text } : { value: undefined };
      }
    },
  };
}

function serverText({ code, summary }: EvaluationError): string | undefined {
  if (code === 'no_such_key') return summary.replace('No', 'no');
  if (code === 'index_out_of_bounds') return `index out of bounds: ${/-?\d+/.exec(summary)}`;
  return { division_by_zero: 'division by zero', modulo_by_zero: 'modulus by zero' }[code];
}

const node = (op: string, args: unknown): ASTNode => ({ op, args }) as ASTNode;
const call = (name: string, ...args: ASTNode[]): ASTNode => node('call', [name, args]);

/**
 * The library matches with JavaScript's regular expressions, knows no unordered lists, takes only a chain of names in
 * `has()`, and lets loops run without limit.
 */
function rewritten(original: ASTNode): ASTNode {
  // A literal keeps its text, since `serialize` rounds numbers.
  if (original.op === 'value') return node('id', original.input.slice(original.start, original.end));
  const inner = (part: unknown): unknown =>
    Array.isArray(part) ? part.map(inner) : typeof part === 'string' ? part : rewritten(part as ASTNode);
  const ast = node(original.op, inner(original.args));
  // Where both sides fail, the library gives the error of the right one and the server that of the left.
  if (ast.op === '&&' || ast.op === '||') ast.args.reverse();
  if (ast.op === '==') return call('_equal', ...ast.args);
  if (ast.op === '!=') return node('!_', call('_equal', ...ast.args));
  if (ast.op === 'in') return call('_in', ...ast.args);
  if (ast.op === 'call') {
    const [name, [field]] = ast.args;
    if (name === 'has' && field?.op === '.') return call('_in', node('value', field.args[1]), field.args[0]);
    if (name === 'matches') return call('_matches', ...ast.args[1]);
  }
  if (ast.op === 'rcall') {
    const [name, receiver, args] = ast.args;
    if (name === 'matches') return call('_matches', receiver, ...args);
    if (LOOPS.includes(name))
      return node('rcall', [name, node('rcall', ['spend', node('id', '_budget'), [receiver]]), args]);
  }
  // `serialize` would drop the brackets of `a - (b - c)`.
  return /^(\w+|\.\??|\[\??\])$/.test(ast.op) ? ast : node('id', `(${serialize(ast)})`);
}
