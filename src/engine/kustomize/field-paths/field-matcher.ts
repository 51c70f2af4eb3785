// Matches the field paths of a replacement's targets (kustomize: kyaml/yaml/match.go). Unlike other paths, these can
// match many fields. `*` matches every item, and the value in `[key=value]` is a regular expression that may match
// anywhere in the field's printed text.
import { fail } from '../../failure.ts';
import { memoize } from '../../memoize.ts';
import { partialPattern } from '../../resource/regex.ts';
import { kyamlText } from '../../yaml/kyaml-text.ts';
import { get, itemsOf, type Node, type Scalar, withField, withItems } from '../../yaml/node.ts';
import { refuseOversize } from '../../yaml/read.ts';
import { inlineSource } from '../../yaml/source.ts';
import { composeAsWritten } from '../../yaml/syntax/compose.ts';
import {
  isItemSelector,
  parentFor,
  positionIn,
  readItemSelector,
  requireKind,
  selectedItem,
  type Walk,
} from './field-path.ts';
import { untagged } from './field-walker.ts';

export interface Matches {
  readonly root: Node;
  readonly count: number;
  /** If the path did not match: the deepest value that it reached, and the index of the step that failed there. */
  readonly deadEnd?: { readonly found: Node; readonly step: number };
}

/** Parses the YAML or JSON inside a string. Undefined if it holds no document. */
export const documentIn = memoize((host: Scalar): Node | undefined => {
  const source = inlineSource(host);
  refuseOversize(source);
  return composeAsWritten({ source, offset: 0, text: source.text, version: '1.2' });
});

/** Calls `set` on each field that the steps match. With `create`, missing fields are added, the last with that kind. */
export function setMatches(
  start: Node,
  steps: readonly string[],
  walk: Walk,
  create: Node['kind'] | undefined,
  set: (field: Node) => Node,
): Matches {
  let count = 0;
  let deadEnd: Matches['deadEnd'];

  function giveUp(found: Node, step: number): Node {
    if (!deadEnd || step > deadEnd.step) deadEnd = { found, step };
    return found;
  }

  function visit(node: Node, depth: number): Node {
    const step = steps[depth];
    if (step === undefined) {
      count++;
      return set(node);
    }
    const position = positionIn(step) ?? -1;
    if (position < 0 && step !== '*' && !isItemSelector(step)) return visitField(node, step, depth);
    const selector = isItemSelector(step) ? readItemSelector(step, walk) : undefined;
    requireKind(node, 'list', walk);
    const before = count;
    let items = itemsOf(node);
    if (selector) items = visitSelected(items, selector, depth);
    else items = position < 0 ? items.map((item) => visit(item, depth + 1)) : visitPosition(node, position, depth);
    if (count === before) giveUp(node, depth);
    // kustomize treats a null as an empty list here, but discards whatever it writes into it.
    return node.kind === 'list' ? withItems(node, items) : node;
  }

  function visitField(node: Node, key: string, depth: number): Node {
    requireKind(node, key === '' ? 'scalar' : 'map', walk);
    const field = get(node, key) ?? (create && parentFor(steps[depth + 1], create, walk.at));
    if (!field) return giveUp(node, depth);
    if (field.kind === 'scalar' && depth + 1 < steps.length) {
      // The path continues inside a string. kustomize matches it in a parsed copy, so it succeeds and changes nothing.
      const document = documentIn(field);
      if (!document)
        fail({
          kind: 'field-is-empty',
          ...walk,
          at: field,
          found: field,
          expected: parentFor(steps[depth + 1] === '*' ? '0' : steps[depth + 1], 'map', field).kind,
        });
      visit(document, depth + 1);
      return node;
    }
    const value = visit(field, depth + 1);
    return node.kind === 'map' ? withField(node, untagged(key, walk.at), value) : node;
  }

  function visitPosition(list: Node, position: number, depth: number): readonly Node[] {
    const items = itemsOf(list);
    const item =
      items[position] ??
      (create && position === items.length ? parentFor(steps[depth + 1], create, walk.at) : undefined);
    if (!item) fail({ kind: 'position-past-end', ...walk, list, position });
    return items.toSpliced(position, 1, visit(item, depth + 1));
  }

  function visitSelected(
    items: readonly Node[],
    { key, value }: { key: string; value: string },
    depth: number,
  ): readonly Node[] {
    if (items.length === 0 && !create) return items;
    const pattern = partialPattern(value, walk.at);
    const visitItem = (item: Node): Node => {
      const compared = key ? get(item, key) : item;
      // `[=value]` matches the item itself and ends the path. Any remaining steps are ignored.
      return compared && pattern.test(kyamlText(compared).trim()) ? visit(item, key ? depth + 1 : steps.length) : item;
    };
    const before = count;
    const visited = items.map(visitItem);
    if (count > before || !create) return visited;
    const added = visitItem(selectedItem(key, value, walk.at));
    if (count === before) fail({ kind: 'selector-never-matches', ...walk, step: steps[depth] as string });
    return [...visited, added];
  }

  const root = visit(start, 0);
  return { root, count, deadEnd };
}
