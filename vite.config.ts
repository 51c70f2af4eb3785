import { fileURLToPath } from 'node:url';
import react from '@vitejs/plugin-react';
import { defineConfig, normalizePath, type Plugin } from 'vite';
import { catalogueAsData } from './scripts/vite-catalogue.ts';
import { offline } from './scripts/vite-offline.ts';
import { secretlintWithoutNode } from './scripts/vite-secretlint.ts';

const LAZY_RE2 = normalizePath(fileURLToPath(new URL('src/app/worker/lazy-re2.ts', import.meta.url)));

function lazyRe2(): Plugin {
  return {
    name: 'lazy-re2',
    enforce: 'pre',
    resolveId: (id, importer) => (id === 're2js' && importer !== LAZY_RE2 ? LAZY_RE2 : undefined),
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
