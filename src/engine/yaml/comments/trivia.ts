// Looks up a node's comments in the document that it was read from.
import { attempt, Stop } from '../../failure.ts';
import { memoize } from '../../memoize.ts';
import type { Node, Scalar, Source } from '../node.ts';
import { chunksOf } from '../read.ts';
import type { Chunk } from '../syntax/chunk.ts';
import { type DocumentTrivia, triviaIn } from './attach.ts';

/** For YAML inside a string, which is read as one chunk. */
export const triviaOfText = memoize(
  (source: Source): DocumentTrivia => triviaIn({ source, offset: 0, text: source.text, version: '1.2' }),
);

const commentedChunksOf = memoize((source: Source): readonly Chunk[] => {
  const chunks = source.text.includes('#') ? attempt(() => chunksOf(source)) : [];
  return chunks instanceof Stop ? [] : chunks.filter(({ text }) => text.includes('#'));
});

const triviaOfChunk = memoize(triviaIn);

/** The comments of the node's document. Undefined if it has none, or if kustomize would have lost the node's. */
export function triviaAround(node: Node): DocumentTrivia | undefined {
  const { source, start } = node;
  if (!source || (node.kind === 'scalar' && !keepsComments(node, source))) return undefined;
  const chunks = commentedChunksOf(source);
  let [low, high] = [0, chunks.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((chunks[middle] as Chunk).offset <= start) low = middle;
    else high = middle;
  }
  const chunk = chunks[low];
  return chunk && start >= chunk.offset && start < chunk.offset + chunk.text.length ? triviaOfChunk(chunk) : undefined;
}

/** A value made by a transformer has the position of the kustomization's entry, but must not take its comments. */
function keepsComments({ text, tag, style, start, end, uncommented }: Scalar, source: Source): boolean {
  return !uncommented && tag !== 'untagged' && (style !== 'plain' || source.text.slice(start, end) === text);
}
