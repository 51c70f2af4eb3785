// Operands like `KEY=VALUE` and `KEY-`, which follow those that name objects (kubectl: pkg/cmd/util/helpers.go).
import type { Scalar } from '../../yaml/node.ts';
import type { Call } from './call.ts';
import { invalidCommand } from './failures.ts';
import { partOf } from './flags.ts';
import { hasFiles } from './manifests.ts';

export interface Pair {
  readonly word: Scalar;
  readonly key: Scalar;
  readonly value: Scalar;
}

export interface Pairs {
  /** The operands that name objects. */
  readonly names: readonly Scalar[];
  readonly set: readonly Pair[];
  readonly removed: readonly Scalar[];
  /** The keys that are both set and removed. */
  readonly both: readonly Scalar[];
}

export function pairOf(word: Scalar): Pair | undefined {
  const sign = word.text.indexOf('=');
  return sign > 0 ? { word, key: partOf(word, 0, sign), value: partOf(word, sign + 1) } : undefined;
}

/** `more` are changes that flags give. */
export function readPairs(call: Call, noun: string, more: readonly Scalar[] = []): Pairs {
  const { operands } = call;
  const isChange = ({ text }: Scalar): boolean => text.indexOf('=') > 0 || (text.endsWith('-') && text !== '-');
  const first = operands.findIndex(isChange);
  const names = first < 0 ? operands : operands.slice(0, first);
  const changes = [...more, ...operands.slice(names.length)];
  const late = changes.find((word) => !isChange(word));
  if (late) invalidCommand(late, `all resources must be specified before ${noun} changes: ${late.text}`);
  if (names.length === 0 && !hasFiles(call)) {
    invalidCommand(call.at, 'one or more resources must be specified as <resource> <name> or <resource>/<name>');
  }
  const set = changes.flatMap((word) => pairOf(word) ?? []);
  const removed = changes.flatMap((word) => (pairOf(word) ? [] : partOf(word, 0, word.text.length - 1)));
  const keys = new Set(set.map(({ key }) => key.text));
  return { names, set, removed, both: removed.filter(({ text }) => keys.has(text)) };
}
