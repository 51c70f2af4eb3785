// A comment that holds JSON gives a field its own schema, in a resource or a patch
// (kustomize: kyaml/fieldmeta/fieldmeta.go). For example:
//
// `parts: # {"x-kubernetes-patch-strategy": "merge", "x-kubernetes-patch-merge-key": "id"}`
import { attempt, Stop } from '../failure.ts';
import { memoize } from '../memoize.ts';
import type { Node, Scalar, Source } from '../yaml/node.ts';
import { readJson } from '../yaml/read-json.ts';
import type { Definition } from './catalog.ts';
import { readDefinition } from './custom.ts';

const mayHaveOne = memoize(({ text }: Source): boolean => /#[ \t]*\{[ \t]*"/.test(text));

/** Reads a field's schema from the comment beside it or, failing that, from a one-line comment above it. */
export function commentDefinition(key: Scalar | undefined, value: Node | undefined): Definition | undefined {
  if (!key?.source || key.uncommented || !value || !mayHaveOne(key.source)) return undefined;
  const { text } = key.source;
  const end = value.kind !== 'scalar' && value.flow && value.source === key.source ? value.end : key.end;
  const comment =
    matchAt(/[ \t]*:?[ \t]+#+(.*)/y, text, end) ??
    matchAt(/(?<=(?<!#.*\r?\n)^[ \t]*#+(.*)\r?\n[ \t]*)/my, text, key.start);
  const json =
    comment === undefined ? undefined : attempt(() => readJson({ file: key.source?.file ?? '', text: comment }));
  return !json || json instanceof Stop || json.kind !== 'map' || json.keys.length === 0
    ? undefined
    : readDefinition(json);
}

function matchAt(pattern: RegExp, text: string, offset: number): string | undefined {
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[1];
}
