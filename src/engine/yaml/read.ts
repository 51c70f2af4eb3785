import { attempt, fail, Stop } from '../failure.ts';
import { exceedsBytes, LIMITS, type Limit } from '../limits.ts';
import { memoize } from '../memoize.ts';
import { isNull, type Node, type Source } from './node.ts';
import { encodingOf } from './source.ts';
import type { Chunk } from './syntax/chunk.ts';
import { compose, emptyTotals } from './syntax/compose.ts';

/** Wraps a parser, so that it rejects oversized files and caches its result or failure for each source. */
export function reader<Value>(read: (source: Source) => Value): (source: Source) => Value {
  const outcomeOf = memoize((source: Source) => attempt(() => read(source)));
  return (source) => {
    refuseOversize(source);
    const outcome = outcomeOf(source);
    if (outcome instanceof Stop) throw outcome;
    return outcome;
  };
}

export function refuseOversize(source: Source): void {
  const limit = limitPassedBy(source);
  if (limit) fail({ kind: 'limit-exceeded', at: { source, start: 0, end: 0 }, limit });
}

const limitPassedBy = memoize(({ text, bytes }: Source): Limit | undefined => {
  if (exceedsBytes([bytes ?? text], LIMITS.fileBytes)) return 'fileBytes';
  if (text.length <= LIMITS.lines) return undefined;
  let lines = 0;
  for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) lines++;
  return lines > LIMITS.lines ? 'lines' : undefined;
});

/**
 * kyaml splits a file at lines that start with `---` before parsing, and reads one document from each chunk
 * (kustomize: kyaml/kio/byteio_reader.go).
 */
export function chunksOf(source: Source): Chunk[] {
  const { text } = source;
  const chunks: Chunk[] = [];
  let offset = 0;
  // kyaml looks for the separator in the raw bytes, so it finds none in a UTF-16 file.
  const separators = encodingOf(source.bytes) === 'utf-8' ? text.matchAll(/\n---([^\n]*)\n/g) : [];
  for (const { 0: line, 1: rest = '', index } of separators) {
    if (!/^\s*(?:#|$)/.test(rest)) {
      const separator = line.trim();
      const at = { source, start: index + 1, end: index + 1 + separator.length };
      fail({ kind: 'invalid-document-separator', at, separator });
    }
    chunks.push({ source, offset, text: text.slice(offset, index + 1), version: '1.2' });
    offset = index + line.length;
    if (chunks.length >= LIMITS.documents) {
      fail({ kind: 'limit-exceeded', at: { source, start: index + 1, end: offset - 1 }, limit: 'documents' });
    }
  }
  chunks.push({ source, offset, text: text.slice(offset), version: '1.2' });
  return chunks;
}

const totalsOf = memoize((_: Source) => emptyTotals());

/** The approximate size of a file's parsed documents. Aliases can make that far larger than the text. */
export function expandedBytesOf(source: Source): number {
  return Math.max(source.text.length, totalsOf(source).expandedBytes);
}

/** The documents of a file as kustomize reads resources and merge patches. Empty and null ones are left out. */
export const readDocuments = reader((source): readonly Node[] => {
  const documents: Node[] = [];
  for (const chunk of chunksOf(source)) {
    const document = attempt(() => compose(chunk, totalsOf(source)));
    if (document instanceof Stop) {
      const isSyntax = document.failure.kind === 'yaml-syntax';
      throw isSyntax ? document.wrapped((text) => `MalformedYAMLError: ${text}`) : document;
    }
    if (!document || isNull(document)) continue;
    documents.push(document);
    if (documents.length > LIMITS.resources) fail({ kind: 'limit-exceeded', at: document, limit: 'resources' });
  }
  return documents;
});
