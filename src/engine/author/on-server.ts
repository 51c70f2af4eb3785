// A server changes more than a patch asks for, so an edit to its output is never printed exactly.
import type { Trace } from '../trace/trace.ts';
import { sameValue } from '../yaml/equal.ts';
import { toJsonForm } from '../yaml/json-form.ts';
import { entriesOf, get, getIn, itemsOf, type MapNode, type Node, setIn } from '../yaml/node.ts';
import type { Goal } from './edited-output.ts';
import { nodesOf } from './mismatches.ts';

const COUNTERS = ['generation', 'resourceVersion'].map((field) => ['metadata', field]);

/** The object with the other's `generation` and `resourceVersion`, which the server counts up itself. */
export function withCountersOf(other: Node, object: MapNode): MapNode {
  return COUNTERS.reduce((node, path) => {
    const counter = getIn(other, path);
    return counter ? (setIn(node, path, counter) as MapNode) : node;
  }, object);
}

/** Whether the rebuilt run stores what the edited output has, and beyond that only defaults for what is new in it. */
export function storesEdit(trace: Trace, { changed }: Goal, rebuilt: Trace): boolean {
  const stored = nodesOf(rebuilt);
  return trace.output.every(({ lineage, node }) => {
    const got = stored.get(lineage);
    const wanted = changed.has(lineage) ? changed.get(lineage) : node;
    return got && wanted && matches(withCountersOf(got, toJsonForm(wanted) as MapNode), got, node);
  });
}

function matches(wanted: Node | undefined, got: Node | undefined, printed: Node | undefined): boolean {
  if (wanted?.kind === 'list' && got?.kind === 'list') {
    // Items cannot be told apart once a list has grown or shrunk.
    const old = itemsOf(printed).length === wanted.items.length ? itemsOf(printed) : [];
    return (
      wanted.items.length === got.items.length &&
      wanted.items.every((item, index) => matches(item, got.items[index], old[index]))
    );
  }
  if (wanted?.kind !== 'map' || got?.kind !== 'map') return sameValue(wanted, got);
  // A default that the edit removed has come back, so the edit did not work.
  const isNewDefault = (key: string, value: Node): boolean => !value.source && !get(printed, key);
  return (
    entriesOf(wanted).every(([{ text }, value]) => matches(value, get(got, text), get(printed, text))) &&
    entriesOf(got).every(([{ text }, value]) => get(wanted, text) || isNewDefault(text, value))
  );
}
