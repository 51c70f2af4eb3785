import type { Engine, Result } from '../engine/api.ts';
import { textIn } from '../engine/exports/files.ts';
import { PATCH_NAMES } from '../engine/exports/run.ts';
import { code } from '../engine/exports/support.ts';
import { lineageOf, stepsOf } from '../engine/exports/trace.ts';
import { resultOf } from '../workspace/run.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type Lesson, workspaceOf } from './lesson.ts';
import { shortfallsOf } from './shortfalls.ts';

/** What still stands between an answer and the task, in sentences. None means that it is right. */
export function checkAnswer(engine: Engine, lesson: Lesson, answer: Workspace): string[] {
  const run = (workspace: Workspace): Result => resultOf(engine, workspace);
  const edited = Object.keys(lesson.given).filter((path) => isEdited(lesson, answer, path));
  if (edited.length > 0)
    return edited.map((path) => `${code(path)} is the base. Undo your edit there, and patch it instead.`);

  const result = run(answer);
  if (result.exit !== 0) return [`${lesson.tool} fails. The reason is under Problems.`];
  const shortcut = shortcutIn(lesson, result);
  if (shortcut) return [shortcut];
  const solution = workspaceOf(lesson, lesson.solution);
  const shortfalls = shortfallsOf(result.trace.output, run(solution).trace.output, lesson.anyOrder);
  if (shortfalls.length > 0 || !lesson.otherBase) return shortfalls;

  const { given, described } = lesson.otherBase;
  const runThere = (workspace: Workspace): Result => run({ ...workspace, files: { ...workspace.files, ...given } });
  const [got, wanted] = [runThere(answer), runThere(solution)];
  if (wanted.exit !== 0) return got.exit === 0 ? [`The patch should fail on ${described}, but it goes through.`] : [];
  const holds = shortfallsOf(got.trace.output, wanted.trace.output, lesson.anyOrder).length === 0;
  return holds ? [] : [`That is right today, but goes wrong on ${described}.`];
}

function isEdited({ given }: Lesson, { files }: Workspace, path: string): boolean {
  const significant = (text = ''): string => text.replace(/\s+$/gm, '');
  return significant(textIn(files, path)) !== significant(given[path]);
}

function shortcutIn({ given, type }: Lesson, { trace }: Result): string | undefined {
  const steps = stepsOf(trace).map(({ step }) => step);
  // A resource that is never printed, such as the source of a replacement, is no shortcut.
  const printed = new Set(trace.output.map(({ lineage }) => lineage));
  const loaded = steps
    .flatMap(({ action, changes }) => (action === 'load' ? changes : []))
    .filter((change) => printed.has(lineageOf(change)));
  const own = loaded.map(({ after }) => after?.node.source?.file).find((file) => file && !Object.hasOwn(given, file));
  if (own) return `${code(own)} is loaded as a resource. Patch the given resources instead.`;
  const isOtherType = type && steps.some(({ patch }) => patch && patch.type !== type);
  return isOtherType ? `This task is for a ${PATCH_NAMES[type]}.` : undefined;
}
