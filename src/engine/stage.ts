import type { Files } from './api.ts';
import type { Run, Runner } from './trace/trace.ts';

/** Every input names its tool and holds its texts as files, so a fix applies to all of them in the same way. */
export interface InputFor<Name extends string> {
  readonly tool: Name;
  readonly files: Files;
  /** Turns `createParent` off, as in the real tool. */
  readonly stock?: boolean;
}

/** What a field of a caller's input must be, in words and as a test. */
export type Expectation = readonly [wanted: string, test: (value: unknown) => boolean];

/** One real tool. `Given` is its input as the library's callers write it, and `Input` as the engine runs it. */
export interface Stage<Given, Input extends InputFor<string>> {
  readonly expects: { readonly [Field in keyof Given]?: Expectation };
  /** Makes a copy: explanations are worked out later, by when the caller may have edited its own objects. */
  inputOf(given: Given): Input;
  /** The function owns its caches, and gives the same answers whatever it has run before. */
  createRunner(): (input: Input) => Run;
}

/** Looks a stage up when its first input comes, so the table may gain stages as they load. */
export function runnerOver(stages: Readonly<Record<string, { createRunner(): (input: never) => Run }>>): Runner {
  const runners: Record<string, Runner> = {};
  return (input) => {
    runners[input.tool] ??= stages[input.tool]?.createRunner() as Runner;
    return (runners[input.tool] as Runner)(input);
  };
}

export const TEXT: Expectation = ['a string', (value) => typeof value === 'string'];

export const FILES = recordOf('strings and Uint8Arrays', (content) => typeof content === 'string' || isBytes(content));

export function oneOf(...choices: unknown[]): Expectation {
  return [`one of ${choices.join(', ')}`, (value) => choices.includes(value)];
}

export function optional([wanted, test]: Expectation): Expectation {
  return [wanted, (value) => value === undefined || test(value)];
}

export function recordOf(wanted: string, test: Expectation[1]): Expectation {
  return [`an object of ${wanted}`, (value) => isRecord(value) && Object.values(value).every(test)];
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}

/** Not `instanceof`, which refuses the arrays of another realm, such as a frame's. */
function isBytes(value: unknown): boolean {
  return Object.prototype.toString.call(value) === '[object Uint8Array]';
}
