// Makes the copy of an exercise that a learner gets. It has the files of the start, and of the solution only the output.

import type { Engine, Files } from '../engine/api.ts';
import {
  contentIn,
  dirName,
  isKustomization,
  isWithin,
  joinPath,
  RESOURCE_FILE,
  sameContent,
} from '../engine/exports/files.ts';
import { kustomizationPaths } from '../engine/exports/project.ts';
import { stepsOf } from '../engine/exports/trace.ts';
import { sourceOf } from '../engine/exports/yaml.ts';
import { buildIdOf } from '../workspace/build-choice.ts';
import { fromPayload } from '../workspace/link/payload.ts';
import { chosenFiles } from '../workspace/share/files.ts';
import { prepareShare, type ShareChoices, type Shared } from '../workspace/share/share.ts';
import type { ExerciseDraft, Workspace } from '../workspace/workspace.ts';
import { checkExerciseAnswer, digestOf } from './exercise.ts';
import { stockResultOf } from './shortfalls.ts';

/** Says why there must be no link yet. */
export interface NotReady {
  readonly notReady: string;
}

export function shareDraft(engine: Engine, draft: ExerciseDraft, choices: ShareChoices): Shared | NotReady {
  if (!draft.start && !draft.solution) return { notReady: 'Set the start and the solution to get a link.' };
  if (!draft.solution) return { notReady: 'Close this, solve the exercise in the editors, and set the solution.' };
  if (!draft.start) return { notReady: 'Close this, take your solution out of the files, and set the start.' };
  const start = { ...fromPayload(draft.start), exercise: { task: draft.task, goal: '' } };
  const solution = fromPayload(draft.solution);
  if (buildIdOf(start) !== buildIdOf(solution))
    return { notReady: 'The start and the solution build different folders.' };

  // Any file that neither of them needs might be notes on the answer.
  const imported = Object.keys({ ...start.files, ...solution.files });
  const leftovers = leftoverPatches(start, chosenFiles(engine, start, { imported }), solution);
  const picked = new Map([...leftovers.map((path) => [path, false] as const), ...(choices.picked ?? [])]);
  // The goal is built from the masked solution, so that a generated name has the hash that a learner will get.
  const { solution: masked = solution, ...shared } = prepareShare(
    engine,
    start,
    { ...choices, imported, picked },
    solution,
  );
  const exercise = {
    task: shared.workspace.exercise?.task ?? '',
    goal: stockResultOf(engine, masked).stdout,
    base: baseOf(engine, shared.workspace, masked),
  };
  const [shortfall] = checkExerciseAnswer(engine, masked, exercise).shortfalls;
  if (shortfall) return { notReady: `The solution would not pass. ${shortfall}` };
  return unlessSolved(engine, { ...shared, workspace: { ...shared.workspace, exercise } });
}

/** Passes on an exercise that came in a link. Masking may change its base, whose digests then change with it. */
export function shareReceived(engine: Engine, workspace: Workspace, choices: ShareChoices): Shared | NotReady {
  const shared = prepareShare(engine, workspace, choices);
  const { files, exercise } = shared.workspace;
  if (!exercise?.base) return unlessSolved(engine, shared);
  const digests = Object.entries(exercise.base).map(([path, digest]) => {
    const isUnedited = digestOf(contentIn(workspace.files, path) ?? '') === digest;
    return [path, isUnedited ? digestOf(contentIn(files, path) ?? '') : digest];
  });
  const base = Object.fromEntries(digests);
  return unlessSolved(engine, { ...shared, workspace: { ...shared.workspace, exercise: { ...exercise, base } } });
}

/** Files that pass the check are a solution, whoever calls them the start. */
function unlessSolved(engine: Engine, shared: Shared): Shared | NotReady {
  const { exercise } = shared.workspace;
  return exercise && checkExerciseAnswer(engine, shared.workspace, exercise).shortfalls.length === 0
    ? { notReady: 'The files that learners would get solve the exercise already. Take the solution out of them.' }
    : shared;
}

/** The solution's own patches, where the start only stopped listing them. */
function leftoverPatches(start: Workspace, needed: Files, { files }: Workspace): string[] {
  return Object.entries(files)
    .filter(([path]) => isKustomization(path))
    .flatMap(([path, content]) =>
      kustomizationPaths(sourceOf(path, content))
        .filter(({ field }) => /^(patch|replacements|transformers)/i.test(field))
        .map((entry) => joinPath(dirName(path), entry.path)),
    )
    .filter((path) => !Object.hasOwn(needed, path) && sameContent(start.files[path], files[path]));
}

/** The resources and the other layers that the solution reads and leaves alone. */
function baseOf(engine: Engine, start: Workspace, solution: Workspace): Record<string, string> {
  const { trace } = stockResultOf(engine, solution);
  const loaded = new Set(
    stepsOf(trace).flatMap(({ step: { action, changes } }) =>
      action === 'load' ? changes.map(({ after }) => after?.node.source?.file) : [],
    ),
  );
  const dir = joinPath(solution.dir);
  const isBase = (path: string): boolean =>
    loaded.has(path) || !isWithin(path, dir) || (isKustomization(path) && dirName(path) !== dir);
  const paths = solution.mode === 'kustomize' ? [...trace.filesRead].filter(isBase) : [RESOURCE_FILE];
  return Object.fromEntries(
    paths.flatMap((path) => {
      const content = contentIn(start.files, path);
      return content !== undefined && sameContent(content, solution.files[path]) ? [[path, digestOf(content)]] : [];
    }),
  );
}
