import type { Style } from '../node.ts';
import { looksTyped } from '../resolve.ts';

/** go-yaml's printer also counts tabs, and characters past U+FFFF such as emoji, as unprintable. */
const NEEDS_ESCAPES = /[^\n\x20-\x7e\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]| [\n\u2028\u2029]/;
const NOT_PLAIN = /^(?:[ #,[\]{}&*!|>'"%@`]|[-?](?: |$)|---|\.\.\.)|:(?: |$)| #| $|[\n\u2028\u2029]/;
const SPACE_AFTER_BREAK = /[\n\u2028\u2029] /;

/** The style in which go-yaml prints a string (go-yaml: encode.go, emitterc.go). */
export function styleFor(text: string): Exclude<Style, 'folded'> {
  if (NEEDS_ESCAPES.test(text) || looksTyped(text)) return 'double';
  if (!NOT_PLAIN.test(text)) return 'plain';
  if (text.includes('\n')) return text.endsWith(' ') ? 'double' : 'literal';
  return SPACE_AFTER_BREAK.test(text) ? 'double' : 'single';
}
