// The engine's one value type. Nodes are immutable, so versions of a resource share every part that a step did not
// change. Each node has the span of the text that set it, which is where the origins of output lines come from.

export interface Source {
  /** The workspace path of the file that holds the text. */
  readonly file: string;
  readonly text: string;
  /** For YAML inside a YAML string, such as an inline patch: that string. */
  readonly host?: Scalar;
  /** The file's bytes, kept only if they are UTF-16 or invalid UTF-8. */
  readonly bytes?: Uint8Array;
}

/** A range of offsets in `source.text`. The source is null for a value that comes from no file. */
export interface Span {
  readonly source: Source | null;
  readonly start: number;
  readonly end: number;
}

export const NOWHERE: Span = { source: null, start: 0, end: 0 };

export function wholeOf(source: Source): Span {
  return { source, start: 0, end: source.text.length };
}

/** An `untagged` scalar gets its type from its text and style when it is printed. */
export type Tag = 'str' | 'int' | 'float' | 'bool' | 'null' | 'timestamp' | 'binary' | 'merge' | 'untagged';

export type Style = 'plain' | 'single' | 'double' | 'literal' | 'folded';

/** Text, tag and style stay apart because kustomize changes each without the others: `"1"` patched with `2` is `"2"`. */
export interface Scalar extends Span {
  readonly kind: 'scalar';
  /** Without quotes or escapes, and otherwise as written: `0644`, `1.10`, `~`. */
  readonly text: string;
  readonly tag: Tag;
  readonly style: Style;
  /** Set if this key is really a map or a list, as in `{{ .Values.image }}`. The scalar's text is then empty. */
  readonly collection?: Node;
  /** Set on a key that kustomize has written again, which loses the comment that follows it in the source. */
  readonly uncommented?: true;
}

/** Entries are in the order written. A key may repeat: kustomize only rejects that when it converts to JSON. */
export interface MapNode extends Span {
  readonly kind: 'map';
  readonly keys: readonly Scalar[];
  readonly values: readonly Node[];
  readonly flow: boolean;
}

export interface ListNode extends Span {
  readonly kind: 'list';
  readonly items: readonly Node[];
  readonly flow: boolean;
}

export type Node = Scalar | MapNode | ListNode;

export type Path = readonly (string | number)[];

export function scalar(text: string, tag: Tag, style: Style, at: Span): Scalar {
  return { kind: 'scalar', text, tag, style, source: at.source, start: at.start, end: at.end };
}

export function stringNode(text: string, at: Span): Scalar {
  return scalar(text, 'str', 'plain', at);
}

export function mapNode(keys: readonly Scalar[], values: readonly Node[], at: Span, flow = false): MapNode {
  return { kind: 'map', keys, values, flow, source: at.source, start: at.start, end: at.end };
}

export function listNode(items: readonly Node[], at: Span, flow = false): ListNode {
  return { kind: 'list', items, flow, source: at.source, start: at.start, end: at.end };
}

export function isNull(node: Node | undefined): boolean {
  return node?.kind === 'scalar' && node.tag === 'null';
}

/** A scalar's text, or the empty string for anything else. */
export function textOf(node: Node | undefined): string {
  return node?.kind === 'scalar' ? node.text : '';
}

export function itemsOf(node: Node | undefined): readonly Node[] {
  return node?.kind === 'list' ? node.items : [];
}

/** A list's items or a map's values. */
export function childrenOf(node: Node): readonly Node[] {
  return node.kind === 'map' ? node.values : itemsOf(node);
}

export function entriesOf(node: Node | undefined): [Scalar, Node][] {
  return node?.kind === 'map' ? node.keys.map((key, index) => [key, node.values[index] as Node]) : [];
}

const LONGEST_SCANNED = 32;

/** Building an index costs many scans, and a map that is being edited is replaced after only a few lookups. */
const SCANS_BEFORE_INDEX = 16;

interface KeyIndex {
  lookups: number;
  positions?: Map<string, number>;
}

const keyIndexes = new WeakMap<readonly Scalar[], KeyIndex>();

function positionsIn(keys: readonly Scalar[]): ReadonlyMap<string, number> | undefined {
  const index = keyIndexes.get(keys) ?? { lookups: 0 };
  if (index.lookups++ === 0) keyIndexes.set(keys, index);
  if (index.positions || index.lookups <= SCANS_BEFORE_INDEX) return index.positions;
  index.positions = new Map();
  for (let place = keys.length - 1; place >= 0; place--) index.positions.set((keys[place] as Scalar).text, place);
  return index.positions;
}

/** Appends a key. The index moves to the new array, so a map that grows key by key is indexed only once. */
function withNewKey(keys: readonly Scalar[], key: Scalar): readonly Scalar[] {
  const longer = keys.concat([key]);
  const index = keys.length > LONGEST_SCANNED && keyIndexes.get(keys);
  if (index) {
    keyIndexes.delete(keys);
    keyIndexes.set(longer, index);
    index.positions?.set(key.text, keys.length);
  }
  return longer;
}

/** The index of the first entry with this key, or -1. */
export function indexOfKey({ keys }: MapNode, key: string): number {
  const positions = keys.length > LONGEST_SCANNED && positionsIn(keys);
  if (positions) return positions.get(key) ?? -1;
  for (let index = 0; index < keys.length; index++) if ((keys[index] as Scalar).text === key) return index;
  return -1;
}

export function get(node: Node | undefined, key: string): Node | undefined {
  if (node?.kind !== 'map') return undefined;
  const index = indexOfKey(node, key);
  return index < 0 ? undefined : node.values[index];
}

/** The node of a key, for pointing at it. */
export function getKey(node: Node | undefined, key: string): Scalar | undefined {
  return node?.kind === 'map' ? node.keys[indexOfKey(node, key)] : undefined;
}

export function getIn(node: Node | undefined, path: Path): Node | undefined {
  let current = node;
  for (const step of path) current = typeof step === 'number' ? itemsOf(current)[step] : get(current, step);
  return current;
}

/** Sets a key. A new one goes last and, when given as a string, takes the position of its value. */
export function withField(map: MapNode, key: string | Scalar, value: Node): MapNode {
  const index = indexOfKey(map, typeof key === 'string' ? key : key.text);
  if (index >= 0) {
    return map.values[index] === value ? map : mapNode(map.keys, map.values.with(index, value), map, map.flow);
  }
  const keyNode = typeof key === 'string' ? stringNode(key, value) : key;
  return mapNode(withNewKey(map.keys, keyNode), map.values.concat([value]), map, map.flow);
}

export function withoutField(map: MapNode, key: string): MapNode {
  const index = indexOfKey(map, key);
  return index < 0 ? map : mapNode(map.keys.toSpliced(index, 1), map.values.toSpliced(index, 1), map, map.flow);
}

export function withItems(list: ListNode, items: readonly Node[]): ListNode {
  const same = items.length === list.items.length && items.every((item, index) => item === list.items[index]);
  return same ? list : listNode(items, list, list.flow);
}

/** Sets the value at `path`, making a map of each parent that is not one. List positions must exist. */
export function setIn(node: Node | undefined, path: Path, value: Node): Node {
  const [step, ...rest] = path;
  if (step === undefined) return value;
  if (typeof step === 'number' && node?.kind === 'list') {
    return withItems(node, node.items.with(step, setIn(node.items[step], rest, value)));
  }
  const map = node?.kind === 'map' ? node : mapNode([], [], value);
  return withField(map, String(step), setIn(get(map, String(step)), rest, value));
}
