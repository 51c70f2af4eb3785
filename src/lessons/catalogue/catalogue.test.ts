import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { describe, expect, it } from 'vitest';
import { REPOSITORY_SECTION } from '../../engine/explain/rules/repository/index.ts';
import { createEngine } from '../../engine/index.ts';
import { fixtureFiles, inputOf as inputOfCase, readFixtures } from '../../engine/testing/cases.ts';
import { run } from '../../engine/testing/explained.ts';
import { inputOf } from '../../workspace/input.ts';
import { ENTRIES } from './catalogue.ts';
import { lookUp } from './look-up.ts';
import { catalogueMarkdown } from './markdown.ts';

const codesFor = (text) => lookUp(text).map(({ entry }) => entry.code);

describe.each(ENTRIES)('the example for $title', (entry) => {
  const { code } = entry;
  it('draws that code first, and its error message leads back to it', () => {
    const result = run(inputOf(entry.example));
    const isOfRepository = REPOSITORY_SECTION.entries.some((other) => other.title === entry.title);
    const diagnostics = isOfRepository ? createEngine().check(entry.example).diagnostics : result.explain();
    expect(entry.title, 'a title is shown as plain text').not.toContain('`');
    expect(diagnostics[0]?.code).toBe(code);
    // The limits are our own, and so is their message.
    if (result.exit !== 0 && code !== 'limit-exceeded') expect(codesFor(result.stderr)[0]).toBe(code);
  });
});

it('has a file or folder of rules named after each code', () => {
  const paths = readdirSync(new URL('../../engine/explain/rules/', import.meta.url), { recursive: true });
  const names = new Set(paths.map((path) => basename(path, '.ts')));
  expect(ENTRIES.map(({ code }) => code).filter((code) => !names.has(code))).toEqual([]);
});

it('is what docs/errors.md says: run `npm run docs:errors` after a change', () => {
  expect(readFileSync(new URL('../../../docs/errors.md', import.meta.url), 'utf8')).toBe(catalogueMarkdown());
});

it('leads from the message of every recorded failure to the code that explains it', () => {
  const failures = fixtureFiles()
    .flatMap(readFixtures)
    .filter(({ expect: { exit } }) => exit !== 0);
  const missed = failures.flatMap((fixture) => {
    const [{ code }] = run(inputOfCase(fixture)).explain();
    return codesFor(fixture.expect.stderr).includes(code) ? [] : `${code}: ${fixture.expect.stderr}`;
  });
  expect(missed).toEqual([]);
});

describe('looking up', () => {
  const POD = '/spec/template/spec';
  it.each([
    [`${POD}/containers/0/resources/limits`, 'json-missing-parent'],
    [`${POD}/containers/2/image`, 'json-index-out-of-range'],
    [`${POD}/containers/*/image`, 'json-bad-pointer'],
    [`${POD}/containers/api/image`, 'json-bad-pointer'],
    ['spec.template.spec.containers', 'json-bad-pointer'],
    [`${POD}/nodeSelector/kubernetes.io/os`, 'json-unescaped-slash'],
  ])('puts the likeliest of several causes first for a missing %s', (path, code) => {
    const codes = codesFor(`Error: add operation does not apply: doc is missing path: "${path}": missing value`);
    expect(codes[0]).toBe(code);
    expect(codes).toContain('json-missing-parent');
  });

  it.each([
    ['Error: unable to parse SM or JSON patch from [path: "p.yaml"]', 'missing-identity'],
    ['error: Invalid JSON Document', 'patch-type-mismatch'],
  ])('gives broken YAML as one cause of %s', (text, code) => {
    expect(codesFor(text)).toEqual(expect.arrayContaining([code, 'yaml-syntax']));
  });

  it.each([
    [
      'a message wrapped in the middle of a word',
      'Error: may not add resource with an alre\n  ady registered id: Service.v1.[noGrp]/web',
      'duplicate-resource-id',
    ],
    [
      "Argo CD's escaping",
      'ComparisonError: rpc error: code = Unknown desc = `kustomize build .` failed exit status 1: Error: add operation does not apply: doc is missing path: \\"/spec/tolerations/-\\": missing value\\n',
      'json-append-missing-list',
    ],
    [
      "Flux's prefix, and colours",
      "\x1b[31m✗\x1b[0m kustomize build failed: accumulating resources: accumulation err='accumulating resources from '../base': read /repo/base: is a directory': recursed accumulation of path '/repo/base': no matches for Id Job.v1.batch/x.[noNs]; failed to find unique target for patch",
      'smp-no-match',
    ],
    [
      'an error after a warning',
      "# Warning: 'bases' is deprecated. Please use 'resources' instead.\nError: nothing selected by Service",
      'replacement-not-found',
    ],
    [
      "a server's refusal",
      'The Deployment "web" is invalid: spec.selector: Invalid value: {}: field is immutable',
      'selector-changed',
    ],
    ['words', 'curly quotes', 'pasted-character'],
  ])('reads %s', (_, text, code) => {
    expect(codesFor(text)[0]).toBe(code);
  });

  it("gives every cause of a server's one sentence for JSON patches", () => {
    const codes = codesFor('The request is invalid: the server rejected our request due to an error in our request');
    expect(codes).toEqual(
      expect.arrayContaining(['json-missing-parent', 'json-index-out-of-range', 'json-test-failed']),
    );
  });

  it('adds pasted characters as a cause where the message shows one', () => {
    expect(codesFor("Error: unknown patch strategy '“delete”'")).toEqual(['directive-invalid', 'pasted-character']);
  });

  it('finds nothing for an unrelated message', () => {
    expect(lookUp('dial tcp: connection refused')).toEqual([]);
  });
});

it('is plain JSON, which is how the page gets it', () => {
  expect(JSON.parse(JSON.stringify(ENTRIES))).toEqual(ENTRIES);
});
