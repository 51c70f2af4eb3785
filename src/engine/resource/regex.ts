// Go's regular expressions. re2js matches in linear time, as Go does, but is slow until the JIT has warmed up. So the
// most common patterns, such as plain names, are matched without it.
import { RE2JS, RE2JSSyntaxException } from 're2js';
import { fail } from '../failure.ts';
import type { Span } from '../yaml/node.ts';

export interface Pattern {
  test(text: string): boolean;
  /** The complete list of matching texts, if the pattern is only literals, such as `api|web`. */
  readonly literals?: readonly string[];
}

const LITERAL = /^[\w\-/:@=, ]*$/;
/** Matches a simple pattern: a name in which `.` is any character, with at most one `.*`. */
const SIMPLE = /^([\w\-/:.]*?)(?:(\.\*)([\w\-/:.]*))?$/;
const PRINTABLE_ASCII = /^[ -~]*$/;

/** A pattern that must match the whole text, as the fields of a `target` do. An empty pattern matches anything. */
export function wholePattern(pattern: string, at: Span): Pattern {
  if (pattern === '') return { test: () => true };
  const choices = pattern.replace(/^\((.*)\)$/, '$1').split('|');
  if (choices.every((choice) => LITERAL.test(choice)))
    return { literals: choices, test: (text) => choices.includes(text) };
  const anchored = `^(?:${pattern})$`;
  if (!choices.every((choice) => SIMPLE.test(choice))) return compile(anchored, pattern, at);
  // A native RegExp is safe here: one `.*` cannot backtrack much, and on printable ASCII `.` means the same as in Go.
  const native = new RegExp(anchored);
  let exact: Pattern | undefined;
  return {
    test(text) {
      if (PRINTABLE_ASCII.test(text)) return native.test(text);
      exact ??= compile(anchored, pattern, at);
      return exact.test(text);
    },
  };
}

/** A pattern that may match anywhere in the text. */
export function partialPattern(pattern: string, at: Span): Pattern {
  return LITERAL.test(pattern) ? { test: (text) => text.includes(pattern) } : compile(pattern, pattern, at);
}

function compile(expression: string, pattern: string, at: Span): Pattern {
  try {
    return RE2JS.compile(expression);
  } catch (error) {
    if (!(error instanceof RE2JSSyntaxException)) throw error;
    return fail({
      kind: 'bad-regex',
      at,
      pattern,
      problem: error.getDescription(),
      part: error.getPattern() ?? expression,
    });
  }
}
