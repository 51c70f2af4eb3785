// Guesses at the JSON that a text was meant to be.

import { attempt, Stop } from '../../../../failure.ts';
import { code } from '../../../../words.ts';
import { replaceSpan } from '../../../../yaml/edit/index.ts';
import type { Node, Source } from '../../../../yaml/node.ts';
import { toPlain } from '../../../../yaml/plain.ts';
import { readJson, readYamlAsJson } from '../../../../yaml/read-json.ts';
import { candidate } from '../../../candidate.ts';
import type { Candidate } from '../../../finding.ts';

const STRING_OR_BRACKET = /"(?:[^"\\]|\\.)*"|[[\]{}]/g;

/** The first guess that parses. */
export function jsonRepairs(source: Source, offset: number): Candidate[] {
  const { text } = source;
  const before = text.slice(0, offset).trimEnd();
  const after = text.slice(before.length);
  const asYaml = attempt(() => readYamlAsJson(source));
  const guesses: [title: string, text: string | false][] = [
    ['Remove the comma after the last entry', text.replace(/("(?:[^"\\]|\\.)*")|,(?=\s*[\]}])/g, '$1')],
    ['Remove the backslashes that were for the shell', text.replaceAll('\\"', '"')],
    ['Add the comma', `${before},${after}`],
    ['Add the colon', `${before}:${after}`],
    ['Close the brackets', before + closersFor(before) + after],
    ['Close the bracket', before + closersFor(before).slice(0, 1) + after],
    [
      `Remove the stray ${code(text[offset] ?? '')}`,
      /[\]},']/.test(text[offset] ?? '') && text.slice(0, offset) + text.slice(offset + 1),
    ],
    ['Use double quotes', !text.includes('"') && text.replaceAll("'", '"')],
    ['Write it as strict JSON', !(asYaml instanceof Stop) && strictJson(asYaml, text)],
  ];
  const found = guesses.find(
    ([, guess]) => guess && !(attempt(() => readJson({ file: source.file, text: guess })) instanceof Stop),
  );
  return found ? [candidate(found[0], replaceSpan({ source, start: 0, end: text.length }, found[1] as string))] : [];
}

function closersFor(text: string): string {
  const closers: string[] = [];
  for (const [token] of text.matchAll(STRING_OR_BRACKET)) {
    if (token === '[' || token === '{') closers.push(token === '[' ? ']' : '}');
    else if (token.length === 1) closers.pop();
  }
  return closers.reverse().join('');
}

/** On one line or several, as it was written. */
function strictJson(node: Node, written: string): string {
  const json = JSON.stringify(toPlain(node), null, written.trim().includes('\n') ? 2 : 0);
  return json + written.slice(written.trimEnd().length);
}
