// kustomize finds some faults only when it reads back its own print of a resource, so its line numbers count there.

import { attempt, fail, Stop } from '../failure.ts';
import { memoize } from '../memoize.ts';
import { commentAfter } from './comments/key-comment.ts';
import type { RepeatedKey } from './failures.ts';
import { kyamlText } from './kyaml-text.ts';
import { childrenOf, type MapNode, type Node, type Scalar } from './node.ts';
import { placeOf } from './position.ts';
import { composeAsWritten } from './syntax/compose.ts';

/** go-yaml reports every pair, so a key written thousands of times needs a bound. */
const MOST_REPEATS = 20;

function readBack(root: Node): Node | Stop | undefined {
  const text = kyamlText(root);
  return attempt(() => composeAsWritten({ source: { file: '', text }, offset: 0, text, version: '1.2' }));
}

/**
 * Under `volumes: # scratch`, go-yaml prints a list that has lost its last item at the start of the next line, and then
 * cannot read it (go-yaml: emitterc.go, yaml_emitter_emit_block_mapping_value).
 */
export function requireReadable(resource: MapNode): void {
  const key = emptiedKeyIn(resource, emptiedKeyInField);
  const reprint = key && readBack(resource);
  if (!key || !(reprint instanceof Stop) || reprint.failure.kind !== 'yaml-syntax') return;
  const { line, problem } = reprint.failure;
  fail({ kind: 'emptied-under-comment', at: commentAfter(key) ?? key, key, resource, line, problem });
}

/** Most steps leave most top-level fields as they are. */
const emptiedKeyInField = memoize((value: Node) => emptiedKeyIn(value));

function emptiedKeyIn(node: Node, search: (child: Node) => Scalar | undefined = emptiedKeyIn): Scalar | undefined {
  if (node.kind === 'scalar' || node.flow) return undefined;
  const children = childrenOf(node);
  for (let index = 0; index < children.length; index++) {
    const child = children[index] as Node;
    if (child.kind === 'scalar') continue;
    // A comment between a key and a flow value is held back, and comes out behind a later key that may be an emptied one.
    const key = node.kind === 'map' && (child.flow || childrenOf(child).length === 0) ? node.keys[index] : undefined;
    const found = key && commentAfter(key) ? key : search(child);
    if (found) return found;
  }
  return undefined;
}

/** Visits each node with its counterpart in the reprint, going into those for which `visit` returns true. */
function walkReprint(root: Node, visit: (node: Node, reprinted: Node) => boolean): void {
  const reprint = readBack(root);
  const walk = (node: Node, reprinted: Node): void => {
    if (!visit(node, reprinted)) return;
    for (const [index, child] of childrenOf(node).entries()) walk(child, childrenOf(reprinted)[index] ?? child);
  };
  walk(root, reprint instanceof Stop ? root : (reprint ?? root));
}

function lineOf(reprinted: Node): number {
  return placeOf(reprinted)?.line ?? 0;
}

export function reprintedLineOf(root: Node, scalar: Node): number {
  let line = 0;
  walkReprint(root, (node, reprinted) => {
    if (node === scalar) line = lineOf(reprinted);
    return line === 0;
  });
  return line;
}

/** go-yaml does not look inside a map that repeats a key. */
export function repeatedKeysIn(root: Node): RepeatedKey[] {
  const found: RepeatedKey[][] = [];
  walkReprint(root, (node, reprinted) => {
    const repeats = node.kind === 'map' ? repeatsOf(node, reprinted.kind === 'map' ? reprinted : node) : [];
    found.push(repeats);
    return repeats.length === 0;
  });
  return found.flat();
}

function repeatsOf({ keys }: MapNode, reprinted: MapNode): RepeatedKey[] {
  const earlier = new Map<string, { first: Scalar; firstLine: number }[]>();
  const repeats = keys.flatMap((key, index) => {
    const line = lineOf(reprinted.keys[index] ?? key);
    const same = earlier.get(key.text) ?? [];
    earlier.set(key.text, [...same, { first: key, firstLine: line }].slice(0, MOST_REPEATS));
    return same.map((first) => ({ key, line, ...first }));
  });
  return repeats.sort((a, b) => a.firstLine - b.firstLine);
}
