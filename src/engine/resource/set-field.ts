import { attempt, Stop } from '../failure.ts';
import {
  get,
  isNull,
  listNode,
  type MapNode,
  mapNode,
  type Node,
  type Scalar,
  scalar,
  withField,
  withoutField,
} from '../yaml/node.ts';
import { readYamlAsJson } from '../yaml/read-json.ts';
import { resolveTag } from '../yaml/resolve.ts';
import { inlineSource } from '../yaml/source.ts';

/**
 * Sets a field as kyaml's FieldSetter does (kustomize: kyaml/yaml/fns.go). Null removes the field. A value takes the
 * style of the one that it replaces, so a number set over `"1"` becomes a string. A new key has no tag, so the key
 * `"1"` becomes a number.
 */
export function setField(map: MapNode, key: string | Scalar, value: Node): MapNode {
  const name = typeof key === 'string' ? key : key.text;
  if (isNull(value)) return withoutField(map, name);
  const old = get(map, name);
  if (old) return withField(map, name, inStyleOf(old, value));
  return withField(
    map,
    typeof key === 'string' ? scalar(key, 'untagged', 'plain', value) : key,
    quotedIfAmbiguous(value),
  );
}

export function inStyleOf(old: Node, value: Node): Node {
  if (value.kind === 'scalar') {
    const style = old.kind === 'scalar' ? old.style : 'plain';
    return value.style === style ? value : scalar(value.text, value.tag, style, value);
  }
  const flow = old.kind !== 'scalar' && old.flow;
  if (value.flow === flow) return value;
  return value.kind === 'map' ? mapNode(value.keys, value.values, value, flow) : listNode(value.items, value, flow);
}

/** kyaml quotes a plain string that YAML 1.1 would read as something else, such as `yes`. */
export function quotedIfAmbiguous<Value extends Node>(value: Value): Value | Scalar {
  if (value.kind !== 'scalar' || value.style !== 'plain' || (value.tag !== 'str' && value.tag !== 'untagged'))
    return value;
  return isAmbiguous(value) ? scalar(value.text, value.tag, 'double', value) : value;
}

/** Matches text that could be YAML syntax. Most texts do not match, and need no parsing. */
const MAY_BE_STRUCTURE = /^(?:[\s#&![{]|[-?](?:\s|$)|---)|:(?:\s|$)|\s(?:#|$)/;

/**
 * Whether YAML 1.1 would read the text as a non-string. kyaml parses it as a document, so that includes `a: b`, `[a]`
 * and `# a` (kustomize: kyaml/yaml/compatibility.go).
 */
function isAmbiguous(value: Scalar): boolean {
  const { text } = value;
  if (text === '' || text.includes('\n')) return false;
  if (!MAY_BE_STRUCTURE.test(text)) return !['str', 'timestamp'].includes(resolveTag(text, '1.1'));
  const parsed = attempt(() => readYamlAsJson(inlineSource(value)));
  return !(parsed instanceof Stop) && !(parsed.kind === 'scalar' && parsed.tag === 'str');
}
