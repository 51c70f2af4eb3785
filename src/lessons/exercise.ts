import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import type { Engine, FileContent, Result } from '../engine/api.ts';
import { bytesOf, contentIn } from '../engine/exports/files.ts';
import { attempt, code, Stop } from '../engine/exports/support.ts';
import type { Resource } from '../engine/exports/trace.ts';
import { readDocuments, sourceOf, toJsonForm } from '../engine/exports/yaml.ts';
import { resultOf } from '../workspace/run.ts';
import type { Exercise, Workspace } from '../workspace/workspace.ts';
import { byIdentity, shortfallsOf } from './shortfalls.ts';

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
  if (result.exit !== 0) {
    const { tool } = result.trace;
    const failure =
      resultOf(engine, answer).exit === 0
        ? `The real ${tool} ignores \`createParent\`, and fails. Do without it.`
        : `${tool} fails. The reason is under Problems.`;
    return { shortfalls: [...edits, failure], goal };
  }
  const output = byIdentity(result.trace.output.map(({ node }) => node));
  const unread = base
    .filter(([path]) => answer.mode === 'kustomize' && !result.trace.filesRead.has(path))
    .map(([path]) => `${code(path)} is the base, and the build no longer reads it. Patch it instead of replacing it.`);
  const shortfalls = [...(edits.length > 0 ? edits : unread), ...shortfallsOf(output, goal)];
  return { shortfalls: shortfalls.length > 0 ? shortfalls : warningsOf(result), goal, output };
}

export function stockResultOf(engine: Engine, workspace: Workspace): Result {
  return resultOf(engine, { ...workspace, flags: { ...workspace.flags, stock: true } });
}

/** Spaces at the ends of lines and blank lines do not count, as an editor may add or drop them. */
export function digestOf(content: FileContent): string {
  const significant = typeof content === 'string' ? content.split('\n').map((line) => line.trimEnd()) : undefined;
  return bytesToHex(sha256(bytesOf(significant?.filter(Boolean).join('\n') ?? content))).slice(0, 12);
}

/** A goal counts by what it says, not by its layout. */
function resourcesIn(text: string): Resource[] | undefined {
  const documents = attempt(() => readDocuments(sourceOf('goal', text)).map((node) => toJsonForm(node)));
  return documents instanceof Stop || !documents.every((node) => node.kind === 'map')
    ? undefined
    : byIdentity(documents);
}

function warningsOf(result: Result): string[] {
  return result
    .explain()
    .flatMap(({ severity, message }) => (severity === 'note' ? [] : `A warning stands: ${message}`));
}
