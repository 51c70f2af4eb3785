// The paths that a kustomization or a plugin config names. The shapes that a build decodes say which strings are paths.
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
  /** As written, without a generator's `key=`. */
  readonly path: string;
  /** The string that holds it. `path` is the end of its text. */
  readonly at: Scalar;
  /** The list item, or else the value, that has no meaning without the file. */
  readonly item: Node;
  /** The top-level field that holds it, in lower case as kustomize ignores case there. */
  readonly field: string;
  /**
   * `unknown` is for a word that may be a path, in a part of the text that kustomize cannot read.
   * The build fails there, and will need the file once that is fixed.
   */
  readonly names: PathKind | 'unknown';
}

/** In the order of the text, with those of its inline plugin configs. Unlike a build, this goes on past every failure. */
export const kustomizationPaths = memoize((source: Source): readonly PathEntry[] =>
  pathsIn(source, () => KUSTOMIZATION),
);

/** A plugin's paths start from the kustomization that runs the plugin, wherever its config is. */
export const pluginPaths = memoize((source: Source): readonly PathEntry[] =>
  pathsIn(source, (config) => [...GENERATORS, ...TRANSFORMERS].find(({ kind }) => kind === idOf(config).kind)?.shape),
);

function pathsIn(source: Source, shapeOf: (document: Node) => Shape<unknown> | undefined): PathEntry[] {
  const documents = attempt(() => readDocuments(source));
  if (documents instanceof Stop) return wordsIn(source);
  const found: PathEntry[] = [];
  // Aliases can lead to one node any number of times.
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
        // A file of values is one of a chart's settings, while a patch entry is nothing without its `path`.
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

/** For a text that is not YAML. */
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
