// `$patch` is the only directive that kustomize knows (kustomize: kyaml/yaml/merge2/smpdirective.go). It treats
// `$retainKeys` and `$setElementOrder` as ordinary fields.
import { fail } from '../failure.ts';
import { get, isNull, type ListNode, type MapNode, type Node, textOf, withItems, withoutField } from '../yaml/node.ts';

const KEY = '$patch';

type Directive = 'merge' | 'replace' | 'delete';

interface Taken<Patch> {
  readonly directive: Directive;
  /** The patch without the directive. */
  readonly rest: Patch;
}

function isDirective(text: string): text is Directive {
  return text === 'merge' || text === 'replace' || text === 'delete';
}

/** If the map is new to the resource, an unknown directive is not an error, and is copied like any other field. */
export function takeMapDirective(patch: MapNode, isNew = false): Taken<MapNode> {
  const value = get(patch, KEY);
  const text = textOf(value);
  if (isDirective(text)) return { directive: text, rest: withoutField(patch, KEY) };
  if (value && !isNew) fail({ kind: 'merge-unknown-directive', at: value, directive: text });
  return { directive: 'merge', rest: patch };
}

/** A list's directive is an item whose only key is `$patch`. It is ignored if an earlier item also has a `$patch`. */
export function takeListDirective(patch: ListNode): Taken<ListNode> {
  const item = patch.items.find((candidate) => get(candidate, KEY));
  if (item?.kind !== 'map' || item.keys.length > 1) return { directive: 'merge', rest: patch };
  const { directive } = takeMapDirective(item);
  const rest = patch.items.filter((other) => !isBlank(other) && textOf(get(other, KEY)) !== directive);
  return { directive, rest: withItems(patch, rest) };
}

/** kyaml drops null and `{}` items whenever it edits a list. */
export function isBlank(item: Node): boolean {
  return isNull(item) || (item.kind === 'map' && item.keys.length === 0);
}
