import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { attempt, Stop } from '../failure.ts';
import { LIMITS } from '../limits.ts';
import { YAML_MESSAGES } from './failures.ts';
import { get, getIn } from './node.ts';
import { toPlain } from './plain.ts';
import { readDocuments } from './read.ts';
import { readJson, readYamlAsJson } from './read-json.ts';
import { sourceOf } from './source.ts';
import { writeYaml } from './write.ts';

const read = (content) => readDocuments(sourceOf('a.yaml', content));
const failureOf = (content, reader = readDocuments) => attempt(() => reader(sourceOf('a.yaml', content))).failure;
const writtenAt = ({ source, start, end }) => source.text.slice(start, end);

describe('a node', () => {
  it.each(['plain text', '"a \\" b"', "'it''s'", '|- # why\n  a\n  b', '[a, {b: c}, ]', '{ }', 'two\n  lines'])(
    'spans all of %j',
    (value) => expect(writtenAt(get(read(`x: 1\n---\na: ${value}\n\nb: 1\n`)[1], 'a'))).toBe(value),
  );

  it('stands after its colon or dash when it is empty', () => {
    const [root] = read('a: # why\nb:\n-\n');
    expect([get(root, 'a').start, getIn(root, ['b', 0]).start]).toEqual([2, 13]);
  });

  it('is shared with its aliases', () => {
    const [root] = read('a: &x [1]\nb: *x\n');
    expect(get(root, 'b')).toBe(get(root, 'a'));
  });
});

describe('a syntax error', () => {
  it.each([
    ['a:\n\tb: 1\n', 'tab', '\t'],
    ['a:\n  b: 1\n c: 2\n', 'bad-indentation', 'c: 2'],
    ['a: 1\n  b: 2\n', 'bad-indentation', 'b'],
    ['a: 1\nb\nc: 2\n', 'missing-colon', 'b'],
    ['a:\n  b\n  c: 2\n', 'missing-colon', 'b'],
    ['a: echo x: y\n', 'colon-in-plain-value', ':'],
    ['a: - b\n', 'dash-after-key', '-'],
    ['a: "b" c\n', 'text-after-value', 'c'],
    ['a: "b\nc: 1\n', 'unclosed-quote', '"'],
    ['a: "b\nc: "d"\n', 'unclosed-quote', '"'],
    ['a: [b, c\nd: 1\ne: 2\n', 'unclosed-bracket', '['],
    ['a: ["b" "c"]\n', 'missing-comma', '"c"'],
    ['a: "\\d"\n', 'unknown-escape', '\\d'],
    ['a: *b\n', 'unknown-anchor', '*b'],
    ['a: *.b\n', 'reserved-character', '*'],
    ['a: {{ .b }}-c\n', 'template-braces', '{{ .b }}'],
    ['{{- if .a }}\nb: 1\n{{- end }}\n', 'template-braces', '{{- if .a }}'],
    ['%YAML 1.1\n---\na: 1\n', 'directive', '%YAML 1.1'],
    ['a: \x1b\n', 'control-character', '\x1b'],
    [Uint8Array.of(0x61, 0x3a, 0x20, 0xe9, 0x0a), 'invalid-bytes', '\ufffd'],
  ])('in %j is a case of %s', (content, cause, text) => {
    const failure = failureOf(content);
    expect([failure.cause, writtenAt(failure.at)]).toEqual([cause, text]);
  });
});

describe('YAML read as JSON', () => {
  it('has YAML 1.1 booleans, string keys and the last of a repeated key', () => {
    const root = readYamlAsJson(sourceOf('a.yaml', 'a: 1\non: no\n0x10: 2001-01-02\na: 010\n---\n['));
    expect(toPlain(root)).toEqual({ a: 8, true: false, 16: '2001-01-02' });
  });
});

describe('JSON', () => {
  it('reads as JSON.parse does', () => {
    const same = (text) => {
      expect(toPlain(readJson(sourceOf('a.json', text)))).toEqual(JSON.parse(text));
    };
    fc.assert(fc.property(fc.json(), same), { seed: 1 });
  });

  it.each([
    ['[1,]', "invalid character ']' looking for beginning of value"],
    ['[{a: 1}]', "invalid character 'a' looking for beginning of object key string"],
    ['["a\nb"]', "invalid character '\\n' in string literal"],
    ['[1', 'unexpected end of JSON input'],
  ])('refuses %j in the words of Go', (text, problem) => expect(failureOf(text, readJson).problem).toBe(problem));
});

describe('a limit', () => {
  const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');
  const doubling = `a0: &a0 x\n${lines(40, (n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)}`;

  it.each([
    ['aliases that multiply', doubling, 'totalBytes'],
    [
      'merges that copy a large map',
      `a: &a\n${lines(1100, (n) => `  k${n}: 1`)}${lines(1100, (n) => `b${n}: {<<: *a}`)}`,
      'totalBytes',
    ],
    ['aliases that nest', `a0: &a0 x\n${lines(300, (n) => `a${n + 1}: &a${n + 1} [*a${n}]`)}`, 'depth'],
    ['an alias inside its own anchor', 'a: &a [*a]', 'depth'],
    ['open brackets', '['.repeat(100_000), 'depth'],
    ['nested dashes', '- '.repeat(100_000), 'depth'],
    ['a large file', 'é'.repeat(LIMITS.fileBytes / 2 + 1), 'fileBytes'],
  ])('stops %s', (_, text, limit) => {
    expect(failureOf(text)).toMatchObject({ kind: 'limit-exceeded', limit });
    expect(failureOf(text, readYamlAsJson)).toMatchObject({ kind: 'limit-exceeded', limit });
  });

  it('lets the deepest allowed value through', () => {
    const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
    for (const reader of [readDocuments, readJson]) {
      expect(failureOf(nested(LIMITS.depth), reader)).toBeUndefined();
      expect(failureOf(nested(LIMITS.depth + 1), reader).limit).toBe('depth');
    }
  });
});

describe('any text', () => {
  const piece = fc.constantFrom(
    ...[
      'a',
      'b: ',
      'c:\n',
      'k: v\n',
      '- ',
      '\n',
      '\n  ',
      '\n    ',
      ' ',
      '\t',
      '\r\n',
      '"q"',
      "'r'",
      '|\n',
      '>-\n',
      '|2+\n',
    ],
    ...['&x ', '*x', '!!str ', '<<: ', '? ', ' #', '---', '...', ...':-?,[]{}"\'\\#%|'],
  );
  const text = fc.array(piece, { maxLength: 12, size: 'max' }).map((pieces) => pieces.join(''));
  const RUNS = { seed: 1, numRuns: 1000 };

  it('is printed, or stops at a place inside it', () => {
    const property = fc.property(text, (content) => {
      const result = attempt(() => read(content).map(writeYaml));
      if (!(result instanceof Stop)) return;
      const { start, end } = result.failure.at;
      expect(0 <= start && start <= end && end <= content.length).toBe(true);
      expect(result.failure.kind in YAML_MESSAGES || result.failure.limit === 'depth').toBe(true);
    });
    fc.assert(property, RUNS);
  });

  it('is read back as the `yaml` library wrote it, in any style', () => {
    const words = fc.constantFrom('a', 'bc', ' ', '  ', '\n', '\n\n', ': ', ' #', '- ', '"', "'", '\\', 'é');
    const string = fc.array(words, { maxLength: 30 }).map((pieces) => `x${pieces.join('')}`);
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(string, fc.array(tie('value')), fc.dictionary(fc.constantFrom('k', 'l m'), tie('value'))),
    }));
    const options = fc.record({
      defaultStringType: fc.constantFrom('PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE', 'BLOCK_LITERAL', 'BLOCK_FOLDED'),
      indentSeq: fc.boolean(),
      lineWidth: fc.constantFrom(0, 20),
    });
    const property = fc.property(value, options, (written, style) => {
      const text = stringify({ written }, { ...style, defaultKeyType: 'PLAIN', minContentWidth: 0 });
      expect(toPlain(read(text)[0])).toEqual(parse(text));
    });
    fc.assert(property, { ...RUNS, numRuns: 300 });
  });
});
