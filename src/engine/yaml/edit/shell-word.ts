// Edits to a word of a script, such as the patch after `-p`, or to a here-document.
import { shellQuote } from '../../shell-quote.ts';
import type { Scalar } from '../node.ts';
import { applySplices, type Edit, type Splice } from './edit.ts';

/** The edits of one word, as one splice of the script. Undefined where the shell could read the result otherwise. */
export function spliceWord(edits: readonly Edit[]): Splice | undefined {
  const word = edits[0]?.at as Scalar;
  const wanted = textAfter(word, edits);
  if (wanted === undefined || !word.source) return undefined;
  const { source, start, end } = word;
  const written = source.text.slice(start, end);
  const isAsWritten = written === word.text;
  if (word.style === 'literal') {
    // The shell expands these in a here-document, unless its delimiter is quoted.
    const expansions = (text: string): number => text.match(/[$`\\]/g)?.length ?? 0;
    const isQuoted = /<<-?[ \t]*['"\\].*\r?\n$/.test(source.text.slice(0, start).slice(-200));
    if (!isQuoted && (!isAsWritten || expansions(wanted) > expansions(written)))
      return { start, end, text: wanted.replace(/[$`\\]/g, '\\$&') };
    return { start, end, text: wanted };
  }
  const quoted = shellQuote(wanted);
  // Text that is only a part of a word may stand between quotes already.
  const isWhole = /^\$?(['"]).*\1$/s.test(written) || /(?:^|\s)[^\s'"]*$/.test(source.text.slice(0, start).slice(-200));
  return isWhole || (isAsWritten && quoted === wanted) ? { start, end, text: quoted } : undefined;
}

function textAfter(word: Scalar, edits: readonly Edit[]): string | undefined {
  const [first] = edits;
  if (first?.kind === 'replace') return typeof first.value === 'object' ? undefined : String(first.value);
  const splices = edits.flatMap((edit) => (edit.kind === 'text' ? edit.splice : []));
  return splices.length === edits.length ? applySplices(word.text, splices) : undefined;
}
