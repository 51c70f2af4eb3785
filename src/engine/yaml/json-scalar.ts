import { fail } from '../failure.ts';
import { entriesOf, type Node, type Scalar, type Span, scalar, type Tag } from './node.ts';
import {
  floatValue,
  integerText,
  isTrue,
  jsonNumberText,
  resolveTag,
  timestampText,
  type YamlVersion,
} from './resolve.ts';

/** A scalar with a new text and tag, or the same node if they are unchanged. */
export function retyped(node: Scalar, text: string, tag: Tag): Scalar {
  const same = node.text === text && node.tag === tag && (tag === 'str' || node.style === 'plain');
  return same ? node : scalar(text, tag, 'plain', node);
}

/** A number in JSON form, in which `1.0` is written as `1`. */
export function numberNode(value: number, at: Span): Scalar {
  if (!Number.isFinite(value)) {
    fail({ kind: 'non-finite-number', at, value: Number.isNaN(value) ? 'NaN' : value > 0 ? '+Inf' : '-Inf' });
  }
  const text = jsonNumberText(value);
  return scalar(text, integerText(text) === undefined ? 'float' : 'int', 'plain', at);
}

/** Decodes a scalar with this tag as go-yaml does, and returns it in JSON form. */
export function decodeScalar(node: Scalar, tag: Tag, version: YamlVersion): Scalar {
  const { text } = node;
  if (tag === 'str' || tag === 'merge' || tag === 'untagged') return retyped(node, text, 'str');
  if (tag === 'binary') return retyped(node, decodeBase64(node), 'str');
  const found = resolveTag(text, version);
  if (found !== tag && !(tag === 'float' && found === 'int')) {
    fail({ kind: 'tag-mismatch', at: node, value: node, found: found === 'timestamp' ? 'str' : found });
  }
  switch (tag) {
    case 'null':
      return retyped(node, 'null', tag);
    case 'bool':
      return retyped(node, String(isTrue(text)), tag);
    case 'int':
      return retyped(node, integerText(text) as string, tag);
    case 'timestamp':
      return retyped(node, version === '1.1' ? text : (timestampText(text) as string), 'str');
    case 'float': {
      const number = numberNode(/^-0+$/.test(text) ? 0 : floatValue(text), node);
      return retyped(node, number.text, number.tag);
    }
  }
}

function decodeBase64(node: Scalar): string {
  const digits = node.text.replace(/[\r\n]/g, '');
  if (digits.length % 4 !== 0 || !/^[A-Za-z\d+/]*={0,2}$/.test(digits)) {
    fail({ kind: 'unprintable-string', at: node, value: node, problem: '!!binary value contains invalid base64 data' });
  }
  return new TextDecoder().decode(Uint8Array.from(atob(digits), (byte) => byte.charCodeAt(0)));
}

/** Roughly Go's `%#v`, for the messages that quote a value. */
export function goDump(node: Node, version: YamlVersion, inFlow = false): string {
  if (node.kind === 'scalar') {
    if (node.tag === 'null') return inFlow && version === '1.2' && node.text === '' ? '""' : 'interface {}(nil)';
    return node.tag === 'int' || node.tag === 'float' || node.tag === 'bool' ? node.text : JSON.stringify(node.text);
  }
  const dump = (child: Node): string => goDump(child, version, node.flow);
  if (node.kind === 'list') return `[]interface {}{${node.items.map(dump).join(', ')}}`;
  const entries = entriesOf(node).map(([key, value]) => `${dump(key)}:${dump(value)}`);
  return `map[${version === '1.1' ? 'interface {}' : 'string'}]interface {}{${entries.join(', ')}}`;
}

export function refuseCollectionKey({ collection }: Scalar, version: YamlVersion): void {
  if (!collection) return;
  const inner = collection.kind === 'map' ? collection.keys : [];
  for (const key of inner) refuseCollectionKey(key, version);
  fail({ kind: 'collection-key', at: collection, key: collection, dump: goDump(collection, version) });
}
