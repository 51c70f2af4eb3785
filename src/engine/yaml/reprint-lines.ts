// kustomize finds some errors only when it prints a resource internally and parses that text again. The line numbers in
// those errors refer to the printed text, so this file prints it too.

import { attempt, fail, Stop } from '../failure.ts';
import { memoize } from '../memoize.ts';
import { commentAfter } from './comments/key-comment.ts';
import type { RepeatedKey } from './failures.ts';
import { kyamlText } from './kyaml-text.ts';
import { childrenOf, type MapNode, type Node, type Scalar } from './node.ts';
import { placeOf } from './position.ts';
import { composeAsWritten } from './syntax/compose.ts';

/** go-yaml reports every pair of equal keys, which is quadratic, so the number reported is capped. */
const MOST_REPEATS = 20;

function readBack(root: Node): Node | Stop | undefined {
  const text = kyamlText(root);
  return attempt(() => composeAsWritten({ source: { file: '', text }, offset: 0, text, version: '1.2' }));
}

/**
 * Fails if kustomize could not parse its own print of the resource. Under `volumes: # scratch`, go-yaml prints an
 * emptied list at the start of the next line, which is invalid (go-yaml: yaml_emitter_emit_block_mapping_value in
 * emitterc.go).
 */
export function requireReadable(resource: MapNode): void {
  const key = emptiedKeyIn(resource, emptiedKeyInField);
  const reprint = key && readBack(resource);
  if (!key || !(reprint instanceof Stop) || reprint.failure.kind !== 'yaml-syntax') return;
  const { line, problem } = reprint.failure;
  fail({ kind: 'emptied-under-comment', at: commentAfter(key) ?? key, key, resource, line, problem });
}

/** Memoized for each top-level field, since most steps leave most of them unchanged. */
const emptiedKeyInField = memoize((value: Node) => emptiedKeyIn(value));

function emptiedKeyIn(node: Node, search: (child: Node) => Scalar | undefined = emptiedKeyIn): Scalar | undefined {
  if (node.kind === 'scalar' || node.flow) return undefined;
  const children = childrenOf(node);
  for (let index = 0; index < children.length; index++) {
    const child = children[index] as Node;
    if (child.kind === 'scalar') continue;
    // go-yaml delays a comment between a key and a flow value, and prints it after a later key, which may be an emptied
    // one.
    const key = node.kind === 'map' && (child.flow || childrenOf(child).length === 0) ? node.keys[index] : undefined;
    const found = key && commentAfter(key) ? key : search(child);
    if (found) return found;
  }
  return undefined;
}

/** Visits each node with the matching node of the printed text. Children are visited if `visit` returns true. */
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

/** Finds the repeated keys that go-yaml reports. It does not look deeper inside a map that has one. */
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
