// A secret that is repeated somewhere else, such as in a URL or a comment, is masked there too.
import { addTo } from '../../engine/exports/support.ts';

/** Secrets are indexed by this many first characters, so a text is read once however many there are. */
const PREFIX = 3;
/** Letters beyond this many are no everyday word, and count between hyphens and dots too. */
const LONGEST_WORD = 12;

/** Gives a function that replaces each of `secrets` in a text, the longest first. */
export function repeatReplacer(
  secrets: Iterable<string>,
  replace: (secret: string) => string,
): (text: string) => string {
  const byPrefix = new Map<string, string[]>();
  for (const secret of [...secrets].sort((a, b) => b.length - a.length))
    addTo(byPrefix, secret.slice(0, PREFIX), secret);
  return (text) => {
    let replaced = '';
    let copied = 0;
    for (let start = 0; start < text.length && byPrefix.size > 0; start++) {
      const secret = byPrefix.get(text.slice(start, start + PREFIX))?.find((one) => standsAt(text, start, one));
      if (secret === undefined) continue;
      replaced += text.slice(copied, start) + replace(secret);
      copied = start + secret.length;
      start = copied - 1;
    }
    return replaced + text.slice(copied);
  };
}

/**
 * A word or a number counts only as a whole value: `example` is not repeated in `example.com`, nor `password` in
 * `password=a`. Anything else counts inside a word too, as in `-pS3cret`.
 */
function standsAt(text: string, start: number, secret: string): boolean {
  if (!text.startsWith(secret, start)) return false;
  if (secret.length >= 6 && !/^(?:[A-Za-z_. -]+|[\d.]+)$/.test(secret)) return true;
  const [before, after] = [
    text.slice(Math.max(0, start - 2), start),
    text.slice(start + secret.length, start + secret.length + 2),
  ];
  if (secret.length >= LONGEST_WORD) return !/[A-Za-z\d]$/.test(before) && !/^[A-Za-z\d]/.test(after);
  return !/[A-Za-z\d][_.-]?$/.test(before) && !/^(?:[_.-]?[A-Za-z\d]|=|:\s)/.test(after);
}
