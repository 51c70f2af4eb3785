// The two kinds of glob that Argo CD uses. One that cannot be read matches nothing.
import { attempt, Stop } from '../../failure.ts';
import { type Pattern, wholePattern } from '../../resource/regex.ts';
import { NOWHERE } from '../../yaml/node.ts';

const PARTS = /\\.|\[[^\]]*\]?|\*+|./gsu;
const NOTHING: Pattern = { test: () => false };

/** gobwas/glob without separators, for `include` and `exclude`: `*` crosses slashes, and `{a,b}` is a choice.
 * `folderName` is what a lone `*` before a slash matches, for trying out what the user may have expected. */
export function fileGlob(glob: string, folderName = '.*'): Pattern {
  let depth = 0;
  const expression = glob.replace(PARTS, (part, offset: number) => {
    if (part[0] === '*') return part === '*' && glob[offset + 1] === '/' ? folderName : '.*';
    if (part === '?') return '.';
    // A set is one range, or else a list in which a dash is an ordinary character.
    if (part[0] === '[')
      return /^\[!?.-/.test(part) ? range(part) : part.replace(/-|(?<=^\[)\^/g, '\\$&').replace(/^\[!/, '[^');
    if (part === '{') depth++;
    if (depth === 0 || !'{,}'.includes(part)) return literal(part);
    if (part === '}') depth--;
    return part === '{' ? '(?:' : part === ',' ? '|' : ')';
  });
  return compiled(expression + ')'.repeat(depth));
}

function range(set: string): string {
  return /^\[!?.-.\]$/.test(set) ? set.replace(/^\[!/, '[^') : '[^\\s\\S]';
}

/** Go's `path.Match`, for a git generator's folders and for components: no wildcard crosses a slash. */
export function pathGlob(glob: string): Pattern {
  return compiled(
    glob.replace(PARTS, (part) =>
      part[0] === '*' ? '[^/]*' : part === '?' ? '[^/]' : part[0] === '[' ? part : literal(part),
    ),
  );
}

function literal(part: string): string {
  return part.replace(/^\\(?=.)/s, '').replace(/[\\^$*+?.()[\]{}|]/, '\\$&');
}

function compiled(expression: string): Pattern {
  const pattern = attempt(() => wholePattern(expression, NOWHERE));
  return pattern instanceof Stop || expression === '' ? NOTHING : pattern;
}
