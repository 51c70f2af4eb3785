import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createEngine } from '../engine/index.ts';
import { checkAnswer } from './check.ts';
import { findLesson, LESSONS } from './course.ts';
import { workspaceOf } from './lesson.ts';
import { RIGHT_ANSWERS, WRONG_ANSWERS } from './testing/answers.ts';
import { answerTo, exampleQuestions, questionsOf, RECORDING } from './testing/recording.ts';

const engine = createEngine();
const recorded = JSON.parse(readFileSync(RECORDING, 'utf8'));

function check({ lesson: id, files, patchType }) {
  const workspace = workspaceOf(findLesson(id), files);
  return checkAnswer(engine, findLesson(id), { ...workspace, patchType: patchType ?? workspace.patchType });
}

test('no two lessons share a URL', () => {
  expect(new Set(LESSONS.map(({ id }) => id)).size).toBe(LESSONS.length);
});

describe.each(LESSONS)('$id', (lesson) => {
  test('the start fails the check', () => {
    expect(check({ lesson: lesson.id, files: {} })).not.toEqual([]);
  });

  test('each solution passes', () => {
    for (const files of [lesson.solution, lesson.stockSolution ?? lesson.solution]) {
      expect(check({ lesson: lesson.id, files })).toEqual([]);
    }
  });

  test.each(questionsOf(lesson))('%s prints what the real tool printed', (name, question) => {
    expect(answerTo(engine, question)).toEqual(recorded[`${lesson.id}: ${name}`]);
  });
});

test.each(exampleQuestions())('the example %s prints what the real server printed', (name, question) => {
  expect(answerTo(engine, question)).toEqual(recorded[name]);
});

test('createParent prints what real kustomize prints for the stock solution', () => {
  const lesson = findLesson('missing-lists');
  const { files } = workspaceOf(lesson, lesson.solution);
  expect(engine.build({ files }).stdout).toBe(recorded['missing-lists: solution'].stdout);
  expect(engine.build({ files, stock: true }).exit).toBe(1);
});

test.each(RIGHT_ANSWERS)('$lesson accepts $name', (answer) => {
  expect(check(answer)).toEqual([]);
});

test.each(WRONG_ANSWERS)('$lesson refuses $name, and says why', (answer) => {
  expect(check(answer).join('\n')).toContain(answer.told);
});

test('an answer that only --local takes solves nothing', () => {
  const lesson = findLesson('pointers');
  const answer = { ...workspaceOf(lesson, lesson.solution), server: false };
  expect(checkAnswer(engine, lesson, answer).join()).toContain('for a cluster');
});

test('a stray blank line in the base is not an edit', () => {
  const { id, given, solution } = findLesson('pointers');
  expect(check({ lesson: id, files: { ...solution, 'resource.yaml': `${given['resource.yaml']}  \n\n` } })).toEqual([]);
});
