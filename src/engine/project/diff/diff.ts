// Compares every top-level build between two versions of the files.
import type { BuildDiff, DiffDiagnostic, DiffResult } from '../../api.ts';
import { sameContent } from '../../content.ts';
import { groupBy } from '../../group.ts';
import { contentIn } from '../../input.ts';
import type { Runner } from '../../trace/trace.ts';
import type { ProjectInput } from '../check/check.ts';
import { maskerFor } from './mask.ts';
import { newProblems } from './new-problems.ts';
import { changedResources } from './resources.ts';
import type { DiffRules } from './rules.ts';
import { Version } from './version.ts';

export function diffAll(before: ProjectInput, after: ProjectInput, runner: Runner, rules: DiffRules): DiffResult {
  const [older, newer] = [new Version(before, runner, rules), new Version(after, runner, rules)];
  // A folder that an overlay starts or stops listing is neither deleted nor added.
  const ids = [...new Set([...newer.topLevel, ...older.topLevel])];
  const reached = reachedAmong(ids, older, newer);
  const mask = maskerFor([...older.runs(reached), ...newer.runs(reached)], [before.variables, after.variables]);
  const builds: BuildDiff[] = [];
  const notCompared: string[] = [];
  const refusals: DiffDiagnostic[] = [];
  for (const id of reached) {
    const [old, now] = [older.run(id), newer.run(id)];
    if (now?.exit) {
      if (!old?.exit && newer.report(id)?.state === 'failed') builds.push({ id, change: 'broken', resources: [] });
      else notCompared.push(id);
    } else if (old?.exit) {
      if (now && older.report(id)?.state === 'not-checked') notCompared.push(id);
      else builds.push({ id, change: now ? 'repaired' : 'deleted', resources: [] });
    } else if (old?.stdout !== now?.stdout) {
      const changed = changedResources(old?.trace, now?.trace, mask, rules);
      const change = !old ? 'added' : now ? 'changed' : 'deleted';
      if (change !== 'changed' || changed.length > 0)
        builds.push({ id, change, resources: changed.map(({ diff }) => diff) });
      for (const { refused } of changed) refusals.push(...refused.map((one) => ({ ...one, builds: [id] })));
    }
  }
  const merged = [...groupBy(refusals, ({ file, line, message }) => [file, line, message].join('\0')).values()].map(
    (same) => ({ ...(same[0] as DiffDiagnostic), builds: [...new Set(same.flatMap((one) => one.builds))] }),
  );
  const diagnostics = [...newProblems(older, newer, reached), ...merged].map(
    ({ code, severity, message, why, file, line, builds }) => {
      return { code, severity, message: mask.prose(message), why: mask.prose(why), file, line, builds };
    },
  );
  return { builds, notCompared, diagnostics, buildCount: ids.length };
}

/** The ids of the builds that may differ. */
function reachedAmong(ids: string[], older: Version, newer: Version): string[] {
  const [{ files: oldFiles, ...oldSettings }, { files, ...settings }] = [older.input, newer.input];
  const changed = Object.keys({ ...oldFiles, ...files }).filter(
    (path) => !sameContent(contentIn(oldFiles, path), contentIn(files, path)),
  );
  if (JSON.stringify(oldSettings) !== JSON.stringify(settings)) return ids;
  const readers = new Set([...older.readersOf(changed), ...newer.readersOf(changed)]);
  // Flux and Argo CD builds were run in order to find them, and may depend on what other builds print.
  const deployed = [older, newer].map((version) => version.deployedOutputs());
  return ids.filter(
    (id) => readers.has(id) || older.has(id) !== newer.has(id) || deployed[0]?.get(id) !== deployed[1]?.get(id),
  );
}
