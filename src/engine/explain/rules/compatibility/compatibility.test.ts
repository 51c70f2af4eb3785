import { expect, test } from 'vitest';
import { fixtureFiles, inputOf, readFixtures } from '../../../testing/cases.ts';
import { problem, run } from '../../../testing/explained.ts';
import { knownDifferences } from './known-difference/index.ts';

test.each(readFixtures('differing/known.yaml'))('says that the real tool differs on $name', (fixture) => {
  const result = run(inputOf(fixture));
  // Once the engine matches, the case belongs with the other fixtures, and its warning goes.
  expect([result.exit, result.stdout]).not.toEqual([Math.min(fixture.expect.exit, 1), fixture.expect.stdout]);
  expect(result.explain().filter(({ code }) => code === 'known-difference')).toHaveLength(1);
});

test('says so of no recorded case on which the engine agrees', () => {
  const warned = fixtureFiles()
    .flatMap(readFixtures)
    .filter((fixture) => knownDifferences(run(inputOf(fixture)).trace).length > 0);
  expect(warned.map(({ name }) => name)).toEqual([]);
});

test('moves the comment of an emptied list above its key, where the real tool takes it', () => {
  const named = (name) => readFixtures('comments.yaml').find((fixture) => fixture.name === name);
  const [broken, moved] = [
    'deleting the last item under a commented key fails',
    'a comment above the key does no harm',
  ].map(named);
  const { marked, fixes } = problem(inputOf(broken), 'emptied-under-comment');
  expect(marked).toBe('# scratch');
  expect([fixes[0].changes, moved.expect.exit]).toEqual([{ 'pod.yaml': moved.files['pod.yaml'] }, 0]);
});
