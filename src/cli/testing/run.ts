import { vi } from 'vitest';

/** Runs a command in a folder, and returns its exit status and what it printed. */
export function run(
  command: (args: string[]) => number,
  cwd: string,
  args: string[],
  env: Record<string, string> = { FORCE_COLOR: '0' },
): { exit: number; stdout: string; stderr: string } {
  const printed = { stdout: '', stderr: '' };
  const home = process.cwd();
  for (const stream of ['stdout', 'stderr'] as const) {
    vi.spyOn(process[stream], 'write').mockImplementation((text) => {
      printed[stream] += text;
      return true;
    });
  }
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  process.chdir(cwd);
  try {
    return { exit: command(args), ...printed };
  } finally {
    process.chdir(home);
    vi.restoreAllMocks();
    vi.unstubAllEnvs();
  }
}
