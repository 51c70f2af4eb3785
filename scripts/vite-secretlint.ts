import type { Plugin } from 'vite';

/** Only a rule that we never run, for key files on a disk, uses the Node modules and the cryptography that secretlint imports. */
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
