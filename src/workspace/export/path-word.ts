import { shellQuote } from '../../engine/exports/support.ts';

/** Quotes a path for the shell. It gets `./` if it could be read as an option, a variable, `~` or a URL. */
export function pathWord(path: string): string {
  return shellQuote(/^[-$~]|^[^/]*[:@]|^[^/]*\w\.\w[^/]*\//.test(path) ? `./${path}` : path);
}
