import { fileURLToPath } from 'node:url';
import react from '@vitejs/plugin-react';
import { defineConfig, normalizePath, type Plugin } from 'vite';
import { catalogueAsData } from './scripts/vite-catalogue.ts';
import { offline } from './scripts/vite-offline.ts';

const LAZY_RE2 = normalizePath(fileURLToPath(new URL('src/app/worker/lazy-re2.ts', import.meta.url)));

function lazyRe2(): Plugin {
  return {
    name: 'lazy-re2',
    enforce: 'pre',
    resolveId: (id, importer) => (id === 're2js' && importer !== LAZY_RE2 ? LAZY_RE2 : undefined),
  };
}

/** Only a rule that we never run, for key files on a disk, uses the Node modules and the cryptography that secretlint imports. */
function secretlintWithoutNode(): Plugin {
  const EMPTY = '\0no-node-module';
  return {
    name: 'secretlint-without-node',
    enforce: 'pre',
    resolveId: (id, importer, { kind }) =>
      importer?.includes('@secretlint') && (id.startsWith('node:') || kind === 'dynamic-import') ? EMPTY : undefined,
    load: (id) => (id === EMPTY ? 'export default {};' : undefined),
  };
}

export default defineConfig({
  // Relative, so that the site works under any path.
  base: './',
  plugins: [react(), catalogueAsData(), offline()],
  worker: { format: 'es', plugins: () => [lazyRe2(), secretlintWithoutNode()] },
  build: {
    outDir: 'dist/app',
    license: { fileName: 'licenses.md' },
    // Monaco is one large chunk, and loads after the first output.
    chunkSizeWarningLimit: 5000,
    reportCompressedSize: false,
  },
});
