import { vi } from 'vitest';

/** Runs a command in a folder, and returns its exit status and what it printed. */
export function run(command, cwd, args, env = { FORCE_COLOR: '0' }) {
  const printed = { stdout: '', stderr: '' };
  const home = process.cwd();
  for (const stream of ['stdout', 'stderr']) {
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
