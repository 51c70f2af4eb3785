// npm run build [-- PART...]: writes the site, the engine module with its types, and the command into dist/.
import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { build } from 'vite';
import { secretlintWithoutNode } from './vite-secretlint.ts';

/** One self-contained module, so that installing the package installs nothing else. */
async function bundle(entry: string, outDir: string, name: string, platform: 'neutral' | 'node'): Promise<void> {
  await build({
    configFile: false,
    publicDir: false,
    plugins: [secretlintWithoutNode()],
    logLevel: 'warn',
    ssr: { noExternal: true, target: platform === 'node' ? 'node' : 'webworker' },
    build: {
      ssr: entry,
      outDir,
      target: 'es2023',
      license: { fileName: 'licenses.md' },
      rolldownOptions: { output: { entryFileNames: name, chunkFileNames: '[name].js' } },
    },
  });
}

const PARTS: Record<string, () => Promise<unknown>> = {
  app: () => build({ logLevel: 'warn' }),
  async engine() {
    await bundle('src/engine/index.ts', 'dist/engine', 'index.js', 'neutral');
    execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.types.json'], {
      stdio: 'inherit',
    });
  },
  async cli() {
    await bundle('src/cli/patchlab.ts', 'dist/cli', 'patchlab.js', 'node');
    chmodSync('dist/cli/patchlab.js', 0o755);
  },
};

const asked = process.argv.slice(2);
for (const [name, write] of Object.entries(PARTS)) if (asked.length === 0 || asked.includes(name)) await write();
