// npm run bench -- [DIR...] [--synthetic TENANTS]... [--runs N] [--edits N] [--no-native]
// Times native kustomize and the built engine in turn on the same input. docs/performance.md explains the columns.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { serialize } from 'node:v8';
import { readFolder } from '../../src/cli/folder.ts';
import type { BuildInput } from '../../src/engine/api.ts';
import { binaryOf, inFolder } from '../real-tools.ts';
import { editPointsOf } from './edits.ts';
import { milliseconds, percentile, printHeadings, printRow } from './report.ts';
import { SYNTHETIC_DIR, syntheticTree } from './synthetic.ts';

interface Measured {
  first: number;
  peak: number;
  held: number;
  heldAfterEdits: number;
  sha256: string;
  narrow: number[];
  wide: number[];
  base: number[];
}

const { values: options, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: {
    synthetic: { type: 'string', multiple: true },
    runs: { type: 'string', default: '3' },
    edits: { type: 'string', default: '20' },
    engine: { type: 'string', default: 'dist/engine/index.js' },
    'no-native': { type: 'boolean' },
  },
});

const MEASURE = fileURLToPath(new URL('measure.mjs', import.meta.url));

function median(values: readonly number[]): number {
  return percentile(values, 0.5);
}

function runNative(dir: string): { ms: number; sha256: string } {
  const args = ['build', dir, '--load-restrictor=LoadRestrictionsNone'];
  const binary = binaryOf('kustomize');
  const start = performance.now();
  // With an empty PATH kustomize cannot start git or helm.
  const stdout = execFileSync(binary, args, {
    env: { PATH: '' },
    maxBuffer: 2 ** 30,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  return { ms: performance.now() - start, sha256: createHash('sha256').update(stdout).digest('hex') };
}

/** Prints one row, and returns how many times faster than kustomize the first build was. */
async function bench(name: string, dir: string): Promise<number> {
  const { workspace } = readFolder(dir, 'needed');
  const input: BuildInput = {
    files: workspace.files,
    dir: workspace.dir,
    stock: true,
    loadRestrictor: 'LoadRestrictionsNone',
  };
  const job = { input, points: editPointsOf(input), edits: Number(options.edits), enginePath: resolve(options.engine) };
  const natives: number[] = [];
  const ours: Measured[] = [];
  await inFolder({}, async (scratch) => {
    writeFileSync(join(scratch, 'job'), serialize(job));
    for (let run = 0; run < Number(options.runs); run++) {
      const printed = execFileSync(process.execPath, ['--expose-gc', MEASURE, join(scratch, 'job')], {
        encoding: 'utf8',
      });
      const measured: Measured = JSON.parse(printed);
      ours.push(measured);
      if (options['no-native']) continue;
      const native = runNative(dir);
      if (native.sha256 !== measured.sha256) throw new Error(`${name}: the outputs differ`);
      natives.push(native.ms);
    }
  });

  const native = median(natives);
  const time = (ms: number): string => milliseconds(ms) + (native / ms ? ` (${(native / ms).toFixed(1)}x)` : '');
  const megabytes = (field: 'peak' | 'held' | 'heldAfterEdits'): string =>
    `${(median(ours.map((one) => one[field])) / 2 ** 20).toFixed(0)} MB`;
  const first = median(ours.map((one) => one.first));
  const bytes = Object.values(input.files).reduce((sum, content) => sum + content.length, 0);
  printRow([
    name,
    `${Math.round(bytes / 1000)} kB`,
    milliseconds(native),
    time(first),
    ...(['narrow', 'wide', 'base'] as const).map((edit) => time(median(ours.flatMap((one) => one[edit])))),
    megabytes('peak'),
    `${megabytes('held')}, ${megabytes('heldAfterEdits')}`,
  ]);
  return native / first;
}

printHeadings([
  'Tree',
  'Input',
  'Native',
  'First build',
  'Patch edit',
  'Widest patch',
  'Base edit',
  'Peak',
  'Heap before, after edits',
]);

const ratios: number[] = [];
for (const folder of folders) ratios.push(await bench(folder, folder));
for (const tenants of options.synthetic ?? (folders.length > 0 ? [] : ['10', '100'])) {
  await inFolder(syntheticTree(Number(tenants)), (root) => bench(`${tenants} tenants`, join(root, SYNTHETIC_DIR)));
}
if (ratios.length > 1 && !options['no-native']) {
  const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  console.log(
    `\nFirst build of the folders: ${mean.toFixed(1)}x as a geometric mean, ${Math.min(...ratios).toFixed(1)}x at worst.`,
  );
}
