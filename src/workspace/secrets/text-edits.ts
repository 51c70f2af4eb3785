// The YAML texts of a workspace, those inside strings included, and the edits to be made to them.
import { attempt, Stop } from '../../engine/exports/support.ts';
import type { Node, Scalar, Source, Span, Splice } from '../../engine/exports/yaml.ts';
import { readDocuments } from '../../engine/exports/yaml.ts';

interface Parsed {
  readonly documents: readonly Node[];
  /** The documents that do not parse. */
  readonly broken: readonly Source[];
}

export class TextEdits {
  readonly #edits = new Map<Source, Map<number, Splice>>();
  readonly #parsed = new Map<Source, Parsed>();
  readonly #inner = new Map<Scalar, Source>();
  /** For each text that is part of another, outer ones first: how to put it back. */
  readonly #parts: { source: Source; putBack(text: string): void }[] = [];

  /** One document that is broken does not hide the others. */
  parse(source: Source): Parsed {
    let parsed = this.#parsed.get(source);
    if (!parsed) {
      const whole = documentsOf(source);
      const parts = whole ? [] : this.#split(source).map((part) => ({ part, documents: documentsOf(part) }));
      parsed = {
        documents: whole ?? parts.flatMap(({ documents }) => documents ?? []),
        broken: parts.flatMap(({ part, documents }) => (documents ? [] : part)),
      };
      this.#parsed.set(source, parsed);
    }
    return parsed;
  }

  /** The text of a string, such as an inline patch. */
  inside(host: Scalar): Source {
    let source = this.#inner.get(host);
    if (!source) {
      source = { file: host.source?.file ?? '', text: host.text };
      this.#inner.set(host, source);
      this.#parts.push({ source, putBack: (text) => this.setScalar(host, text) });
    }
    return source;
  }

  /** A text that a shell script holds at `at`. `write` quotes it again. */
  embedded(at: Span, source: Source, write: (text: string) => string): Source {
    this.#parts.push({ source, putBack: (text) => this.replace(at, write(text)) });
    return source;
  }

  /** Of edits that overlap, the one that starts first stands. */
  replace({ source, start, end }: Span, text: string): void {
    if (!source || source.text.slice(start, end) === text) return;
    const edits = this.#edits.get(source) ?? new Map<number, Splice>();
    if (!edits.has(start)) edits.set(start, { start, end, text });
    this.#edits.set(source, edits);
  }

  setScalar(scalar: Scalar, text: string): void {
    if (text !== scalar.text) this.replace(scalar, written(scalar, text));
  }

  /** Call it once all edits are in, and before `textOf`. */
  finish(): void {
    for (const { source, putBack } of this.#parts.toReversed())
      if (this.#edits.has(source)) putBack(this.textOf(source));
  }

  textOf(source: Source): string {
    let text = '';
    let offset = 0;
    for (const edit of [...(this.#edits.get(source)?.values() ?? [])].sort((a, b) => a.start - b.start)) {
      if (edit.start < offset) continue;
      text += source.text.slice(offset, edit.start) + edit.text;
      offset = edit.end;
    }
    return text + source.text.slice(offset);
  }

  #split(whole: Source): Source[] {
    let end = 0;
    return whole.text.split(/^(?=---[ \t]*(?:#.*)?\r?$)|(?<=^\.\.\.\r?\n)/m).map((text) => {
      const source = { file: whole.file, text };
      const span = { source: whole, start: end, end: end + text.length };
      end = span.end;
      this.#parts.push({ source, putBack: (edited) => this.replace(span, edited) });
      return source;
    });
  }
}

/**
 * Two things parse and still count as broken: a document that is one long string, having lost its colons,
 * and fields that the parser never gets to, as it stops without a word at a line indented less than the first.
 */
export function documentsOf(source: Source): readonly Node[] | undefined {
  const documents = attempt(() => readDocuments(source));
  if (documents instanceof Stop) return undefined;
  const unread = [...documents, undefined].map((node, index) =>
    source.text.slice(documents[index - 1]?.end, node?.start),
  );
  const isString = documents.some((node) => node.kind === 'scalar' && node.text !== '');
  return isString || unread.some((text) => /^[^#\r\n]*[:=]/m.test(text)) ? undefined : documents;
}

/** In the scalar's own style, where that can hold the text. */
function written({ source, start, end, style }: Scalar, text: string): string {
  const old = source?.text.slice(start, end) ?? '';
  const after = old.slice(old.trimEnd().length);
  const lineStart = /(\r?\n)( +)\S/.exec(old);
  if ((style === 'literal' || style === 'folded') && lineStart && text.includes('\n') && !text.startsWith(' ')) {
    const lines = text.replace(/\n$/, '').split('\n');
    const body = lines.map((line) => lineStart[1] + (line && lineStart[2] + line)).join('');
    return (text.endsWith('\n') ? '|' : '|-') + body + after;
  }
  if (style === 'single' && !text.includes('\n')) return `'${text.replaceAll("'", "''")}'${after}`;
  return (style !== 'double' && /^\w[\w=+/.-]*$/.test(text) ? text : JSON.stringify(text)) + after;
}
