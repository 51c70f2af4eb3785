// Finds the paths that a kustomization or a plugin config names. The Shape that a build decodes it into says which
// strings are paths.
import { attempt, Stop } from '../failure.ts';
import { fieldNamed } from '../kustomize/decoding/decode.ts';
import type { PathKind, Shape } from '../kustomize/decoding/shape.ts';
import { KUSTOMIZATION } from '../kustomize/kustomization/fields.ts';
import { GENERATORS, TRANSFORMERS } from '../kustomize/layers/builtins.ts';
import { memoize } from '../memoize.ts';
import { idOf } from '../resource/identity.ts';
import { readResources } from '../resource/read.ts';
import { childrenOf, entriesOf, get, isNull, type Node, type Scalar, type Source, stringNode } from '../yaml/node.ts';
import { readDocuments } from '../yaml/read.ts';
import { inlineSource } from '../yaml/source.ts';

export interface PathEntry {
  /** The path as written, without the `key=` of a generator's file. */
  readonly path: string;
  /** The string that holds the path. Its text ends with `path`. */
  readonly at: Scalar;
  /** What to remove if the file is removed: the whole list item, or else just the value. */
  readonly item: Node;
  /** The top-level field that holds the path, in lower case, since kustomize ignores the case of field names. */
  readonly field: string;
  /**
   * What the path names. `unknown` is a word that looks like a path, in text that kustomize cannot decode. The build
   * fails on that text now, but may need the file once the text is fixed. `deployed` is the `path` of a Flux
   * Kustomization or an Argo CD Application, which starts from the repository's root.
   */
  readonly names: PathKind | 'unknown' | 'deployed';
}

/** The paths in a kustomization and its inline plugin configs, in text order. Errors do not stop the search. */
export const kustomizationPaths = memoize((source: Source): readonly PathEntry[] =>
  pathsIn(source, () => KUSTOMIZATION),
);

/** The paths in a plugin config. They are relative to the kustomization that runs the plugin, not to the config. */
export const pluginPaths = memoize((source: Source): readonly PathEntry[] =>
  pathsIn(source, (config) => [...GENERATORS, ...TRANSFORMERS].find(({ kind }) => kind === idOf(config).kind)?.shape),
);

function pathsIn(source: Source, shapeOf: (document: Node) => Shape<unknown> | undefined): PathEntry[] {
  const documents = attempt(() => readDocuments(source));
  if (documents instanceof Stop) return wordsIn(source);
  const found: PathEntry[] = [];
  // YAML aliases can lead to one node many times, so visit each node once for each shape.
  const seen = new Map<Shape<unknown> | undefined, Set<Node>>();

  function visit(node: Node, shape: Shape<unknown> | undefined, field: string, item: Node | undefined): void {
    const visited = seen.get(shape) ?? new Set();
    if (visited.has(node) || isNull(node)) return;
    seen.set(shape, visited.add(node));
    if (shape?.form === 'optional' || (shape?.form === 'list' && node.kind !== 'list')) {
      visit(node, shape.of, field, item);
    } else if (node.kind === 'list') {
      for (const child of node.items) visit(child, shape?.form === 'list' ? shape.of : undefined, field, child);
    } else if (node.kind === 'scalar') {
      const isUnread = !shape || shape.form === 'struct';
      const names = shape?.names ?? (isUnread && mayBePath(node.text, node === item) ? 'unknown' : undefined);
      if (names) found.push(...entriesAt(node, names, field, item ?? node));
    } else if (shape?.form === 'struct') {
      for (const [{ text: key }, value] of entriesOf(node)) {
        const inner = shape.fields[fieldNamed(shape.fields, key, 'strict') ?? ''];
        // Only a key named `path` stands for its whole item: a patch entry needs its file, but a chart works without
        // its `valuesFile`.
        visit(value, inner, field || key.toLowerCase(), key.toLowerCase() === 'path' ? item : undefined);
      }
    } else if (shape?.form === 'stringMap') {
      const path = shape.names && get(node, 'path');
      if (path?.kind === 'scalar') found.push(...entriesAt(path, 'file', field, node));
    } else if (shape?.form !== 'anyMap') {
      for (const child of childrenOf(node)) visit(child, undefined, field, undefined);
    }
  }
  for (const document of documents) visit(document, shapeOf(document), '', undefined);
  return found;
}

function entriesAt(at: Scalar, names: PathEntry['names'], field: string, item: Node): readonly PathEntry[] {
  const { text } = at;
  const mayBeInline = names === 'plugin' || names === 'patch';
  if (text.includes('\n') || (mayBeInline && !(attempt(() => readResources(inlineSource(at))) instanceof Stop))) {
    return names === 'plugin' ? pluginPaths(inlineSource(at)).map((entry) => ({ ...entry, field })) : [];
  }
  const path = names === 'keyed-file' || names === 'unknown' ? text.slice(text.indexOf('=') + 1) : text;
  return path === '' ? [] : [{ path, at, item, field, names }];
}

function mayBePath(word: string, isListItem: boolean): boolean {
  return isListItem || /[./]/.test(word);
}

/** Picks out the words that look like paths, for a text that is not valid YAML. */
function wordsIn(source: Source): PathEntry[] {
  let field = '';
  return [...source.text.matchAll(/^.+/gm)].flatMap(({ 0: line, index: lineStart }) => {
    field = /^(\w+):/.exec(line)?.[1]?.toLowerCase() ?? field;
    const code = line.replace(/(^|\s)#.*/, '');
    const isListItem = /^\s*-[^:]*$|\[/.test(code);
    return [...code.matchAll(/[^\s,=[\]{}"']+/g)].flatMap(({ 0: path, index }) => {
      if (path === '-' || path.endsWith(':') || !mayBePath(path, isListItem)) return [];
      const at = stringNode(path, { source, start: lineStart + index, end: lineStart + index + path.length });
      return { path, at, item: at, field, names: 'unknown' as const };
    });
  });
}
