// The search for what a path was meant to be. It serves JSON pointers, dotted paths, and the keys of a document.
import { groupBy } from '../../group.ts';
import { type FieldSchema, hasField } from '../../schema-view/view.ts';
import type { Node, Span } from '../../yaml/node.ts';
import { countMismatches, suits } from './mismatches.ts';
import { type Change, OPERATORS } from './operators.ts';
import { isList, type Place, stepInto } from './place.ts';

export interface PathQuery {
  readonly document: Node;
  /** Without one, only the document's own fields show where things belong. */
  readonly schema?: FieldSchema;
  /** As written, with escapes resolved. */
  readonly steps: readonly (string | number)[];
  /** `keys` is the path to a key that is written in a document. */
  readonly syntax: 'pointer' | 'dotted' | 'keys';
  /** Whether the path must lead to a value that the document has. Otherwise a field of the schema will do. */
  readonly mustExist?: boolean;
  /** What is to be put at the end of the path. */
  readonly value?: Node;
  /** Where the key is written. Of several list items, the one above it is meant. */
  readonly at?: Span;
  /** Other names for a field, as another tool has them. */
  readonly aliases?: ReadonlyMap<string, readonly string[]>;
  readonly accepts?: (correction: Correction) => boolean;
}

/** Where the corrected path leads, and what was changed on the way. */
export interface Correction extends Place {
  /** One or two, in the order of the path. */
  readonly changes: readonly [Change, ...Change[]];
  readonly cost: number;
}

const MOST_OFFERED = 3;
const MOST_CHANGES = 2;
const MOST_STEPS = 20;
/** Bounds the search in a document with thousands of keys. */
const MOST_BRANCHES = 30;
const MISMATCH_COST = 0.5;
/** A correction that costs this much more than the best is not offered, even if the best is later refused. */
const WIDEST_GAP = 4;

/** Likeliest first. Two changes are tried only where one is not enough. */
export function correctPath(query: PathQuery): Correction[] {
  if (query.steps.length > MOST_STEPS) return [];
  const root: Place = { path: [], steps: [], node: query.document, field: query.schema };
  for (let allowed = 1; allowed <= MOST_CHANGES; allowed++) {
    const found = follow(query, root, query.steps.map(String), [], allowed)
      .filter((correction) => correction.changes.length > 0 && query.accepts?.(correction) !== false)
      .sort((a, b) => a.cost - b.cost);
    if (!found[0]) continue;
    const dearest = found[0].cost + WIDEST_GAP;
    const likely = found.filter(({ cost }) => cost <= dearest);
    const distinct = groupBy(likely, ({ path }) => JSON.stringify(path));
    return [...distinct.values()].slice(0, MOST_OFFERED).map(([best]) => best as Correction);
  }
  return [];
}

function follow(
  query: PathQuery,
  place: Place,
  steps: readonly string[],
  changes: Change[],
  allowed: number,
): Correction[] {
  const [step, ...rest] = steps;
  if (step === undefined) return arrive(query, place, changes);
  const next = stepInto(place, step);
  const isValid = next !== undefined && exists(query, next, rest.length === 0);
  const asWritten = isValid ? follow(query, next, rest, changes, allowed) : [];
  // With `keys` syntax the document has every step, so only the schema shows which one is wrong.
  const isInQuestion = query.syntax === 'keys' ? !isValid : !next?.node || asWritten.length === 0;
  if (changes.length === allowed || !isInQuestion || place.node?.kind === 'scalar') return asWritten;
  const branches = OPERATORS.flatMap((operator) => operator(place, steps, query))
    .filter(({ to, consumed }) => exists(query, to, consumed === steps.length))
    .sort((a, b) => a.cost - b.cost)
    .slice(0, MOST_BRANCHES);
  return [
    ...asWritten,
    ...branches.flatMap((change) =>
      follow(query, change.to, steps.slice(change.consumed), [...changes, change], allowed),
    ),
  ];
}

/** Whether a path may go through this place, or end there. */
function exists({ mustExist, syntax }: PathQuery, { node, field, parent, steps }: Place, isLast: boolean): boolean {
  if (mustExist || !parent) return node !== undefined;
  const isKnown = hasField(parent.field, steps.at(-1) as string);
  if (syntax === 'keys') return isKnown ?? (!isLast || node !== undefined || field !== undefined);
  return node !== undefined || (isKnown ?? (isLast || (field !== undefined && !(isList(parent) && parent.node))));
}

function arrive({ value }: PathQuery, place: Place, changes: Change[]): Correction[] {
  const { field, node } = place;
  const isDescribed = field !== undefined && !field.isOpen;
  // A slip in spelling is evidence enough. Any other change also needs the value to fit its new place.
  const needsFit = changes.some((change) => !change.isSlip);
  if (value && needsFit && (isDescribed ? !suits(value, field) : node && node.kind !== value.kind)) return [];
  const mismatches = value ? Math.min(countMismatches(value, field), 3) : 0;
  const cost = changes.reduce((sum, change) => sum + change.cost, mismatches * MISMATCH_COST);
  return [{ ...place, changes: changes as [Change], cost }];
}
