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
import { joined, RECORDING, withObjectsPrinted } from './testing/recording.ts';

const SETTINGS = { seed: Number(process.env.SEED ?? 14), numRuns: Number(process.env.RUNS ?? 60) };
const recorded = JSON.parse(readFileSync(RECORDING, 'utf8'));
const [engine, judge] = [createEngine(), createEngine()];

/** How an object on a cluster came to be is no part of an answer. */
const HISTORY = ['creationTimestamp', 'generation', 'resourceVersion', 'uid'];

function dataOf(stdout, { anyOrder, tool }) {
  const sorted = (list) => list.toSorted((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
  const isHistory = (key) => HISTORY.includes(key) || key.endsWith('/last-applied-configuration');
  const reviver = (key, value) => {
    if (tool !== 'kustomize' && isHistory(key)) return undefined;
    return anyOrder && Array.isArray(value) ? sorted(value) : value;
  };
  // A script's commands print a line each before `kubectl get` prints the object.
  const text = tool === 'cluster' ? stdout.slice(stdout.search(/^apiVersion/m)) : stdout;
  return sorted(parseAllDocuments(text, { version: '1.1' }).map((document) => document.toJS({ reviver })));
}

function run({ tool, via }, { files, patchType: type }, stock) {
  if (tool === 'kustomize') return judge.build({ files, stock, via });
  if (tool === 'cluster') return judge.run(withObjectsPrinted({ tool, files }));
  return judge.patch({ resource: files['resource.yaml'], patch: files['patch.yaml'], type, stock, server: true });
}

test.each(LESSONS)('$id is solved only by what the real tool takes, with no warning', { timeout: 60_000 }, (lesson) => {
  const goal = dataOf(recorded[`${lesson.id}: solution`].stdout, lesson);
  const stock = lesson.id !== 'missing-lists';
  const solved = fc
    .sample(alteredAnswers(lesson), SETTINGS)
    .map((files) => workspaceOf(lesson, files))
    .filter((answer) => checkAnswer(engine, lesson, answer).length === 0);
  expect(solved.length).toBeGreaterThan(0);

  for (const answer of solved) {
    const result = run(lesson, answer, stock);
    const warnings = result
      .explain()
      .filter(({ severity, code }) => severity !== 'note' && (stock || code !== 'create-parent'));
    const found = {
      exit: result.exit,
      data: dataOf(lesson.tool === 'kustomize' ? result.stdout : joined([result]).stdout, lesson),
      warnings,
    };
    expect(found, JSON.stringify(answer.files)).toEqual({ exit: 0, data: goal, warnings: [] });
  }
});
