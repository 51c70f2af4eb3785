// The values that random trees are made of, and the ways in which people write them down.
import { stringify } from 'yaml';
import { type Fields, placesIn, type Value } from '../plain-values.ts';
import type { Random } from '../random.ts';

/** A few names shared between kinds, so that name references often match a resource. */
export const NAMES = ['api', 'db', 'web', 'default', 'api-v2', 'a.b'];
export const NAMESPACES = ['default', 'prod', 'test'];
export const IMAGES = ['nginx', 'team/app', 'registry.example:5000/team/app', 'app.v2'];
export const LABEL_KEYS = ['app', 'tier', 'example.com/team'];

const WORDS = ['one', 'two', 'a:b:c', 'a/b', '$(FIRST)', 'x-$(SECOND)-$$(FIRST)'];
const ODD_TEXTS = [
  ...[
    '',
    ' ',
    '80',
    '1.10',
    '1e3',
    '0644',
    'true',
    'yes',
    'off',
    'null',
    '~',
    '2024-01-02',
    '12:30',
    '*',
    'a: b',
    '# no',
  ],
  ...['two\nlines\n', ' indented\ntext', 'naïve ✓', '<a&b>', `it's "so"`, 'long words '.repeat(12).trim()],
];
/** Written as they stand, without quotes. */
const BARE_SCALARS = ['0644', '0x1F', '1_000', '1.50', '1e3', 'True', 'on', '~', '2024-01-02', '9007199254740993'];

export function text(random: Random): string {
  return random.pick(random.chance(0.75) ? WORDS : ODD_TEXTS);
}

export function scalar(random: Random): Value {
  if (random.chance(0.8)) return text(random);
  return random.pick([1, 80, 1.5, true, null, `BARE(${random.pick(BARE_SCALARS)})`]);
}

export function pairs(random: Random, value: (random: Random) => Value = text): Fields {
  return Object.fromEntries(random.several(1, 2, () => [random.pick(LABEL_KEYS), value(random)]));
}

/** Keeps each field with the given probability. */
export function some(random: Random, fields: Fields, probability = 0.5): Fields {
  return Object.fromEntries(random.subset(Object.entries(fields), probability));
}

/** Now and then, puts a null or a value of another shape somewhere inside. */
export function damaged(random: Random, value: Fields, probability: number): Fields {
  const place = random.chance(probability) ? random.pick(placesIn(value)) : undefined;
  if (!place) return value;
  const copy = structuredClone(value);
  const parent = place.path.slice(0, -1).reduce((inner, step) => inner[step] as Fields, copy);
  parent[place.path.at(-1) as string] = random.pick<Value>([
    null,
    null,
    null,
    '',
    {},
    [],
    [place.value],
    scalar(random),
  ]);
  return copy;
}

export function asJson(value: Value, indent = 0): string {
  return JSON.stringify(value, null, indent).replace(/BARE\((.*?)\)/g, '$1');
}

/** Writes YAML in a random style. An object used twice gets an anchor. `yes` is quoted only if `careful` is set. */
export function asYaml(random: Random, value: Value, careful = false): string {
  const written = stringify(value, {
    version: careful ? '1.1' : '1.2',
    indentSeq: random.chance(0.5),
    singleQuote: random.pick([null, true]),
    blockQuote: random.pick([true, 'literal']),
    defaultStringType: random.chance(0.05) ? 'QUOTE_DOUBLE' : 'PLAIN',
    defaultKeyType: 'PLAIN',
    collectionStyle: random.chance(0.04) ? 'flow' : 'any',
  });
  return written.replace(/BARE\((.*?)\)/g, '$1');
}

export function asSaved(random: Random, file: string): string {
  return random.chance(0.92)
    ? file
    : random.pick([file.replaceAll('\n', '\r\n'), `\ufeff${file}`, file.trimEnd(), `# A comment\n${file}`]);
}
