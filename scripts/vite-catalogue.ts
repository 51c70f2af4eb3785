// Turns the catalogue of errors into plain data at build time. Its entries are written beside their rules, so bundling
// them directly would make "Look up an error" load half of the engine.
import { fileURLToPath } from 'node:url';
import { normalizePath, type Plugin, runnerImport } from 'vite';

const MODULE = normalizePath(fileURLToPath(new URL('../src/lessons/catalogue/sections.ts', import.meta.url)));

export function catalogueAsData(): Plugin {
  return {
    name: 'catalogue-as-data',
    apply: 'build',
    async load(id) {
      if (id !== MODULE) return undefined;
      const { module } = await runnerImport<{ SECTIONS: unknown }>(MODULE);
      return `export const SECTIONS = ${JSON.stringify(module.SECTIONS)};`;
    },
  };
}
