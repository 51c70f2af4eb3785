import { createEngine } from '../../src/engine/index.ts';
import { type Case, type Printed, runCase } from '../../src/engine/testing/cases.ts';
import { runRealTool } from '../real-tools.ts';

export interface Comparison {
  /** `stderr`: only stderr differs. `skipped`: the real tool hung, or its output varies from run to run. */
  readonly verdict: 'same' | 'stderr' | 'different' | 'skipped';
  readonly real: Printed;
  readonly ours: Printed;
}

const TIMEOUT = 10_000;

/** The exit status recorded for a process that was killed, or for an engine that threw. */
const NO_EXIT = -1;

/** One engine for all inputs, so that its caches are tested too. */
const engine = createEngine();

function runEngine(testCase: Case): Printed {
  try {
    const { exit, stdout, stderr } = runCase(engine, testCase);
    return { exit, stdout, stderr };
  } catch (error) {
    return { exit: NO_EXIT, stdout: '', stderr: String((error as Error).stack) };
  }
}

/** A Go panic exits with 2 where the engine exits with 1, so all failing statuses count as equal. */
function sameOutput(a: Printed, b: Printed): boolean {
  return Math.min(a.exit, 1) === Math.min(b.exit, 1) && a.stdout === b.stdout;
}

/** Go iterates over maps in random order, so the real tool is rerun up to `retries` times to confirm a difference. */
export async function compare(testCase: Case, retries: number): Promise<Comparison> {
  const real = await runRealTool(testCase, TIMEOUT);
  const ours = runEngine(testCase);
  if (real.exit === NO_EXIT) return { verdict: 'skipped', real, ours };
  if (sameOutput(real, ours)) {
    return { verdict: real.stderr === ours.stderr || /^panic: /m.test(real.stderr) ? 'same' : 'stderr', real, ours };
  }
  for (let retry = 0; retry < retries && ours.exit !== NO_EXIT; retry++) {
    if (!sameOutput(await runRealTool(testCase, TIMEOUT), real)) return { verdict: 'skipped', real, ours };
  }
  return { verdict: 'different', real, ours };
}
