// Renders the YAML that fixes write into users' files. Keys keep their order, long lines are not folded, and a string
// is quoted if any YAML version would read it as another type.
import { unicodeEscape } from '../json-form.ts';
import { entriesOf, type Node, type Style } from '../node.ts';
import { toPlain } from '../plain.ts';
import { styleFor } from '../print/style.ts';
import { KUBERNETES_LAYOUT, type Layout } from './layout.ts';
import {
  columnAt,
  commentsAbove,
  contentEnd,
  entryEnd,
  entryStart,
  hang,
  isBlockCollection,
  lineEndAt,
  type Site,
  siteOf,
  unterminatedBlock,
} from './written.ts';

/** JSON data, nodes, or any mix of the two. A Map keeps the order of keys that look like numbers. */
export type Value = unknown;

export class AsWritten {
  readonly node: Node;
  readonly withComments: boolean;

  constructor(node: Node, withComments = false) {
    this.node = node;
    this.withComments = withComments;
  }
}

/**
 * Rendered text. Lines after the first are indented relative to column 0, which is where a block collection starts, or
 * where the parent of any other value starts.
 */
export interface Fragment {
  readonly shape: 'inline' | 'map' | 'list';
  readonly text: string;
}

/** Matches text that a plain `|` or `|-` block can hold: no leading white space, and no blank line at the end. */
const FITS_LITERAL = /^(?=\S)(?![\s\S]*(?:\n\s*\n$|\n[ \t]+$))[\t\n\x20-\x7e\xa0-\u2027\u202a-\ufefe\uff00-\ufffd]*$/;

/** A whole document, with its final line break. */
export function renderYaml(value: Value): string {
  return `${render(value, KUBERNETES_LAYOUT).text}\n`;
}

/** `quotes` is the style to keep if the value is a string. */
export function render(value: Value, layout: Layout, quotes?: Style): Fragment {
  if (value instanceof AsWritten) {
    const site = copyableSite(value, layout);
    return site ? copyOf(site) : render(value.node, layout);
  }
  if (isNode(value)) return renderNode(value, layout, quotes);
  if (typeof value === 'string') return inline(renderString(value, layout, quotes));
  if (typeof value !== 'object' || value === null) return inline(String(value ?? null));
  if (Array.isArray(value)) {
    const items = value.map((item) => renderItem(item, layout));
    return collection('list', items, layout);
  }
  const entries = [...(value instanceof Map ? value : Object.entries(value))].filter(([, item]) => item !== undefined);
  return collection(
    'map',
    entries.map(([key, item]) => renderEntry(key, item, layout)),
    layout,
  );
}

export function renderItem(value: Value, layout: Layout): string {
  if (layout.syntax !== 'block') return render(value, layout).text;
  return copyOfItem(value, layout) ?? `-${afterDash(render(value, layout))}`;
}

export function renderEntry(key: string, value: Value, layout: Layout): string {
  return `${renderKey(key, layout)}:${afterColon(render(value, layout), layout)}`;
}

export function renderKey(key: string, layout: Layout, quotes?: Style): string {
  return key.includes('\n') ? doubleQuoted(key) : renderString(key, layout, quotes);
}

export function afterDash({ shape, text }: Fragment): string {
  return ` ${shape === 'inline' ? text : hang(text, 2)}`;
}

export function afterColon({ shape, text }: Fragment, layout: Layout): string {
  return shape === 'inline' ? ` ${text}` : hang(`\n${text}`, shape === 'map' ? layout.mapIndent : layout.listIndent);
}

/** An item that is moved from one block list to another, with the comments above and beside it. */
function copyOfItem(value: Value, layout: Layout): string | undefined {
  const site = value instanceof AsWritten && value.withComments ? copyableSite(value, layout) : undefined;
  const list = site?.parent?.node;
  if (!site || list?.kind !== 'list' || list.flow) return undefined;
  const { text, index } = site;
  const dash = entryStart(text, list, index);
  const column = columnAt(text, dash);
  const start = commentsAbove(text, dash);
  return dedent(excerpt(site, start, entryEnd(text, list, index)), column);
}

export function doubleQuoted(text: string): string {
  return JSON.stringify(text).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, unicodeEscape);
}

function renderNode(node: Node, layout: Layout, quotes?: Style): Fragment {
  if (node.kind === 'list') return render(node.items, layout);
  if (node.kind === 'map') return render(new Map(entriesOf(node).map(([key, value]) => [key.text, value])), layout);
  const value = toPlain(node);
  const keepsSpelling = layout.syntax === 'json' ? /^-?[1-9]\d*$/.test(node.text) : node.text !== '';
  return typeof value !== 'string' && keepsSpelling ? inline(node.text) : render(value, layout, quotes);
}

function renderString(text: string, { syntax, mapIndent }: Layout, quotes?: Style): string {
  if (syntax === 'json') return doubleQuoted(text);
  if (syntax === 'block' && (text.includes('\n') || quotes === 'literal') && FITS_LITERAL.test(text)) {
    return hang(`|${text.endsWith('\n') ? '' : '-'}\n${text.replace(/\n$/, '')}`, mapIndent);
  }
  const isSpecial = text === '<<' || (syntax === 'flow' && /[,?[\]{}]/.test(text));
  if (styleFor(text) === 'plain' && !isSpecial && quotes !== 'single' && quotes !== 'double') return text;
  const prefersSingle = quotes === 'single' || (quotes !== 'double' && /["\\]/.test(text));
  return prefersSingle && /^[ -~]*$/.test(text) ? `'${text.replaceAll("'", "''")}'` : doubleQuoted(text);
}

function collection(shape: 'map' | 'list', entries: string[], { syntax }: Layout): Fragment {
  if (syntax === 'block' && entries.length > 0) return { shape, text: entries.join('\n') };
  return inline(shape === 'map' ? `{${entries.join(', ')}}` : `[${entries.join(', ')}]`);
}

function copyableSite({ node }: AsWritten, layout: Layout): Site | undefined {
  return layout.syntax === 'block' && node.end > node.start ? siteOf(node) : undefined;
}

function copyOf(site: Site): Fragment {
  const { text, node, parent, isKey } = site;
  const end = contentEnd(text, node);
  const ownsLine = parent && !parent.node.flow && !isKey;
  const written = excerpt(site, node.start, ownsLine ? lineEndAt(text, end) : end);
  if (node.kind !== 'scalar' && isBlockCollection(node)) {
    return { shape: node.kind, text: dedent(written, columnAt(text, node.start)) };
  }
  return inline(parent ? dedent(written, columnAt(text, parent.node.start)) : hang(dedent(written, 0), 2));
}

/** Copies source text. A `|` block that ends a file with no final line break becomes `|-`, to keep its value. */
function excerpt({ text, chunk }: Site, start: number, end: number): string {
  const block = end === text.length ? unterminatedBlock(chunk.source) : undefined;
  return block ? `${text.slice(start, block.start + 1)}-${text.slice(block.start + 1)}` : text.slice(start, end);
}

function dedent(text: string, columns: number): string {
  return text.replace(new RegExp(`\\r?\\n {0,${columns}}`, 'g'), '\n');
}

function inline(text: string): Fragment {
  return { shape: 'inline', text };
}

function isNode(value: Value): value is Node {
  return (
    typeof value === 'object' &&
    value !== null &&
    'source' in value &&
    'end' in value &&
    ('tag' in value || 'flow' in value)
  );
}
