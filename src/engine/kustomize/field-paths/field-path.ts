// Parses and follows kyaml's field paths, whose steps are keys, list indexes and `[key=value]` selectors
// (kustomize: kyaml/utils/pathsplitter.go, kyaml/yaml/fns.go).
import { fail } from '../../failure.ts';
import { LIMITS } from '../../limits.ts';
import {
  get,
  isNull,
  itemsOf,
  listNode,
  type MapNode,
  mapNode,
  type Node,
  type Path,
  type Span,
  scalar,
  setIn,
  textOf,
  withField,
  withItems,
} from '../../yaml/node.ts';

/** The resource and the path being followed, for reporting a failure. */
export interface Walk {
  readonly resource: MapNode;
  readonly path: string;
  /** Where the path is written. Fields that the walk creates get this as their origin. */
  readonly at: Span;
}

/** Splits a path into steps. A backslash escapes the separator after it. */
export function splitPath(path: string, separator: string): string[] {
  const pieces = path.split(separator);
  if (pieces.length > 1 && pieces[0] === '') pieces.shift();
  return joinEscaped(pieces, separator);
}

export function joinEscaped(pieces: readonly string[], separator: string): string[] {
  const steps: string[] = [];
  for (const piece of pieces)
    steps.push(steps.at(-1)?.endsWith('\\') ? steps.pop()?.slice(0, -1) + separator + piece : piece);
  return steps;
}

/** Splits at dots outside brackets. `[a.b]` is the key `a.b`, but `[a]` keeps its brackets. */
export function splitDottedPath(path: string): string[] {
  const pieces = splitPath(path, '.').reverse();
  const steps: string[] = [];
  for (let step = pieces.pop(); step !== undefined; step = pieces.pop()) {
    if (step.startsWith('[') && !step.endsWith(']')) {
      while (pieces.length > 0 && !step.endsWith(']')) step += `.${pieces.pop()}`;
      if (!step.includes('=')) step = /[^[\]](?:.*[^[\]])?/s.exec(step)?.[0] ?? '';
    }
    steps.push(step);
  }
  return steps;
}

/** Fails on a path longer than the depth limit, which could otherwise create a value that deep. */
export function checkLength(steps: readonly unknown[], { at }: Walk): void {
  if (steps.length > LIMITS.depth) fail({ kind: 'limit-exceeded', at, limit: 'depth' });
}

export function positionIn(step: string): number | undefined {
  return /^[+-]?\d{1,18}$/.test(step) ? Number(step) : undefined;
}

export function isItemSelector(step: string): boolean {
  return step.startsWith('[') && step.endsWith(']');
}

/** Parses `[key=value]`. With an empty key, the value is compared with the item itself. */
export function readItemSelector(step: string, walk: Walk): { key: string; value: string } {
  const equals = step.indexOf('=');
  if (equals < 0) fail({ kind: 'bad-field-path', ...walk, step, problem: 'selector-without-value' });
  return { key: step.slice(1, equals), value: step.slice(equals + 1, -1) };
}

/** The item that is created for `[key=value]`: a map with only that key, or the value itself if the key is empty. */
export function selectedItem(key: string, value: string, at: Span): Node {
  const text = scalar(value, 'untagged', 'plain', at);
  return key ? mapNode([scalar(key, 'untagged', 'plain', at)], [text], at) : text;
}

export function emptyNode(kind: Node['kind'], at: Span): Node {
  if (kind === 'scalar') return scalar('', 'untagged', 'plain', at);
  return kind === 'map' ? mapNode([], [], at) : listNode([], at);
}

/** An empty value of the kind that the next step needs. At the end of the path, one of the kind `last`. */
export function parentFor(next: string | undefined, last: Node['kind'], at: Span): Node {
  if (!next) return emptyNode(last, at);
  return emptyNode(isItemSelector(next) || (positionIn(next) ?? -1) >= 0 ? 'list' : 'map', at);
}

/** Fails unless the value is of the expected kind. Null is accepted as any kind. */
export function requireKind(found: Node, expected: Node['kind'], walk: Walk): void {
  if (found.kind !== expected && !isNull(found))
    fail({ kind: 'field-of-wrong-kind', ...walk, at: found, expected, found });
}

export interface Location {
  /** The root, including any fields that were created. */
  readonly root: Node;
  /** The part of the path that exists. */
  readonly path: Path;
  readonly node: Node;
  /** The first step that found nothing. */
  readonly missing?: string;
}

/** Follows a path to one value. With `create`, missing fields are added, the last with that kind. */
export function locate(start: Node, steps: readonly string[], walk: Walk, create?: Node['kind']): Location {
  const cleaned = steps.map((step) => step.trim()).filter((step) => step !== '');
  checkLength(cleaned, walk);
  const path: (string | number)[] = [];
  let [root, node] = [start, start];
  for (const [index, step] of cleaned.entries()) {
    let found = stepInto(node, step, walk);
    if (!found && create && positionIn(step) === undefined && step !== '-' && node.kind !== 'scalar') {
      if (node.kind === 'map') {
        node = withField(
          node,
          scalar(step, 'untagged', 'plain', walk.at),
          parentFor(cleaned[index + 1], create, walk.at),
        );
      } else {
        const { key, value } = readItemSelector(step, walk);
        node = withItems(node, [...node.items, selectedItem(key, value, walk.at)]);
      }
      root = setIn(root, path, node);
      found = stepInto(node, step, walk);
    }
    if (!found) return { root, path, node, missing: step };
    path.push(found.step);
    node = found.node;
  }
  return { root, path, node };
}

function stepInto(parent: Node, step: string, walk: Walk): { step: string | number; node: Node } | undefined {
  if (step === '*') fail({ kind: 'bad-field-path', ...walk, step, problem: 'wildcard' });
  let position = step === '-' ? itemsOf(parent).length - 1 : positionIn(step);
  if (step !== '-' && position !== undefined && position < 0)
    fail({ kind: 'bad-field-path', ...walk, step, problem: 'negative-position' });
  if (isItemSelector(step)) {
    const { key, value } = readItemSelector(step, walk);
    position = itemsOf(parent).findIndex((item) => {
      const compared = key ? get(item, key) : item;
      return compared !== undefined && textOf(compared) === value;
    });
  }
  requireKind(parent, position === undefined ? 'map' : 'list', walk);
  const node = position === undefined ? get(parent, step) : itemsOf(parent)[position];
  return node && { step: position ?? step, node };
}
