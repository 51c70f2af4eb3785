import { fail } from '../failure.ts';
import { memoize } from '../memoize.ts';
import type { RepeatedKey } from './failures.ts';
import { decodeScalar, goDump, refuseCollectionKey, retyped } from './json-scalar.ts';
import { entriesOf, getKey, isNull, itemsOf, mapNode, type Node, type Scalar, type Source, scalar } from './node.ts';
import { placeOf } from './position.ts';
import { reader, refuseOversize } from './read.ts';
import { floatValue, goFloatText } from './resolve.ts';
import { lastKeyWins, rewriter, withChildren } from './rewrite.ts';
import { compose } from './syntax/compose.ts';
import { parseJson } from './syntax/json.ts';

/** Parses JSON as Go's encoding/json does. The result is in JSON form, with numbers as they were written. */
export const readJson = rangeReader(parseJson);

/** The first document as YAML 1.1, with any repeated keys still in it. */
export const readFirstDocument = reader((source) => compose({ source, offset: 0, text: source.text, version: '1.1' }));

/** sigs.k8s.io/yaml's `YAMLToJSON`: the first document, as YAML 1.1, in JSON form. The last of a repeated key wins. */
export const readYamlAsJson = rangeReader((source, start, end) => {
  const document =
    end - start === source.text.length
      ? readFirstDocument(source)
      : compose({ source, offset: start, text: source.text.slice(start, end), version: '1.1' });
  return document ? toJson(document) : scalar('null', 'null', 'plain', { source, start, end: start });
});

/** Fails on a repeated key, as `UnmarshalStrict` of sigs.k8s.io/yaml does. */
export function refuseRepeatedKeys(source: Source): void {
  const document = readFirstDocument(source);
  const repeats = document ? repeatsIn(document) : [];
  if (repeats[0]) fail({ kind: 'duplicate-key', at: repeats[0].key, repeats, strict: true });
}

/** Memoized, because aliases can lead to one node many times. */
const repeatsIn = memoize((node: Node): readonly RepeatedKey[] => {
  if (node.kind !== 'map') return [...new Set(itemsOf(node).flatMap((item) => repeatsIn(item)))];
  const lineOf = (at: Node): number => placeOf(at)?.line ?? 0;
  const repeats = entriesOf(node).flatMap(([key, value]) => {
    const first = getKey(node, key.text) ?? key;
    const own = first === key ? [] : [{ key, first, line: lineOf(value), firstLine: lineOf(first) }];
    return [...repeatsIn(value), ...own];
  });
  return [...new Set(repeats)];
});

/** Makes a reader for a whole source, whose result is cached, or for the part between two offsets. */
function rangeReader(
  read: (source: Source, start: number, end: number) => Node,
): (source: Source, start?: number, end?: number) => Node {
  const readWhole = reader((source) => read(source, 0, source.text.length));
  return (source, start = 0, end = source.text.length) => {
    refuseOversize(source);
    return start === 0 && end === source.text.length ? readWhole(source) : read(source, start, end);
  };
}

const toJson: (node: Node) => Node = rewriter(
  (node) => decodeScalar(node, node.tag, '1.1'),
  (node) => {
    if (node.kind === 'list') return withChildren(node, toJson);
    const allStrings = node.keys.every(({ tag }) => tag === 'str');
    const map = allStrings ? node : mapNode(entriesOf(node).map(keyToJson), node.values, node, node.flow);
    return withChildren(lastKeyWins(map), toJson);
  },
);

function keyToJson([key, value]: [Scalar, Node]): Scalar {
  refuseCollectionKey(key, '1.1');
  if (key.tag === 'null') fail({ kind: 'null-key', at: key, dump: isNull(value) ? '<nil>' : goDump(value, '1.1') });
  return retyped(key, key.tag === 'float' ? floatKey(key.text) : decodeScalar(key, key.tag, '1.1').text, 'str');
}

/** Converts a float key to a string, with the fewest digits that give the same float32. */
function floatKey(text: string): string {
  const value = Math.fround(floatValue(text));
  if (!Number.isFinite(value)) return Number.isNaN(value) ? '.nan' : value > 0 ? '.inf' : '-.inf';
  let digits = 1;
  while (Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  return goFloatText(Number(value.toPrecision(digits)));
}
