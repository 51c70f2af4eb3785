// Reads a generator's `envs`, `literals` and `files` as keys and values (kustomize: api/kv/kv.go).
import type { FileContent } from '../../api.ts';
import { contentOf } from '../../content.ts';
import { fail, within } from '../../failure.ts';
import { memoize } from '../../memoize.ts';
import { type Scalar, type Span, stringNode } from '../../yaml/node.ts';
import { createMeter } from '../field-paths/growth.ts';
import type { TreeFile } from '../files/file-tree.ts';
import type { Loader } from '../files/loader.ts';
import { baseName } from '../files/paths.ts';
import type { GeneratorArgs } from '../kustomization/fields.ts';
import { envPairs } from './env-file.ts';

export interface Pair {
  readonly key: Scalar;
  /** A string, or bytes if the content is not valid UTF-8. */
  readonly value: FileContent;
  readonly valueAt: Span;
}

/** Each pair is the same object for as long as its entry and its file are unchanged. */
export function readPairs({ envs, literals, files }: GeneratorArgs, loader: Loader): Pair[] {
  const from = (label: string, entries: readonly Scalar[], read: (entry: Scalar) => Pair | readonly Pair[]): Pair[] =>
    within(
      (message) => `loading KV pairs: ${label} [${entries.map(({ text }) => text).join(' ')}]: ${message}`,
      () => entries.flatMap(read),
    );
  // Count the bytes read, since one large file can be listed any number of times.
  const meter = createMeter();
  const fileAt = (path: Scalar): TreeFile => {
    const file = loader.read(path);
    meter(file.content.length, path);
    return file;
  };
  return [
    ...from('env source files:', envs, (entry) => envPairs(fileAt(entry), entry)),
    ...from('literal sources', literals, literalPair),
    ...from('file sources:', files, (entry) => {
      const { path, pairWith } = fileSourceOf(entry);
      return pairWith(fileAt(path));
    }),
  ];
}

const literalPair = memoize((entry: Scalar): Pair => {
  const equals = entry.text.indexOf('=');
  if (equals < 1) fail({ kind: 'generator-bad-literal', at: entry });
  const value = entry.text.slice(equals + 1).replace(/^(["'])(.*)\1$/s, '$2');
  return { key: stringNode(entry.text.slice(0, equals), entry), value, valueAt: entry };
});

/** Parses an entry of `files`: `path` or `key=path`. */
const fileSourceOf = memoize((entry: Scalar): { path: Scalar; pairWith: (file: TreeFile) => Pair } => {
  const [first = '', second, ...more] = entry.text.split('=');
  const problem =
    more.length > 0
      ? 'extra-equals'
      : second === undefined
        ? undefined
        : !first
          ? 'no-key'
          : !second
            ? 'no-path'
            : undefined;
  if (problem) fail({ kind: 'generator-bad-file-source', at: entry, problem });
  const key = stringNode(second === undefined ? baseName(first) : first, entry);
  const pairWith = memoize(({ content, source }: TreeFile): Pair => {
    const value = typeof content === 'string' ? content : contentOf(content);
    return { key, value, valueAt: typeof value === 'string' ? { source, start: 0, end: value.length } : entry };
  });
  return { path: stringNode(second ?? first, entry), pairWith };
});
