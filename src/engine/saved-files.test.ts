// Which of these the real tools accept was recorded from kustomize 5.8.1.
import { describe, expect, test } from 'vitest';
import { withFix } from './input.ts';
import { fixtureFiles, inputOf, readFixtures } from './testing/cases.ts';
import { run } from './testing/explained.ts';

const API = 'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: api\n  annotations:\n    a: "1"\n';
const FILES = {
  'kustomization.yaml': `namePrefix: "p-"
resources:
  - resources.yaml
patches:
  - path: merge.yaml
  - {path: json.json, target: {name: api}}
configMapGenerator:
  - {name: c, envs: [vars.env]}
`,
  'resources.yaml': `${API}---\napiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n`,
  'merge.yaml': API.replace('"1"', '"2"'),
  'json.json': '[\n  {"op": "add", "path": "/paused", "value": true}\n]\n',
  'vars.env': 'A=1\nB=2\n',
};

const SAVED = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  CR: (text) => text.replaceAll('\n', '\r'),
  BOM: (text) => `\ufeff${text}`,
  'UTF-16': (text) => new Uint8Array(Buffer.from(`\ufeff${text}`, 'utf16le')),
  'UTF-16 without a mark': (text) => new Uint8Array(Buffer.from(text, 'utf16le')),
  tabs: (text) => text.replace(/^ +/gm, (spaces) => '\t'.repeat(spaces.length / 2)),
  'no final newline': (text) => text.trimEnd(),
  'curly quotes': (text) => text.replace(/"([^"]*)"/g, '“$1”').replace('=1', '=“1”'),
  'non-breaking spaces': (text) => text.replaceAll(' ', '\u00a0'),
};

const savedWith = (file, way) => run({ tool: 'kustomize', files: { ...FILES, [file]: SAVED[way](FILES[file]) } });

describe.each(Object.keys(FILES))('%s', (file) => {
  test.each(['CRLF', 'BOM', 'no final newline'])('builds the same with %s', (way) => {
    const result = savedWith(file, way);
    expect(result.stdout).toBe(run({ tool: 'kustomize', files: FILES }).stdout);
    expect(result.explain().filter((diagnostic) => diagnostic.file === file && diagnostic.line === 1)).toEqual([]);
  });
});

test.each([
  ['kustomization.yaml', 'tabs', 1, /tab/],
  ['kustomization.yaml', 'curly quotes', 0, /Curly quotes/],
  ['kustomization.yaml', 'non-breaking spaces', 1, /non-breaking/],
  ['resources.yaml', 'UTF-16', 0, /UTF-16/],
  ['resources.yaml', 'CR', 0, /carriage return/],
  ['resources.yaml', 'tabs', 1, /tab/],
  ['merge.yaml', 'non-breaking spaces', 1, /non-breaking/],
  ['json.json', 'curly quotes', 1, /curly quotes/],
  ['json.json', 'non-breaking spaces', 1, /non-breaking/],
  ['vars.env', 'UTF-16', 1, /UTF-16/],
  ['vars.env', 'UTF-16 without a mark', 0, /UTF-16/],
  ['vars.env', 'CR', 0, /carriage return/],
  ['vars.env', 'curly quotes', 0, /curly quotes/],
])('%s with %s exits with %i, and the cause is named', (file, way, exit, cause) => {
  const result = savedWith(file, way);
  expect(result.exit).toBe(exit);
  expect(result.explain()).toContainEqual(expect.objectContaining({ file, message: expect.stringMatching(cause) }));
});

test('every fix for the failing fixtures keeps CRLF line ends', () => {
  const failing = fixtureFiles()
    .flatMap(readFixtures)
    .filter((fixture) => fixture.expect.exit !== 0);
  let edited = 0;
  for (const fixture of failing) {
    const original = inputOf(fixture);
    const texts = Object.entries(original.files).filter(
      ([, text]) => typeof text === 'string' && /^[^\r]*\n$/.test(text),
    );
    const changes = Object.fromEntries(texts.map(([path, text]) => [path, SAVED.CRLF(text)]));
    const fixes = run(withFix(original, { changes }))
      .explain()
      .flatMap((diagnostic) => diagnostic.fixes);
    for (const fix of fixes) {
      for (const [path, text] of Object.entries(fix.changes)) {
        if (text === null || !Object.hasOwn(changes, path)) continue;
        expect.soft(text, `${fixture.name}: ${fix.title}`).not.toMatch(/(?<!\r)\n/);
        edited++;
      }
    }
  }
  expect(edited).toBeGreaterThan(30);
});
