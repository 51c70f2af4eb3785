// Prints a node as kyaml does internally, keeping key order, quotes, flow style and comments. kustomize's output does
// not look like this, but its error messages do, and so does YAML that a replacement edits inside a string.
import { noComments, type Trivia } from './comments/attach.ts';
import { triviaAround, triviaOfText } from './comments/trivia.ts';
import { childrenOf, entriesOf, type ListNode, type MapNode, type Node, type Scalar } from './node.ts';
import { LineWriter } from './print/line-writer.ts';
import { escapeText, printLiteral } from './print/scalar.ts';
import { styleFor } from './print/style.ts';
import { looksTyped, resolveTag } from './resolve.ts';

const INDENT = 2;
const LONGEST_SIMPLE_KEY = 128;
const NO_TRIVIA: Trivia = noComments();

/** `whole` means that the node is all the YAML inside a string. Its anchors and tags are then kept too. */
export function kyamlText(root: Node, whole = false): string {
  const own = whole && root.source ? triviaOfText(root.source) : undefined;
  const triviaOf = (node: Node): Trivia => {
    if (own && node.source === root.source) return own.of(node) ?? NO_TRIVIA;
    const { head, line, foot } = triviaAround(node)?.of(node) ?? NO_TRIVIA;
    return { head, line, foot };
  };
  const around = own ?? triviaAround(root);
  const isDocument = around?.root !== undefined && around.root === around.of(root);
  return new Printer(triviaOf).document(root, isDocument ? around.document : NO_TRIVIA);
}

/**
 * go-yaml's printer holds one pending comment of each kind, and prints it at the next place where that kind can go. So
 * a comment can appear far from its node, or be overwritten by the next one (go-yaml: emitterc.go).
 */
class Printer {
  readonly #triviaOf: (node: Node) => Trivia;
  readonly #out = new LineWriter();
  /** `above` is the foot comment of the entry above, and `key` the line comment of the last key. */
  readonly #waiting = { ...noComments(), above: '', key: '' };
  #flowDepth = 0;

  constructor(triviaOf: (node: Node) => Trivia) {
    this.#triviaOf = triviaOf;
  }

  document(root: Node, { head, foot }: Trivia): string {
    const out = this.#out;
    out.commentLines(head);
    if (head) out.attach('\n');
    this.#meet(root);
    this.#commentsAbove();
    this.#node(root, 'item');
    out.footComment(foot || this.#waiting.foot, true);
    return out.atLineStart ? out.text : `${out.text}\n`;
  }

  /** Queues the comments that belong to the start of a node. A collection's other comments are queued at its end. */
  #meet(node: Node, keepsFoot = true): void {
    const { head, line, foot } = this.#triviaOf(node);
    this.#hold(node.kind === 'scalar' ? { head, line, foot: keepsFoot ? foot : '' } : { head });
  }

  #hold(comments: Partial<Record<'head' | 'line' | 'foot' | 'above', string>>): void {
    for (const [kind, text] of Object.entries(comments)) if (text) this.#waiting[kind as keyof typeof comments] = text;
  }

  #take(kind: 'head' | 'line' | 'foot' | 'above' | 'key'): string {
    const text = this.#waiting[kind];
    this.#waiting[kind] = '';
    return text;
  }

  #commentsAbove(): void {
    this.#out.footComment(this.#take('above'));
    this.#out.commentLines(this.#take('head'));
  }

  #commentsAfter(): void {
    if (this.#waiting.line) this.#out.comment(this.#take('line'));
    this.#out.footComment(this.#take('foot'));
  }

  /** Returns true if it also printed the following comma, which has to come before a comment. */
  #node(node: Node, place: 'key' | 'value' | 'item', isKey = place === 'key'): boolean {
    const out = this.#out;
    const { anchor, tag } = this.#triviaOf(node);
    const writtenTag = tag === '!' ? undefined : tag;
    for (const property of [anchor, writtenTag]) if (property) out.word(property);
    if (node.kind === 'scalar') this.#scalar(node, writtenTag !== undefined, place === 'key');

    const { line, foot, above } = this.#waiting;
    const hasComma = !isKey && this.#flowDepth > 0 && line + foot + above !== '';
    if (hasComma) out.attach(',');
    if (!isKey) this.#commentsAfter();
    if (node.kind === 'scalar') return hasComma;

    const outer = out.indent;
    if (this.#flowDepth > 0 || node.flow || childrenOf(node).length === 0) this.#flow(node, isKey);
    else {
      const isCompact = node.kind === 'list' && place === 'value' && (out.atLineStart || !out.inIndentation);
      out.indent = outer < 0 ? 0 : outer + (isCompact ? 0 : INDENT);
      if (node.kind === 'list') this.#blockList(node);
      else this.#blockMap(node, isKey);
      out.indent = outer;
    }
    return hasComma;
  }

  #scalar(node: Scalar, hasTag: boolean, isSimpleKey: boolean): void {
    const margin = ' '.repeat(Math.max(this.#out.indent, 0) + INDENT);
    const typed: Scalar = hasTag ? { ...node, tag: 'untagged' } : node;
    const text = scalarText(typed, margin, this.#flowDepth > 0) || (isSimpleKey ? "''" : '');
    const comment = text.endsWith('\n') && this.#take('line');
    if (text) this.#out.word(comment ? text.replace('\n', () => ` ${comment}\n`) : text);
  }

  #blockList({ items }: ListNode): void {
    for (const item of items) {
      this.#meet(item);
      this.#commentsAbove();
      this.#out.startLine();
      this.#out.lead('-');
      this.#node(item, 'item');
    }
  }

  /** A key's foot comment goes below its value, so it is queued with the next key. */
  #eachEntry(map: MapNode, print: (key: Node, value: Node) => void): void {
    let above = '';
    for (const [written, value] of entriesOf(map)) {
      const key = written.collection ?? written;
      this.#meet(key, false);
      this.#hold({ above });
      print(key, value);
      above = this.#triviaOf(key).foot;
    }
    this.#hold({ above });
  }

  #meetEnd(node: MapNode | ListNode, isKey: boolean): void {
    const { line, foot } = this.#triviaOf(node);
    this.#hold({ line, foot: isKey ? '' : foot });
  }

  #blockMap(map: MapNode, isKey: boolean): void {
    const out = this.#out;
    const waiting = this.#waiting;
    this.#eachEntry(map, (key, value) => {
      this.#commentsAbove();
      out.startLine();
      waiting.key = this.#take('line') || waiting.key;
      if (isSimpleKey(key)) {
        this.#node(key, 'key');
        out.attach(':');
      } else {
        out.lead('?');
        this.#node(key, 'value', true);
        out.startLine();
        out.lead(':');
      }
      this.#meet(value);
      if (value.kind === 'scalar') waiting.line ||= isAlias(value) ? '' : this.#take('key');
      // An empty collection counts as a block here, though it is then printed as `[]` or `{}`.
      else if (!value.flow && waiting.key) out.comment(this.#take('key'));
      this.#node(value, 'value');
    });
    this.#meetEnd(map, isKey);
    this.#commentsAbove();
  }

  #flow(node: MapNode | ListNode, isKey: boolean): void {
    const out = this.#out;
    const outer = out.indent;
    out.open(node.kind === 'list' ? '[' : '{');
    out.indent = Math.max(outer, 0) + INDENT;
    this.#flowDepth++;
    let needsComma = false;
    const startEntry = (): void => {
      if (needsComma) out.attach(',');
      this.#commentsAbove();
      if (out.atLineStart) out.startLine();
    };
    if (node.kind === 'list') {
      for (const item of node.items) {
        this.#meet(item);
        startEntry();
        needsComma = !this.#node(item, 'item');
      }
    } else {
      this.#eachEntry(node, (key, value) => {
        startEntry();
        const isSimple = isSimpleKey(key);
        if (!isSimple) out.word('?');
        this.#node(key, isSimple ? 'key' : 'value', true);
        if (isSimple) out.attach(':');
        else out.word(':');
        this.#meet(value);
        needsComma = !this.#node(value, 'value');
      });
    }
    this.#meetEnd(node, isKey);
    if (node.kind === 'map') {
      const { head, foot, above } = this.#waiting;
      if (needsComma && head + foot + above !== '') out.attach(',');
      this.#commentsAbove();
    }
    this.#flowDepth--;
    out.indent = outer;
    if (node.kind === 'list' && out.atLineStart) out.startLine();
    out.attach(node.kind === 'list' ? ']' : '}');
    this.#commentsAfter();
  }
}

function isSimpleKey(key: Node): boolean {
  if (key.kind !== 'scalar') return childrenOf(key).length === 0;
  return !key.text.includes('\n') && key.text.length <= LONGEST_SIMPLE_KEY;
}

/** Whether a scalar is an unexpanded alias. Those occur only in YAML inside a string. */
export function isAlias({ text, tag, source, start }: Scalar): boolean {
  return (
    tag === 'untagged' && text.startsWith('*') && source?.host !== undefined && source.text.startsWith(text, start)
  );
}

const GO_KINDS = { scalar: 'ScalarNode', map: 'MappingNode', list: 'SequenceNode' };

/** kyaml's error text for a value of the wrong kind, or for an empty document. */
export function wrongKind(expected: Node['kind'], found?: Node): string {
  const [kind, contents] = found ? [GO_KINDS[found.kind], kyamlText(found)] : ['', 'null\n'];
  return `wrong node kind: expected ${GO_KINDS[expected]} but got ${kind}: node contents:\n${contents}`;
}

/** Prints a scalar. The result ends with a line break only for a block scalar. */
function scalarText(node: Scalar, margin: string, flow: boolean): string {
  const { text, tag, style } = node;
  if (isAlias(node)) return text;
  const implied = resolveTag(text, '1.2');
  const prefix = tag === implied || tag === 'str' || tag === 'untagged' ? '' : `!!${tag} `;
  const safest = looksTyped(text) ? 'plain' : styleFor(text);
  const multiline = text.includes('\n');
  const asBlock = style === 'literal' || style === 'folded' || (multiline && style === 'plain');
  const misread = tag === 'str' && implied !== 'str' && style === 'plain';
  if (style === 'double' || safest === 'double' || misread || (asBlock && (flow || text === '')))
    return `${prefix}"${escapeText(text)}"`;
  if (asBlock) return prefix + blockText(text, style === 'folded', margin);
  const needsQuotes = safest !== 'plain' || (flow && (text === '' || /[,[\]{}?:]/.test(text)));
  if (style === 'plain' && !needsQuotes) return prefix + text;
  return `${prefix}'${text.replaceAll("'", "''").replace(/\n+/g, (breaks) => `\n${breaks}${margin}`)}'`;
}

function blockText(text: string, folded: boolean, margin: string): string {
  if (!folded) return printLiteral(text, margin);
  const [header = '', ...lines] = printLiteral(text, margin).split(/(?<=\n)/);
  const doubled = (line: string, index: number): boolean =>
    /^\S/.test(line.slice(margin.length)) && (index < lines.length - 1 || text.endsWith('\n'));
  return `>${header.slice(1)}${lines.map((line, index) => (doubled(line, index) ? `${line}\n` : line)).join('')}`;
}
