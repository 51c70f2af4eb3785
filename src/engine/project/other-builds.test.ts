// The judge builds every overlay before and after a change, on an engine of its own, and compares what they print.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { conversionsOf, patchesIn } from '../author/convert.ts';
import { findingsOn } from '../engine.ts';
import { createEngine } from '../index.ts';
import { createRunner } from '../runner.ts';
import { repository } from './testing/repositories.ts';

const DEV = 'overlays/dev';
const SEED = Number(process.env.SEED ?? 12);
const RUNS = Number(process.env.RUNS ?? 60);

function judgeOf({ files, overlays }) {
  const engine = createEngine();
  const build = (dir, changes = {}) => {
    const changed = Object.entries({ ...files, ...changes }).filter(([, text]) => text !== null);
    return engine.build({ files: Object.fromEntries(changed), dir, stock: true });
  };
  const warningsOf = (result) => result.explain().flatMap(({ severity, code }) => (severity === 'warning' ? code : []));
  const before = new Map(overlays.map((dir) => [dir, build(dir)]));
  const changedBy = ({ changes }) =>
    overlays.filter((dir) => {
      const { exit, stdout } = before.get(dir);
      return dir !== DEV && exit === 0 && build(dir, changes).stdout !== stdout;
    });

  return {
    build,
    changedBy,
    expectSound(fixes) {
      const harm = fixes.map(changedBy);
      expect(fixes.map(({ alsoChanges = [] }) => alsoChanges.toSorted())).toEqual(harm.map((dirs) => dirs.toSorted()));
      const isHarmful = harm.map((dirs) => dirs.length > 0);
      expect(isHarmful).toEqual(isHarmful.toSorted());
      if (before.get(DEV).exit !== 0) {
        // A build that fails shows its warnings only once it works, so those count that are on a line which is new.
        const written = new Set(Object.values(files).flatMap((text) => text.split('\n').map((line) => line.trim())));
        for (const { title, changes } of fixes) {
          const isOnNewLine = ({ file, line }) =>
            changes[file] && !written.has(changes[file].split('\n')[line - 1].trim());
          const warnings = build(DEV, changes)
            .explain()
            .filter(({ severity }) => severity === 'warning');
          expect(
            warnings.filter(isOnNewLine).map(({ message }) => message),
            title,
          ).toEqual([]);
        }
        return;
      }
      for (const { title, changes, note = '' } of fixes) {
        const after = build(DEV, changes);
        expect(after.exit, title).toBe(0);
        const left = warningsOf(before.get(DEV));
        const added = warningsOf(after).filter((code) => !left.includes(code) || !left.splice(left.indexOf(code), 1));
        if (!note.includes('It draws a warning')) expect(added, title).toEqual([]);
      }
    },
  };
}

function check(property) {
  fc.assert(fc.property(repository, property), { seed: SEED, numRuns: RUNS, endOnFailure: true });
}

test('a fix declares each build that it changes, and where the build fails the first one changes none', () => {
  let harmful = 0;
  check((repo) => {
    const judge = judgeOf(repo);
    for (const { severity, fixes } of createEngine().build({ files: repo.files, dir: DEV, stock: true }).explain()) {
      judge.expectSound(fixes);
      if (severity === 'error' && fixes[0]) expect(judge.changedBy(fixes[0]), fixes[0].title).toEqual([]);
      for (const fix of fixes.filter(({ note }) => note?.includes('The output stays the same'))) {
        expect(judge.changedBy(fix)).toEqual([]);
        expect(judge.build(DEV, fix.changes).stdout).toBe(judge.build(DEV).stdout);
      }
      harmful += fixes.filter(({ alsoChanges }) => alsoChanges).length;
    }
  });
  expect(harmful).toBeGreaterThan(5);
});

test('a fix names each overlay that it changes, where that does not build for want of a chart', () => {
  let unchecked = 0;
  check((repo) => {
    const judge = judgeOf(repo);
    const files = { ...repo.files };
    for (const dir of repo.overlays.filter((dir) => dir !== DEV))
      files[`${dir}/kustomization.yaml`] += '\nhelmCharts: [{name: redis}]\n';
    for (const { fixes } of createEngine().build({ files, dir: DEV, stock: true }).explain()) {
      for (const fix of fixes) {
        expect(fix.unchecked ?? [], fix.title).toEqual(expect.arrayContaining(judge.changedBy(fix)));
        unchecked += judge.changedBy(fix).length;
      }
    }
  });
  expect(unchecked).toBeGreaterThan(5);
});

const EDITS = [
  (text) => text.replace('eu-west', 'us-east'),
  (text) => text.replaceAll('cost: retail', 'cost: lab'),
  (text) => text.replaceAll('dev-', 'live-'),
  (text) => text.replace(/ +- --a\n(?= +- )/, ''),
  (text) => text.replace(/key: (spot|dedicated)/, 'key: other'),
  (text) => text.replace('image: app:1', 'image: app:2'),
];

test('the first proposal for an edit of the output changes no other build, and the rest declare theirs', () => {
  let proposed = 0;
  check((repo) => {
    const judge = judgeOf(repo);
    const { stdout } = judge.build(DEV);
    for (const edited of EDITS.map((edit) => edit(stdout)).filter((text) => text !== stdout)) {
      const fixes = createEngine().patchesFor({ files: repo.files, dir: DEV }, edited);
      judge.expectSound(fixes);
      expect(judge.changedBy(fixes[0]), fixes[0].title).toEqual([]);
      expect(judge.build(DEV, fixes[0].changes).stdout).toBe(edited);
      proposed++;
    }
  });
  expect(proposed).toBeGreaterThan(10);
});

test('a conversion keeps the output of this build, and declares each other build that it changes', () => {
  let converted = 0;
  check((repo) => {
    const judge = judgeOf(repo);
    const runner = createRunner();
    const run = runner({ tool: 'kustomize', files: repo.files, dir: DEV });
    for (const file of run.trace.filesRead) {
      for (const { line } of patchesIn(run.trace, file)) {
        const fixes = conversionsOf(run, { file, line }, runner, findingsOn(runner)).flatMap(({ fix }) => fix ?? []);
        judge.expectSound(fixes);
        for (const { changes } of fixes) expect(judge.build(DEV, changes).stdout).toBe(run.stdout);
        converted += fixes.length;
      }
    }
  });
  expect(converted).toBeGreaterThan(5);
});
