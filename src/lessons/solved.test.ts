// The judge is the real tool's recorded output for the solution, read by another parser than the check's.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { createEngine } from '../engine/index.ts';
import { checkAnswer } from './check.ts';
import { LESSONS } from './course.ts';
import { workspaceOf } from './lesson.ts';
import { alteredAnswers } from './testing/altered.ts';
import { RECORDING } from './testing/recording.ts';

const SETTINGS = { seed: Number(process.env.SEED ?? 14), numRuns: Number(process.env.RUNS ?? 60) };
const recorded = JSON.parse(readFileSync(RECORDING, 'utf8'));
const [engine, judge] = [createEngine(), createEngine()];

function dataOf(text, anyOrder) {
  const sorted = (list) => list.toSorted((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
  const reviver = (_, value) => (anyOrder && Array.isArray(value) ? sorted(value) : value);
  return sorted(parseAllDocuments(text, { version: '1.1' }).map((document) => document.toJS({ reviver })));
}

test.each(LESSONS)('$id is solved only by what the real tool takes, with no warning', { timeout: 60_000 }, (lesson) => {
  const goal = dataOf(recorded[`${lesson.id}: solution`].stdout, lesson.anyOrder);
  const stock = lesson.id !== 'missing-lists';
  const solved = fc
    .sample(alteredAnswers(lesson), SETTINGS)
    .map((files) => workspaceOf(lesson, files))
    .filter((answer) => checkAnswer(engine, lesson, answer).length === 0);
  expect(solved.length).toBeGreaterThan(0);

  for (const { files, patchType: type } of solved) {
    const result =
      lesson.tool === 'kustomize'
        ? judge.build({ files, stock, via: lesson.via })
        : judge.patch({ resource: files['resource.yaml'], patch: files['patch.yaml'], type, stock });
    const warnings = result
      .explain()
      .filter(({ severity, code }) => severity !== 'note' && (stock || code !== 'create-parent'));
    const found = { exit: result.exit, data: dataOf(result.stdout, lesson.anyOrder), warnings };
    expect(found, JSON.stringify(files)).toEqual({ exit: 0, data: goal, warnings: [] });
  }
});
