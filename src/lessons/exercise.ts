import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import type { Engine, FileContent } from '../engine/api.ts';
import { bytesOf, contentIn } from '../engine/exports/files.ts';
import { code } from '../engine/exports/support.ts';
import type { Resource } from '../engine/exports/trace.ts';
import type { Exercise, Workspace } from '../workspace/workspace.ts';
import { failureOf, resourcesIn, shortfallsOf, stockResultOf, storedAs, warningsOf } from './shortfalls.ts';

export interface ExerciseCheck {
  /** None means that the exercise is solved. */
  readonly shortfalls: readonly string[];
  readonly goal: readonly Resource[];
  /** Paired with the goal by lineage. Missing where there is nothing to compare. */
  readonly output?: readonly Resource[];
}

/** Solved means that the real tool prints the goal, with no warning and with the base as it was. */
export function checkExerciseAnswer(
  engine: Engine,
  answer: Workspace,
  exercise: Omit<Exercise, 'task'>,
): ExerciseCheck {
  const goal = resourcesIn(exercise.goal);
  if (!goal) {
    const shortfalls = ['The goal of this exercise is not a list of resources in YAML, so nothing can match it.'];
    return { shortfalls, goal: [] };
  }
  const result = stockResultOf(engine, answer);
  const base = Object.entries(exercise.base ?? {});
  const edits = base
    .filter(([path, digest]) => digestOf(contentIn(answer.files, path) ?? '') !== digest)
    .map(([path]) => `${code(path)} is the base. Undo your edit there, and patch it instead.`);
  if (result.exit !== 0) return { shortfalls: [...edits, failureOf(engine, answer)], goal };
  const printed = resourcesIn(result.stdout) ?? [];
  const [output, wanted] = result.trace.cluster ? [storedAs(printed), storedAs(goal)] : [printed, goal];
  const unread = base
    .filter(([path]) => answer.mode === 'kustomize' && !result.trace.filesRead.has(path))
    .map(([path]) => `${code(path)} is the base, and the build no longer reads it. Patch it instead of replacing it.`);
  const shortfalls = [...(edits.length > 0 ? edits : unread), ...shortfallsOf(output, wanted)];
  return { shortfalls: shortfalls.length > 0 ? shortfalls : warningsOf(result), goal: wanted, output };
}

/** Spaces at the ends of lines and blank lines do not count, as an editor may add or drop them. */
export function digestOf(content: FileContent): string {
  const significant = typeof content === 'string' ? content.split('\n').map((line) => line.trimEnd()) : undefined;
  return bytesToHex(sha256(bytesOf(significant?.filter(Boolean).join('\n') ?? content))).slice(0, 12);
}
