// What a copy of a Flux or Argo CD build needs, and what it can do without.
import type { Engine, Result } from '../../engine/api.ts';
import { idOf } from '../../engine/exports/trace.ts';
import { chainOf } from '../chain.ts';
import { onlyFiles } from '../files.ts';
import { resultOf } from '../run.ts';
import type { Workspace } from '../workspace.ts';

const MOST_REBUILDS = 200;

function printsSame(a: Result, b: Result): boolean {
  return a.stdout === b.stdout && a.stderr === b.stderr;
}

/** The same build, started from each later object of its chain as that is written. The shortest comes first. */
export function shorterChains(workspace: Workspace, { trace }: Result): Workspace[] {
  const { via = [] } = workspace;
  const shorter = chainOf(trace).flatMap(({ object }, index) => {
    const first = `${object.source?.file}#${idOf(object).name}`;
    return index > 0 ? { ...workspace, via: [first, ...via.slice(index + 1)] } : [];
  });
  return shorter.toReversed();
}

/** Leaves out the parents that make no difference. The first one reads a whole cluster's folder, Flux itself included. */
export function withShortestVia(engine: Engine, workspace: Workspace): Workspace {
  if (!workspace.via) return workspace;
  const result = resultOf(engine, workspace);
  const problemsOf = ({ explain }: Result): string =>
    JSON.stringify(explain().map(({ code, file, line }) => [code, file, line]));
  const isAlike = (other: Result): boolean => printsSame(other, result) && problemsOf(other) === problemsOf(result);
  return shorterChains(workspace, result).find((shorter) => isAlike(resultOf(engine, shorter))) ?? workspace;
}

/** Without the answers that the user gave for other builds, which may name a private repository. */
export function withAnswersUsed(engine: Engine, workspace: Workspace): Workspace {
  const { sources: _sources, variables: _variables, ...bare } = workspace;
  if (!workspace.via) return bare;
  const used = (['sources', 'variables'] as const).flatMap((field) => {
    const answers = Object.entries(workspace[field] ?? {});
    const needed = answers.filter(([key]) => {
      const others = Object.fromEntries(answers.filter(([other]) => other !== key));
      return !printsSame(resultOf(engine, { ...workspace, [field]: others }), resultOf(engine, workspace));
    });
    return needed.length > 0 ? [[field, Object.fromEntries(needed)]] : [];
  });
  return { ...bare, ...Object.fromEntries(used) };
}

/**
 * Those of the `optional` files that the build does not read, yet would come out otherwise without: the GitRepository
 * that tells which repository this is, say, or any one file of a folder that a generator lists. They are found by halving.
 */
export function decidingFiles(engine: Engine, workspace: Workspace, optional: ReadonlySet<string>): string[] {
  const wanted = resultOf(engine, workspace);
  const deciding: string[] = [];
  let dropped = new Set<string>();
  const groups = optional.size > 0 ? [[...optional]] : [];
  for (let left = MOST_REBUILDS, group = groups.pop(); group && left > 0; left--, group = groups.pop()) {
    const more = new Set([...dropped, ...group]);
    const files = onlyFiles(workspace.files, (path) => !more.has(path));
    if (printsSame(resultOf(engine, { ...workspace, files }), wanted)) dropped = more;
    else if (group.length === 1) deciding.push(...group);
    else groups.push(group.slice(group.length / 2), group.slice(0, group.length / 2));
  }
  return deciding;
}
