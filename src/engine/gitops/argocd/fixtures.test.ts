import { describe, expect, test } from 'vitest';
import { createEngine } from '../../index.ts';
import { comparable, inputOf, objectsIn } from '../../testing/argocd-cases.ts';
import { readFixtures } from '../../testing/cases.ts';

describe.each(['kustomize', 'directory', 'application-sets'])('%s', (file) => {
  for (const fixture of readFixtures(`argocd/${file}.yaml`)) {
    test(fixture.name, () => {
      const result = createEngine().build(inputOf(fixture));
      const { objects = [], error = '' } = fixture.expect;

      expect(result.stderr.trim()).toBe(error);
      expect(comparable(objectsIn(result.stdout))).toEqual(comparable(objects));
      expect(result.explain().map(({ code }) => code)).not.toContain('unexplained');
    });
  }
});
