// The fixes that leave the output of every build the same. They are tried many at a time, so that the number of
// rebuilds grows with the builds, and not with builds times fixes.
import type { Files, Fix } from '../../api.ts';
import { addTo, groupBy } from '../../group.ts';
import { contentIn, withChanges } from '../../input.ts';
import type { Runner } from '../../trace/trace.ts';
import type { Build } from '../project.ts';
import type { BuildReport } from './build-report.ts';
import { isOutside, type Problem, readersByFile } from './merge.ts';
import type { CheckRules } from './rules.ts';

/** A check that has run all its builds. */
interface Finished {
  readonly input: { readonly files: Files };
  readonly builds: readonly Build[];
  readonly reports: readonly BuildReport[];
  problems(): Problem[];
}

/** A fix holds whole texts, so a round changes each file once. */
const MOST_ROUNDS = 10;

export function safeFixes(
  first: Finished,
  check: (files: Files) => Finished,
  runner: Runner,
  rules: CheckRules,
): Fix[] {
  const applied: Fix[] = [];
  for (let round = 0, current = first; round < MOST_ROUNDS; round++) {
    const fixes = oneRound(current, runner, rules);
    if (fixes.length === 0) break;
    applied.push(...fixes);
    current = check(withFixes(current.input.files, fixes));
  }
  return applied;
}

function withFixes(files: Files, fixes: readonly Fix[]): Files {
  return withChanges(files, Object.fromEntries(fixes.flatMap(({ changes }) => Object.entries(changes))));
}

function pathsOf({ changes }: Fix): string[] {
  return Object.keys(changes);
}

function oneRound(check: Finished, runner: Runner, rules: CheckRules): Fix[] {
  const { files } = check.input;
  const readers = readersByFile(check.reports);
  const builds = new Map(check.builds.map((build) => [build.id, build]));
  const outputs = new Map<string, string | undefined>();
  const outputOf = (id: string, version: Files): string | undefined => {
    const { exit, stdout } = runner({ ...(builds.get(id) as Build).input, files: version });
    return exit === 0 ? stdout : undefined;
  };
  const oldOutputOf = (id: string): string | undefined => {
    if (!outputs.has(id)) outputs.set(id, outputOf(id, files));
    return outputs.get(id);
  };
  const buildsReading = (fix: Fix): string[] =>
    pathsOf(fix).flatMap((path) => (readers.get(path) ?? []).map(({ id }) => id));
  /** Only edits of text files whose every reader has an output to compare. */
  const canBeVerified = (fix: Fix): boolean =>
    pathsOf(fix).every(
      (path) =>
        !isOutside(path) &&
        readers.has(path) &&
        fix.changes[path] !== null &&
        typeof contentIn(files, path) === 'string',
    ) && buildsReading(fix).every((id) => oldOutputOf(id) !== undefined);

  const accepted: Fix[] = [];
  /** Accepts those of the fixes that change no output. Where a build changes, the fixes that it reads are halved. */
  function accept(fixes: readonly Fix[]): void {
    if (fixes.length === 0) return;
    const version = withFixes(files, [...accepted, ...fixes]);
    const changed = new Set(
      [...new Set(fixes.flatMap(buildsReading))].filter((id) => outputOf(id, version) !== oldOutputOf(id)),
    );
    const suspects = new Set(fixes.filter((fix) => buildsReading(fix).some((id) => changed.has(id))));
    if (suspects.size === 0) accepted.push(...fixes);
    else if (fixes.length > 1) {
      accept(fixes.filter((fix) => !suspects.has(fix)));
      const half = Math.ceil(suspects.size / 2);
      accept([...suspects].slice(0, half));
      accept([...suspects].slice(half));
    }
  }

  const byRank = new Map<number, Fix[]>();
  for (const [id, problems] of groupBy(check.problems(), ({ diagnostic }) => diagnostic.builds[0] ?? '')) {
    const build = builds.get(id);
    if (!build) continue;
    for (const alternatives of rules.harmlessFixes(runner(build.input), new Set(problems.map(({ key }) => key))))
      for (const [rank, fix] of alternatives.filter(canBeVerified).entries()) addTo(byRank, rank, fix);
  }
  for (const fixes of byRank.values()) {
    const taken = new Set(accepted.flatMap(pathsOf));
    accept(
      fixes.filter(
        (fix) => !pathsOf(fix).some((path) => taken.has(path)) && pathsOf(fix).every((path) => taken.add(path)),
      ),
    );
  }
  return accepted;
}
