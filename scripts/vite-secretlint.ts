import type { Plugin } from 'vite';

/**
 * Replaces secretlint's imports of Node modules and cryptography with empty modules. They are used only by a rule for
 * key files on disk, which we never run.
 */
export function secretlintWithoutNode(): Plugin {
  const EMPTY = '\0no-node-module';
  return {
    name: 'secretlint-without-node',
    enforce: 'pre',
    resolveId: (id, importer, { kind }) =>
      importer?.includes('@secretlint') && (id.startsWith('node:') || kind === 'dynamic-import') ? EMPTY : undefined,
    load: (id) => (id === EMPTY ? 'export default {};' : undefined),
  };
}
