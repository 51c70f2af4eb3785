// Runs random histories on the model and on a real API server, and counts how far they agree.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { stringify } from 'yaml';
import { createEngine } from '../../../src/engine/index.ts';
import { type ClusterCase, type Printed, runScript } from '../../../src/engine/testing/cases.ts';
import { steadyCommands } from '../../../src/engine/testing/steady.ts';
import { runRealScript } from '../../real-cluster.ts';
import { Random } from '../random.ts';
import { runRequests } from './requests.ts';
import { scriptOf } from './script.ts';
import { randomHistory } from './steps.ts';

interface Options {
  readonly tool: 'cluster' | 'server';
  readonly firstSeed: number;
  readonly count: number;
  readonly showsStderr: boolean;
}

/** Each check must hold for every command of a script, and for this share of the scripts. */
const CHECKS = {
  verdict: { share: 0.99, same: (a: Printed, b: Printed) => a.exit === b.exit },
  'stored object': { share: 0.97, same: (a: Printed, b: Printed) => a.exit === b.exit && a.stdout === b.stdout },
  stderr: { share: 0, same: (a: Printed, b: Printed) => a.stderr === b.stderr },
};

const engine = createEngine();

/** Gives the exit status. Without a server, it runs this program again beside a new one. */
export async function compareClusters({ tool, firstSeed, count, showsStderr }: Options): Promise<number> {
  if (!process.env.PATCHLAB_SERVER) {
    const starter = fileURLToPath(new URL('../../with-servers.sh', import.meta.url));
    return (
      spawnSync(starter, [process.execPath, ...process.execArgv, ...process.argv.slice(1)], { stdio: 'inherit' })
        .status ?? 1
    );
  }
  console.log(`# seeds ${firstSeed} to ${firstSeed + count - 1}`);
  const tallies = Object.entries(CHECKS).map(([name, check]) => ({ name, ...check, agreed: 0 }));
  const accepted: boolean[] = [];
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    // kubectl takes far longer to start than the server to answer, so its scripts are shorter.
    const history = randomHistory(new Random(seed), tool === 'cluster' ? 2 : 5);
    const script = scriptOf(history);
    const ran =
      tool === 'cluster' ? { real: await runRealScript(script), ours: runEngine(script) } : await runRequests(history);
    const [real, ours] = [steadyCommands(ran.real, script), steadyCommands(ran.ours, script)];
    accepted.push(...real.map(({ exit }) => exit === 0));
    let isReported = false;
    for (const tally of tallies) {
      const at = real.findIndex((printed, index) => !tally.same(printed, ours[index] ?? CRASHED));
      if (at < 0) tally.agreed++;
      else if (!isReported && (tally.share > 0 || showsStderr)) {
        isReported = true;
        const name = `seed ${seed}: ${tally.name} of command ${at + 1}`;
        console.log(stringify([{ name, ...script, real: real[at], engine: ours[at] }], { lineWidth: 0 }));
      }
    }
  }
  console.log(`# the real server accepted ${accepted.filter(Boolean).length} of ${accepted.length} commands`);
  for (const { name, agreed } of tallies) console.log(`${name}: the same in ${agreed} of ${count} scripts`);
  return Number(tallies.some(({ agreed, share }) => agreed < share * count));
}

const CRASHED: Printed = { exit: -1, stdout: '', stderr: '' };

function runEngine(script: ClusterCase): Printed[] {
  try {
    return runScript(engine, script);
  } catch (error) {
    return [{ ...CRASHED, stderr: String((error as Error).stack) }];
  }
}
