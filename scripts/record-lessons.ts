// npm run record:lessons: writes down what the real tools print for the lessons, and for the examples on a cluster.
import { writeFileSync } from 'node:fs';
import type { Printed } from '../src/engine/testing/cases.ts';
import { LESSONS } from '../src/lessons/course.ts';
import {
  exampleQuestions,
  joined,
  type Question,
  questionsOf,
  RECORDING,
  scriptOf,
} from '../src/lessons/testing/recording.ts';
import { runRealScript } from './real-cluster.ts';
import { runRealTool } from './real-tools.ts';

async function ask(question: Question): Promise<Printed> {
  if (!('tool' in question)) return runRealTool(question);
  const { setUp, ...script } = scriptOf(question);
  const printed = await runRealScript(script);
  const refusal = printed.slice(0, setUp).find(({ exit }) => exit !== 0);
  if (refusal) throw new Error(`The server refuses a resource that a run starts with: ${refusal.stderr}`);
  return joined(printed.slice(setUp));
}

const recorded: Record<string, Printed> = {};
for (const lesson of LESSONS) {
  for (const [name, question] of questionsOf(lesson)) recorded[`${lesson.id}: ${name}`] = await ask(question);
}
for (const [name, question] of exampleQuestions()) recorded[name] = await ask(question);
writeFileSync(RECORDING, `${JSON.stringify(recorded, null, 2)}\n`);
