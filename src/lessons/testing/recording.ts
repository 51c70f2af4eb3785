// What the real tools are asked about the lessons and examples, and the engine's answer in the same form.
import type { Engine } from '../../engine/api.ts';
import { PATCH_FILE, RESOURCE_FILE, SCRIPT_FILE, STATE_FILE } from '../../engine/input.ts';
import type { ToolInput } from '../../engine/stages.ts';
import { type Case, type ClusterCase, type Printed, runCase } from '../../engine/testing/cases.ts';
import { steady } from '../../engine/testing/steady.ts';
import { inputOf } from '../../workspace/input.ts';
import { inputsOf } from '../../workspace/run.ts';
import { EXAMPLES } from '../examples.ts';
import { type Lesson, type Texts, workspaceOf } from '../lesson.ts';
import { RIGHT_ANSWERS, WRONG_ANSWERS } from './answers.ts';

export const RECORDING = new URL('./recorded.generated.json', import.meta.url);

/** A build, or a run that takes an API server. */
export type Question = Case | ToolInput<'kubectl' | 'cluster'>;

/** By name. On a cluster the wrong answers are asked too, since most of them are wrong for what the server says. */
export function questionsOf(lesson: Lesson): [string, Question][] {
  const questionOf = (changes: Texts): Question => {
    const workspace = workspaceOf(lesson, changes);
    const input = inputOf({ ...workspace, flags: { stock: true } });
    if (input.tool === 'kubectl' || input.tool === 'cluster') return withObjectsPrinted(input);
    return { files: workspace.files as Texts, via: lesson.via && [...lesson.via] };
  };
  const others = [...RIGHT_ANSWERS, ...(lesson.tool === 'cluster' ? WRONG_ANSWERS : [])];
  return [
    ['start', questionOf({})],
    ['solution', questionOf(lesson.stockSolution ?? lesson.solution)],
    ...others
      .filter((answer) => answer.lesson === lesson.id)
      .map(({ name, files }): [string, Question] => [name, questionOf(files)]),
  ];
}

/** Each run on a cluster that an example or a comparison opens with. */
export function exampleQuestions(): [string, Question][] {
  return EXAMPLES.flatMap(({ title, workspace }) =>
    inputsOf(workspace).flatMap((input): [string, Question][] => {
      if (input.tool === 'kubectl' && input.server) return [[`${title}: ${input.type}`, input]];
      return input.tool === 'cluster' ? [[`${title}: commands`, withObjectsPrinted(input)]] : [];
    }),
  );
}

/** A script shows what it has stored only if it ends in `kubectl get`. */
export function withObjectsPrinted<Input extends ToolInput<'kubectl' | 'cluster'>>(input: Input): Input {
  const script = input.files[SCRIPT_FILE];
  if (input.tool !== 'cluster' || String(script).endsWith('-o yaml\n')) return input;
  const manifest = / -f (\S+)/.exec(String(script))?.[1];
  return { ...input, files: { ...input.files, [SCRIPT_FILE]: `${script}kubectl get -f ${manifest} -o yaml\n` } };
}

/** The script for a real cluster. Its first `setUp` commands create what the run starts with. */
export function scriptOf(input: ToolInput<'kubectl' | 'cluster'>): ClusterCase & { setUp: number } {
  const files = input.files as Texts;
  const state = [input.tool === 'kubectl' ? RESOURCE_FILE : STATE_FILE].filter((file) => file in files);
  const commands =
    input.tool === 'kubectl'
      ? [`kubectl patch -f ${RESOURCE_FILE} --type ${input.type} --patch-file ${PATCH_FILE} -o yaml`]
      : (files[SCRIPT_FILE] ?? '').split('\n').filter((line) => /^[^#]/.test(line));
  return { files, script: [...state.map((file) => `kubectl create -f ${file}`), ...commands], setUp: state.length };
}

/** What several commands print together, without the values that a server picks for itself. */
export function joined(commands: readonly Printed[]): Printed {
  const all = (stream: 'stdout' | 'stderr'): string => steady(commands.map((one) => one[stream]).join(''), '');
  return { exit: commands.find(({ exit }) => exit !== 0)?.exit ?? 0, stdout: all('stdout'), stderr: all('stderr') };
}

export function answerTo(engine: Engine, question: Question): Printed {
  if ('tool' in question) return joined([engine.run(question)]);
  const { exit, stdout, stderr } = runCase(engine, question);
  return { exit, stdout, stderr };
}
