import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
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
    expect(result.explain()[0]?.code).toBe(code);
    // The limits are our own, and so is their message.
    if (result.exit !== 0 && code !== 'limit-exceeded') expect(codesFor(result.stderr)[0]).toBe(code);
  });
});

it('is what docs/errors.md says: run `npm run docs:errors` after a change', () => {
  expect(readFileSync(new URL('../../../docs/errors.md', import.meta.url), 'utf8')).toBe(catalogueMarkdown());
});

describe('looking up', () => {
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

  it('finds nothing for an unrelated message', () => {
    expect(lookUp('dial tcp: connection refused')).toEqual([]);
  });
});

it('is plain JSON, which is how the page gets it', () => {
  expect(JSON.parse(JSON.stringify(ENTRIES))).toEqual(ENTRIES);
});
