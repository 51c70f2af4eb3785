// The result of moving, deleting or adding files: the changed files, and the effect on each build.
import type { FileContent, Files } from '../../api.ts';
import type { KustomizeInput } from '../../kustomize/stage.ts';
import type { Runner } from '../../trace/trace.ts';
import { printedBy, projectOf } from '../cache.ts';
import type { Build } from '../project.ts';

/** Whole contents by path. Null deletes the file. */
export type Contents = Readonly<Record<string, FileContent | null>>;

export interface FileChange {
  readonly changes: Contents;
  /** The folder to build afterwards. */
  readonly dir: string;
  /** Maps the old path of each moved file to its new path. */
  readonly moved: ReadonlyMap<string, string>;
  /** The files whose entries were edited, by their new paths. */
  readonly edited: readonly string[];
  /** A build that is in neither this list nor `unchecked` prints what it printed before. */
  readonly effects: readonly BuildEffect[];
  /** The ids of the builds that read a changed path, but fail both before and after. */
  readonly unchecked: readonly string[];
  /** What else the user should know, in sentences. */
  readonly notes: readonly string[];
}

export interface BuildEffect {
  /** The build's id before the change. */
  readonly id: string;
  readonly outcome: 'fails' | 'differs' | 'works' | 'gone';
  /** For a build that fails. */
  readonly stderr?: string;
}

export function withContents(files: Files, changes: Contents): Files {
  return Object.fromEntries(
    Object.entries({ ...files, ...changes }).filter(([, content]) => content !== null),
  ) as Files;
}

/** Rebuilds each build that reads a changed path. `newDirOf` says where a build's folder went. */
export function outcomeOf(
  changes: Contents,
  input: KustomizeInput,
  runner: Runner,
  newDirOf = (dir: string): string => dir,
): FileChange {
  const before = projectOf(input, runner);
  const after = projectOf({ ...input, files: withContents(input.files, changes) }, runner);
  const remaining = new Map(after.builds.map((build) => [build.id, build]));
  const shown = before.idOf(input.dir);
  const isJudged = ({ dir, role }: Build): boolean => role === 'top-level' || role === 'base' || dir === shown;

  const unchecked: string[] = [];
  const effectOn = (build: Build): BuildEffect | [] => {
    const { id } = build;
    const moved = remaining.get(build.deployed ? id.replace(/^[^#]*/, newDirOf) : newDirOf(id));
    if (!moved) return { id, outcome: 'gone' };
    const [old, now] = [printedBy(build, before, runner), runner(moved.input)];
    if (old.exit !== 0 && now.exit !== 0) unchecked.push(id);
    if (old.exit !== 0) return now.exit === 0 ? { id, outcome: 'works' } : [];
    if (now.exit !== 0) return { id, outcome: 'fails', stderr: now.stderr.trimEnd() };
    return now.stdout === old.stdout ? [] : { id, outcome: 'differs' };
  };
  const effects = before.readersOf(Object.keys(changes)).filter(isJudged).flatMap(effectOn);
  const dir = remaining.has(newDirOf(shown)) ? newDirOf(shown) : (after.builds[0]?.dir ?? '.');
  return { changes, dir, effects, unchecked, moved: new Map(), edited: [], notes: [] };
}

/** Whether a path of the workspace is this file or folder, or lies in it. */
export function isAtOrBelow(path: string, parent: string): boolean {
  return parent === '.' || path === parent || path.startsWith(`${parent}/`);
}

/** Explains why a file or folder cannot be created at `path`, given the `others` that exist. Undefined if it can. */
export function objectionToPath(path: string, others: readonly string[]): string | undefined {
  if (path === '.') return 'Give it a name.';
  if (/^(\/|\.\.(\/|$))|\\/.test(path)) return 'Write a path inside the workspace, such as base/app.yaml.';
  const clash = others.find((other) => isAtOrBelow(path, other) || isAtOrBelow(other, path));
  if (clash === undefined) return undefined;
  return isAtOrBelow(path, clash) ? `${clash} already exists.` : `${path} is a folder that already exists.`;
}
