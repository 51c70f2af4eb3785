// Nodes do not store comments, anchors or explicit tags. This file works out which node go-yaml v3 attaches each of
// them to, for the printer that keeps them (go-yaml: yaml_parser_unfold_comments in parserc.go, and decode.go).
import type { Node } from '../node.ts';
import type { Chunk } from '../syntax/chunk.ts';
import type { Token } from '../syntax/scanner.ts';
import { type Comment, type CommentKind, scanComments } from './scan.ts';

export type Comments = Record<CommentKind, string>;

/** The comments, anchor and tag that are written around one node. */
export interface Trivia extends Comments {
  anchor?: string;
  tag?: string;
}

export interface DocumentTrivia {
  readonly document: Comments;
  readonly root: Trivia | undefined;
  of(node: Node): Trivia | undefined;
}

export function noComments(): Comments {
  return { head: '', line: '', foot: '' };
}

/** The chunk must be valid YAML. */
export function triviaIn(chunk: Chunk): DocumentTrivia {
  return new Attacher(chunk).document();
}

/** A block map starts where its first key does, so the position alone does not tell nodes apart. */
function keyOf(kind: Node['kind'], flow: boolean, start: number): string {
  return `${kind}${flow ? ' flow' : ''} ${start}`;
}

class Attacher {
  readonly #chunk: Chunk;
  readonly #tokens: readonly Token[];
  readonly #comments: readonly Comment[];
  readonly #found = new Map<string, Trivia>();
  #nextToken = 0;
  #nextComment = 0;
  /** Comments that the parser has passed and not yet attached. The next node that accepts comments gets them. */
  #waiting = noComments();

  constructor(chunk: Chunk) {
    this.#chunk = chunk;
    ({ tokens: this.#tokens, comments: this.#comments } = scanComments(chunk));
  }

  document(): DocumentTrivia {
    let head = '';
    if (this.#peek() !== '---' && this.#peek() !== '%') {
      // Comments above the last blank line belong to the document, not to its first node.
      const lines = this.#waiting.head.split('\n');
      const blank = lines.lastIndexOf('');
      head = lines.slice(0, Math.max(blank, 0)).join('\n');
      this.#waiting.head = lines.slice(blank + 1).join('\n');
    }
    while (this.#takes('%'));
    this.#takes('---');
    const root = this.#node(false);
    this.#peek();
    const last = this.#takeComments();
    const found = this.#found;
    return {
      document: { head, line: '', foot: last.foot || last.head },
      root,
      of: (node) => found.get(keyOf(node.kind, node.kind !== 'scalar' && node.flow, node.start)),
    };
  }

  /** `inBlockMap` allows a list that is not indented. */
  #node(inBlockMap: boolean): Trivia {
    const trivia: Trivia = noComments();
    let end: number | undefined;
    while (this.#peek() === '&' || this.#peek() === '!') {
      const token = this.#take();
      trivia[token.type === '&' ? 'anchor' : 'tag'] = this.#chunk.text.slice(token.start, token.end);
      end = token.end;
    }
    const type = this.#peek();
    const { start } = this.#tokens[this.#nextToken] ?? { start: 0 };
    const remember = (kind: Node['kind'], flow: boolean, at = start): void => {
      this.#found.set(keyOf(kind, flow, this.#chunk.offset + at), trivia);
    };
    if (type === 'scalar' || type === '*') {
      remember('scalar', false);
      Object.assign(trivia, this.#takeComments());
      this.#take();
    } else if (type === '[' || type === '{') {
      remember(type === '[' ? 'list' : 'map', true);
      this.#flow(trivia, type === '[' ? ']' : '}');
    } else if (type === 'map') {
      remember('map', false);
      this.#blockMap(trivia);
    } else if (type === 'list' || (type === '-' && inBlockMap)) {
      remember('list', false);
      this.#blockList(type === 'list');
    } else if (end !== undefined) remember('scalar', false, end);
    return trivia;
  }

  #blockList(isIndented: boolean): void {
    if (isIndented) this.#take();
    while (this.#peek() === '-') {
      const aboveDash = this.#waiting.head;
      this.#take();
      // A comment above the dash belongs to the item as a whole, not to its first key.
      const holdsBlock = ['map', 'list'].includes(this.#peek()) && aboveDash !== '';
      if (holdsBlock) this.#waiting.head = this.#waiting.head.slice(aboveDash.length + 1);
      const item = this.#node(false);
      if (holdsBlock) item.head = aboveDash;
    }
    if (isIndented) this.#takes('close');
  }

  #blockMap(map: Trivia): void {
    this.#take();
    let last: Trivia | undefined;
    while (this.#takes('?')) {
      const key = this.#node(true);
      // A foot comment that arrives with a key was written above that key, so it belongs to the previous entry.
      if (last && key.foot) [last.foot, key.foot] = [key.foot, ''];
      this.#valueOf(key, true);
      last = key;
    }
    const { line, foot } = this.#takeComments();
    this.#takes('close');
    map.line = line;
    if (last && foot) last.foot = foot;
  }

  #valueOf(key: Trivia, inBlockMap: boolean): void {
    if (!this.#takes(':')) return;
    const value = this.#node(inBlockMap);
    if (!key.foot) [key.foot, value.foot] = [value.foot, ''];
  }

  #flow(collection: Trivia, closer: ']' | '}'): void {
    collection.head = this.#takeComments().head;
    this.#take();
    while (this.#peek() !== closer && this.#peek() !== 'end') {
      const isPair = this.#takes('?');
      const first = this.#node(false);
      if (isPair) this.#valueOf(first, false);
      if (!this.#takes(',')) break;
    }
    const { line, foot } = this.#takeComments();
    Object.assign(collection, { line, foot });
    this.#takes(closer);
  }

  /** Returns the type of the next token, and moves the comments before it to `#waiting`. */
  #peek(): Token['type'] {
    const token = this.#tokens[this.#nextToken];
    if (!token) return 'end';
    for (; ; this.#nextComment++) {
      const comment = this.#comments[this.#nextComment];
      if (!comment || comment.from > token.start || (comment.kind === 'head' && token.type === 'close')) break;
      const before = this.#waiting[comment.kind];
      this.#waiting[comment.kind] = before ? `${before}\n${comment.text}` : comment.text;
    }
    return token.type;
  }

  #take(): Token {
    return this.#tokens[this.#nextToken++] as Token;
  }

  #takes(type: Token['type']): boolean {
    const found = this.#peek() === type;
    if (found) this.#nextToken++;
    return found;
  }

  #takeComments(): Comments {
    const comments = this.#waiting;
    this.#waiting = noComments();
    return comments;
  }
}
