import { contentOf } from '../../content.ts';
import { fail } from '../../failure.ts';
import { exceedsBytes, LIMITS } from '../../limits.ts';
import { memoize } from '../../memoize.ts';
import { type Source, type Span, stringNode } from '../../yaml/node.ts';
import type { TreeFile } from '../files/file-tree.ts';
import type { Pair } from './pairs.ts';

/**
 * Go's line scanner stops at a longer line. kustomize ignores the error, and so drops the rest of the file
 * (kustomize: api/kv/kv.go).
 */
const LONGEST_LINE = 65_535;

const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;

/** Reads one `KEY=value` from each line. Nothing is unquoted or expanded, and a line without `=` has an empty value. */
export function envPairs(file: TreeFile, at: Span): readonly Pair[] {
  const pairs = pairsIn(file);
  if (pairs) return pairs;
  const bytes = file.content as Uint8Array;
  for (let start = 0, line = 1; ; line++) {
    const feed = bytes.indexOf(LINE_FEED, start);
    const end = feed < 0 ? bytes.length : feed;
    const text = bytes.subarray(start, bytes[end - 1] === CARRIAGE_RETURN ? end - 1 : end);
    if (typeof contentOf(text) !== 'string')
      fail({ kind: 'env-file-not-utf8', at, file: file.source.file, line, bytes: text });
    start = end + 1;
  }
}

/** Undefined for a file that is not UTF-8. */
const pairsIn = memoize(({ content, source }: TreeFile): Pair[] | undefined => {
  const text = typeof content === 'string' ? content : contentOf(content);
  if (typeof text !== 'string') return undefined;
  const pairs: Pair[] = [];
  let offset = 0;
  for (const line of text.split('\n')) {
    if (exceedsBytes([line], LONGEST_LINE)) break;
    const pair = pairOn(line.replace(/\r$/, ''), source, offset);
    if (pair && 2 * pairs.push(pair) > LIMITS.values) fail({ kind: 'limit-exceeded', at: pair.key, limit: 'values' });
    offset += line.length + 1;
  }
  return pairs;
});

function pairOn(line: string, source: Source, offset: number): Pair | undefined {
  const text = (offset === 0 ? line.replace(/^\uFEFF/, '') : line).replace(/^\p{White_Space}+/u, '');
  const equals = text.indexOf('=');
  const key = equals < 0 ? text : text.slice(0, equals);
  if (key === '' || key.startsWith('#')) return undefined;
  const value = text.slice(key.length + 1);
  const end = offset + line.length;
  const start = end - text.length;
  return {
    key: stringNode(key, { source, start, end: start + key.length }),
    value,
    valueAt: { source, start: end - value.length, end },
  };
}
