import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';

/** `misfiled.ts` has one cause for several codes, and the rules of deployers report codes that they share. */
const SEVERAL_CODES = /^(?:files\/misfiled\.ts|(?:gitops|flux|argocd|helm-release)\/)/;

it('reports each code from a file or folder of that name', () => {
  const paths = readdirSync(new URL('.', import.meta.url), { recursive: true }).map((path) =>
    path.replaceAll('\\', '/'),
  );
  const reported = paths
    .filter((path) => /(?<!\.test)\.ts$/.test(path) && !SEVERAL_CODES.test(path))
    .flatMap((path) => {
      const calls = readFileSync(new URL(path, import.meta.url), 'utf8').matchAll(
        /\b(?:error|warning|note|failures)\('(.*?)'/g,
      );
      return Array.from(calls, ([, code]) => ({ path, code }));
    });
  expect(reported.length).toBeGreaterThan(100);
  expect(reported.filter(({ path, code }) => !path.split(/[/.]/).includes(code))).toEqual([]);
});
