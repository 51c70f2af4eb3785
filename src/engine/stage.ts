import type { Files } from './api.ts';
import type { Run, Runner } from './trace/trace.ts';

/** Every input names its tool and holds its texts as files, so a fix applies to all of them in the same way. */
export interface InputFor<Name extends string> {
  readonly tool: Name;
  readonly files: Files;
  /** Turns off Patchlab's `createParent` extension to JSON patch, which the real tools do not have. */
  readonly stock?: boolean;
}

/** What a field of a caller's input must be: a description for the error message, and a test. */
export type Expectation = readonly [wanted: string, test: (value: unknown) => boolean];

/**
 * One tool that the engine reproduces. `Given` is its input as library callers write it; `Input` is the internal form.
 */
export interface Stage<Given, Input extends InputFor<string>> {
  readonly expects: { readonly [Field in keyof Given]?: Expectation };
  /** Copies the caller's input. Diagnostics are computed later, and by then the caller may have changed its objects. */
  inputOf(given: Given): Input;
  /** Returns a function that runs the tool. It has its own caches, which never affect its results. */
  createRunner(): (input: Input) => Run;
}

/** Runs inputs on a table of stages. Each is looked up on first use, so lazily loaded stages can be added later. */
export function runnerOver(stages: Readonly<Record<string, { createRunner(): (input: never) => Run }>>): Runner {
  const runners: Record<string, Runner> = {};
  return (input) => {
    const name = input.tool === 'kubectl' && input.server ? 'cluster' : input.tool;
    runners[name] ??= stages[name]?.createRunner() as Runner;
    return (runners[name] as Runner)(input);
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

/** `instanceof` would reject a Uint8Array from another realm, such as an iframe. */
function isBytes(value: unknown): boolean {
  return Object.prototype.toString.call(value) === '[object Uint8Array]';
}
