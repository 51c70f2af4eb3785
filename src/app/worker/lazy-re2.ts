// Takes the place of `re2js` in the worker (see vite.config.ts). That is a quarter of the code that a build can need,
// and few targets use more of a regular expression than the engine handles without it.
import type * as Re2 from 're2js';

/** The engine is synchronous, so a run that needs the library is aborted, and repeated once the library has loaded. */
export class Re2Needed extends Error {}

export let RE2JS: Pick<typeof Re2.RE2JS, 'compile'> = {
  compile() {
    throw new Re2Needed();
  },
};

export let RE2JSSyntaxException: unknown = class {};

export async function loadRe2(): Promise<void> {
  ({ RE2JS, RE2JSSyntaxException } = await import('re2js'));
}
