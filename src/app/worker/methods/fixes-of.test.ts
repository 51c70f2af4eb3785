import { expect, it } from 'vitest';
import { explain } from '../../../engine/explain/explain.ts';
import { createRunner } from '../../../engine/runner.ts';
import { deployment, oneLayer, rethrow } from '../../../engine/testing/explained.ts';
import { fixesOf } from './fixes-of.ts';

it('hands the page the note about a bug that was met while working out the fixes', () => {
  const done = createRunner()(oneLayer(deployment('api'), { namePerfix: 'a-' }));
  const result = { ...done, explain: () => explain(done, () => rethrow(new Error('bug'))) };
  expect(structuredClone(fixesOf({ result: () => result }, 0))).toEqual({
    fixes: [],
    notes: expect.arrayContaining([expect.stringContaining('Please report this bug in Patchlab: Error: bug')]),
  });
});
