// Finds the `${…}` expressions in a text. The grammar is that of fluxcd/pkg: envsubst/parse.
import { LIMITS } from '../../limits.ts';

export interface Expression {
  readonly name: string;
  /** Such as `:=` or `##`. It is `length` for `${#NAME}`, and empty for `${NAME}`. */
  readonly operator: string;
  readonly args: readonly Part[];
  readonly start: number;
  readonly end: number;
}

export type Part = string | Expression;

export class ExpressionError extends Error {
  /** Where the outermost expression starts. */
  readonly start: number;

  constructor(message: string, start: number) {
    super(message);
    this.start = start;
  }
}

const NAME = /[\p{L}\p{Nd}_]+/uy;
const OPERATOR = /:[-=?+]?|=|[,^]{1,2}|\/[/#%]?|##?|%%?/y;
const UNTIL_BRACE = /(?:(?!\$\{)[^}])+/y;
const UNTIL_COLON = /(?:(?!\$\{)[^:}])+/y;
const SEARCHED = /(?:\$\$|\\[/\\]|(?!\$\{)[^/])+/y;
const REPLACEMENT = /(?:\$\$|\\[/\\]|(?!\$\{)[^}])+/y;
const BAD = 'bad substitution';

export const DEFAULTING = /^(?::[-=?+]|=)$/;

/** Throws an ExpressionError. `$$` stands for `$`, and `$NAME` is plain text. */
export function parseExpressions(text: string): Part[] {
  let position = 0;
  let outermost = 0;

  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = position;
    const found = pattern.exec(text)?.[0];
    position += found?.length ?? 0;
    return found;
  };
  const refuse = (message: string): never => {
    throw new ExpressionError(message, outermost);
  };

  function argument(pattern: RegExp, depth: number): Part {
    if (text.startsWith('${', position)) return expression(depth + 1);
    const found = take(pattern) ?? refuse('unable to parse substitution within function');
    return pattern === SEARCHED || pattern === REPLACEMENT ? found.replace(/\$(\$)|\\([/\\])/g, '$1$2') : found;
  }

  function argumentsOf(operator: string, depth: number): Part[] {
    const args: Part[] = [];
    if (DEFAULTING.test(operator)) {
      while (text[position] !== '}') args.push(argument(UNTIL_BRACE, depth));
    } else if (operator === ':') {
      args.push(argument(UNTIL_COLON, depth));
      if (take(/:+/y)) args.push(argument(UNTIL_BRACE, depth));
    } else if (operator.startsWith('/')) {
      args.push(argument(SEARCHED, depth));
      if (!take(/\/+/y)) refuse(BAD);
      if (text[position] !== '}') args.push(argument(REPLACEMENT, depth));
    } else if (/^[#%]/.test(operator)) args.push(argument(UNTIL_BRACE, depth));
    return args;
  }

  function expression(depth: number): Expression {
    if (depth > LIMITS.depth) refuse(BAD);
    const start = position;
    position += 2;
    const isLength = take(/#/y) !== undefined;
    const name = take(NAME) ?? refuse(isLength ? BAD : 'unable to parse variable name');
    const operator = isLength ? 'length' : (take(OPERATOR) ?? '');
    const args = argumentsOf(operator, depth);
    if (!take(/\}/y)) refuse(operator ? BAD : 'missing closing brace');
    return { name, operator, args, start, end: position };
  }

  const parts: Part[] = [];
  while (position < text.length) {
    outermost = position;
    if (text.startsWith('${', position)) parts.push(expression(0));
    else parts.push(take(/\$\$?/y) ? '$' : (take(/[^$]+/y) as string));
  }
  return parts;
}

/** With the nested ones. None if the text does not parse. */
export function expressionsIn(text: string): Expression[] {
  const flat = (parts: readonly Part[]): Expression[] =>
    parts.flatMap((part) => (typeof part === 'string' ? [] : [part, ...flat(part.args)]));
  try {
    return text.includes('${') ? flat(parseExpressions(text)) : [];
  } catch (error) {
    if (error instanceof ExpressionError) return [];
    throw error;
  }
}
