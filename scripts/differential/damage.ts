// Breaks an input in the ways that people do: by hand, by pasting, and by saving.
import type { FileContent } from '../../src/engine/api.ts';
import { withFix } from '../../src/engine/input.ts';
import type { ToolInput } from '../../src/engine/stages.ts';
import type { Random } from './random.ts';

type Damage = (text: string, random: Random) => string;

/** Rewrites one of the places where the pattern matches. */
function at(pattern: RegExp, rewrite: (found: string, random: Random) => string): Damage {
  return (text, random) => {
    const matches = [...text.matchAll(pattern)];
    if (matches.length === 0) return text;
    const { 0: found, index } = random.pick(matches);
    return text.slice(0, index) + rewrite(found, random) + text.slice(index + found.length);
  };
}

function misspelt(word: string, random: Random): string {
  const index = random.int(0, word.length - 2);
  const [head, first, second, tail] = [word.slice(0, index), word[index], word[index + 1], word.slice(index + 2)];
  return random.pick([`${head}${second}${first}${tail}`, `${head}${second}${tail}`, `${word}s`, word.toUpperCase()]);
}

const LINE = /^.+\n/gm;
const VALUE = /(?<=: )[^\s|>].*/g;
const ODD_VALUES = [
  '',
  '1.10',
  'yes',
  '*',
  '[a',
  '{a: b}',
  '[a, b]',
  '"a',
  'a: b',
  '{{ .x }}',
  '@a',
  '.inf',
  '"\\d"',
  '..',
  '__proto__',
];

const DAMAGES: readonly Damage[] = [
  at(LINE, () => ''),
  at(LINE, (line) => line + line),
  at(LINE, (line, random) => ' '.repeat(random.int(1, 2)) + line),
  at(/^ {1,2}/gm, () => ''),
  at(/^ {2}/gm, (_, random) => random.pick(['\t', '\xa0\xa0'])),
  at(/- /g, (_, random) => random.pick(['', '  ', '-', '– '])),
  at(/ {2}(?=\w+:)/g, () => '- '),
  at(/: /g, (_, random) => random.pick([':', ' ', '=', ':\xa0'])),
  at(/(?:path|patch): /g, () => ''),
  at(/ \|-?$/gm, () => ''),
  at(/^---\n/gm, (_, random) => random.pick(['', '----\n', '--- x\n'])),
  at(/[a-zA-Z]{3,}(?=:)/g, misspelt),
  at(/(?<=: |- |\/|\.)[a-zA-Z]{3,}(?!\w*:)/g, misspelt),
  at(/(?<=: |- |\/|\.)[a-zA-Z]{3,}(?!\w*:)/g, misspelt),
  at(VALUE, (_, random) => random.pick(ODD_VALUES)),
  at(VALUE, (value) => `“${value}”`),
  at(/\w+(?=:)/g, (_, random) => random.pick(['80', 'null', 'true', '__proto__', 'constructor', '<<'])),
  at(/["'[\]{},]/g, () => ''),
  at(/\d+/g, (digits) => String(Number(digits) + 3)),
  (text, random) => text.slice(0, random.int(0, text.length)),
  (text) => `\ufeff${text}`,
];

const ENCODINGS: readonly ((text: string) => FileContent)[] = [
  (text) => new Uint8Array(Buffer.from(`\ufeff${text}`, 'utf16le')),
  (text) => new Uint8Array(Buffer.from(`# café\n${text}`, 'latin1')),
];

export function damaged(input: ToolInput, random: Random): ToolInput {
  const texts = Object.entries(input.files).filter((file): file is [string, string] => typeof file[1] === 'string');
  if (texts.length === 0) return input;
  const [path, text] = random.pick(texts);
  if (input.tool !== 'kubectl' && random.chance(0.08)) {
    if (random.chance(0.5)) return { ...input, files: { ...input.files, [path]: random.pick(ENCODINGS)(text) } };
    return withFix(input, { changes: { [path]: null, ...(random.chance(0.7) && { [misspelt(path, random)]: text }) } });
  }
  let broken = text;
  for (let tries = 0; broken === text && tries < 10; tries++) broken = random.pick(DAMAGES)(text, random);
  return withFix(input, { changes: { [path]: random.chance(0.2) ? broken.replace(/\r?\n/g, '\r\n') : broken } });
}
