import type { Engine, Result } from '../engine/api.ts';
import { textIn } from '../engine/exports/files.ts';
import { PATCH_NAMES } from '../engine/exports/run.ts';
import { code, listed } from '../engine/exports/support.ts';
import { lineageOf, stepsOf } from '../engine/exports/trace.ts';
import { resultOf } from '../workspace/run.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type Lesson, workspaceOf } from './lesson.ts';
import { failureOf, resourcesOf, shortfallsOf, stockResultOf, warningsOf } from './shortfalls.ts';

/** What still stands between an answer and the task, in sentences. None means that it is right. */
export function checkAnswer(engine: Engine, lesson: Lesson, answer: Workspace): string[] {
  const teachesCreateParent = lesson.stockSolution !== undefined;
  const run = (workspace: Workspace): Result => (teachesCreateParent ? resultOf : stockResultOf)(engine, workspace);
  const shortfallsBetween = (got: Result, wanted: Result): string[] =>
    shortfallsOf(resourcesOf(got), resourcesOf(wanted), lesson.anyOrder);
  const edited = Object.keys(lesson.given).filter((path) => isEdited(lesson, answer, path));
  if (edited.length > 0)
    return edited.map((path) =>
      lesson.tool === 'cluster'
        ? `${code(path)} is given. Undo your edit there, and change only ${listed(Object.keys(lesson.start).map(code))}.`
        : `${code(path)} is the base. Undo your edit there, and patch it instead.`,
    );

  if (lesson.tool === 'kubectl' && !answer.server) return ['This task is for a cluster, not for `--local`.'];
  const result = run(answer);
  if (result.exit !== 0) return [failureOf(engine, answer)];
  const shortcut = shortcutIn(lesson, result);
  if (shortcut) return [shortcut];
  const solution = workspaceOf(lesson, lesson.solution);
  const shortfalls = shortfallsBetween(result, run(solution));
  if (shortfalls.length > 0) return shortfalls;

  if (lesson.otherBase) {
    const { given, described } = lesson.otherBase;
    const runThere = (workspace: Workspace): Result => run({ ...workspace, files: { ...workspace.files, ...given } });
    const [got, wanted] = [runThere(answer), runThere(solution)];
    if (wanted.exit !== 0 && got.exit === 0) return [`The patch should fail on ${described}, but it goes through.`];
    if (wanted.exit === 0 && (got.exit !== 0 || shortfallsBetween(got, wanted).length > 0))
      return [`That is right today, but goes wrong on ${described}.`];
  }
  return warningsOf(result, teachesCreateParent ? 'create-parent' : undefined);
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
