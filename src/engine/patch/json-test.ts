import { jsonText } from '../yaml/json-form.ts';
import { get, isNull, type Node, type Scalar, type Source } from '../yaml/node.ts';

type Outcome = 'same' | 'different' | 'crash';

/**
 * Compares values for `test`. The library compares scalars by their JSON text (json-patch: patch.go). So in a patch
 * that reaches it as written (`verbatim`), `1.0` is not `1`, and `"a&b"` is not the resource's `"a\u0026b"`. A null in
 * a list makes it panic.
 */
export function compareForTest(actual: Node, wanted: Node, verbatim: Source | null): Outcome {
  const spell = (node: Scalar): string =>
    verbatim && node.source === verbatim && node.tag !== 'null' && node.style === 'double'
      ? verbatim.text.slice(node.start, node.end)
      : jsonText(node);

  function compare(left: Node, right: Node | undefined): Outcome {
    if (left.kind === 'map' && right?.kind === 'map' && left.keys.length === right.keys.length) {
      return firstMismatch(left.values, (value, index) =>
        compare(value, get(right, (left.keys[index] as Scalar).text)),
      );
    }
    if (left.kind === 'list' && right?.kind === 'list' && left.items.length === right.items.length) {
      return firstMismatch(left.items, (item, index) =>
        isNull(item) || isNull(right.items[index]) ? 'crash' : compare(item, right.items[index]),
      );
    }
    return left.kind === 'scalar' && right?.kind === 'scalar' && spell(left) === spell(right) ? 'same' : 'different';
  }

  return compare(actual, wanted);
}

function firstMismatch(nodes: readonly Node[], compare: (node: Node, index: number) => Outcome): Outcome {
  for (const [index, node] of nodes.entries()) {
    const outcome = compare(node, index);
    if (outcome !== 'same') return outcome;
  }
  return 'same';
}
