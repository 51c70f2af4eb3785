import { describeLimit, LIMITS } from '../engine/exports/files.ts';

/** Input that cannot be opened. The message is written for the user. */
export class Refusal extends Error {
  override name = 'Refusal';
}

export interface Refused {
  readonly refused: string;
}

/** A Refusal as plain data, which can cross from a worker. */
export async function orRefused<T>(run: () => T | Promise<T>): Promise<T | Refused> {
  try {
    return await run();
  } catch (error) {
    if (error instanceof Refusal) return { refused: error.message };
    throw error;
  }
}

/** Returns a function that counts each file in, and refuses the one that passes a limit. */
export function sizeGuard(what: string): (path: string, bytes: number) => void {
  let total = 0;
  return (path, bytes) => {
    total += bytes;
    if (bytes > LIMITS.fileBytes) throw new Refusal(`${path} is over the limit of ${describeLimit('fileBytes')}.`);
    if (total > LIMITS.totalBytes) throw new Refusal(`${what} is over the limit of ${describeLimit('totalBytes')}.`);
  };
}
