// The errors and warnings that the newer version has, and the older one had not.
import type { CheckDiagnostic } from '../../api.ts';
import { groupBy } from '../../group.ts';
import { textIn } from '../../input.ts';
import { ignoredIn } from '../check/ignore-comments.ts';
import { bySeverityAndPlace, problemsIn } from '../check/merge.ts';
import type { Version } from './version.ts';

export function newProblems(older: Version, newer: Version, reached: readonly string[]): CheckDiagnostic[] {
  const suspected = newAmong(older, newer, reached).map(({ file }) => file);
  if (suspected.length === 0) return [];
  // Another user of the same file may need an entry that looks dead, or may have had the problem all along.
  const ids = [...new Set([...reached, ...older.readersOf(suspected), ...newer.readersOf(suspected)])];
  const isReached = new Set(reached);
  return newAmong(older, newer, ids).filter(({ builds }) => builds.some((id) => isReached.has(id)));
}

function problemsOf(version: Version, ids: readonly string[]): CheckDiagnostic[] {
  const isIgnored = ignoredIn(version.input.files);
  return problemsIn(ids.flatMap((id) => (version.topLevel.has(id) && version.report(id)) || []))
    .sort(bySeverityAndPlace)
    .map(({ diagnostic }) => diagnostic)
    .filter((diagnostic) => diagnostic.severity !== 'note' && !isIgnored(diagnostic));
}

/** An edit may move a problem to another line or file, or change a name in its message. */
const IDENTITIES: readonly ((problem: CheckDiagnostic, version: Version) => unknown[])[] = [
  ({ file, message }) => [file, message],
  ({ file, line }, { input }) => [file, textIn(input.files, file).split('\n', line).at(-1)?.trim()],
  ({ message }) => [message],
];

function newAmong(older: Version, newer: Version, ids: readonly string[]): CheckDiagnostic[] {
  const problems = problemsOf(newer, ids);
  const unpaired = new Set(problems.length > 0 ? problemsOf(older, ids) : []);
  const partners = new Map<CheckDiagnostic, CheckDiagnostic>();
  for (const identify of IDENTITIES) {
    const keyOf = (one: CheckDiagnostic, version: Version): string => [one.code, ...identify(one, version)].join('\0');
    const waiting = groupBy([...unpaired], (one) => keyOf(one, older));
    for (const problem of problems) {
      const partner = partners.has(problem) ? undefined : waiting.get(keyOf(problem, newer))?.shift();
      if (partner && unpaired.delete(partner)) partners.set(problem, partner);
    }
  }
  return problems.flatMap((problem) => {
    if (!partners.has(problem)) return problem;
    // An old error is news for a build that did not fail before.
    const builds = problem.severity === 'error' ? problem.builds.filter((id) => !older.run(id)?.exit) : [];
    return builds.some((id) => newer.run(id)?.exit) ? { ...problem, builds } : [];
  });
}
