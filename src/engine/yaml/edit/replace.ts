import type { Scalar, Source } from '../node.ts';
import { blockMargin, spanWithin } from '../position.ts';
import { BLANKS_AND_COMMENTS, skip } from '../syntax/lines.ts';
import { applySplices, type Splice } from './edit.ts';
import { layoutAt } from './layout.ts';
import { afterColon, afterDash, doubleQuoted, type Fragment, render, renderKey, type Value } from './render.ts';
import {
  columnAt,
  contentEnd,
  entryEnd,
  entryStart,
  hang,
  isBlockCollection,
  isBlockScalar,
  lineEndAt,
  type Site,
  siteOf,
} from './written.ts';

export function replaceAt(site: Site, value: Value): Splice {
  const { text, node, parent, isKey } = site;
  const layout = layoutAt(site);
  const quotes = node.kind === 'scalar' ? node.style : undefined;
  const { start } = node;
  const end = contentEnd(text, node);
  if (isKey) return { start, end, text: renderKey(String(value), layout, quotes) };
  const fragment = render(value, layout, quotes);
  if (!parent) return { start, end, text: hang(fragment.text, columnAt(text, start)) };
  if (!parent.node.flow) return replaceInBlock(site, parent, fragment);
  const lead = start < end ? '' : text[start - 1] === ':' ? ' ' : ': ';
  return { start, end, text: lead + fragment.text };
}

function replaceInBlock(site: Site, { node: parent }: NonNullable<Site['parent']>, fragment: Fragment): Splice {
  const { text, node, index } = site;
  const layout = layoutAt(site);
  const column = columnAt(text, parent.start);
  const key = parent.kind === 'map' ? parent.keys[index] : undefined;
  const start = (key ? skip(BLANKS_AND_COMMENTS, text, key.end) : entryStart(text, parent, index)) + 1;
  const gap = text.slice(start, node.start);
  const end = contentEnd(text, node);
  const needsOwnLine = fragment.shape !== 'inline' || /\n|\s#/.test(fragment.text);
  if (!needsOwnLine && node.start < end && !isBlockCollection(node) && !isBlockScalar(node) && !gap.includes('!')) {
    return { start: node.start, end, text: fragment.text };
  }
  const anchor = /^[^#]*?( &[\w-]+)/.exec(gap)?.[1] ?? '';
  const below = key ? layout : { ...layout, mapIndent: 2, listIndent: 2 };
  const [first, ...rest] = (key || anchor ? afterColon(fragment, below) : afterDash(fragment)).split('\n');
  // Comments around the old value move to the key's line, where they cannot become part of a block scalar.
  const last = entryEnd(text, parent, index);
  const header = isBlockScalar(node) ? text.slice(node.start, lineEndAt(text, node.start)) : '';
  const found = `${gap}\n${header}\n${text.slice(end, last)}`.match(/#.*/g) ?? [];
  const comments = found.filter((comment) => !fragment.text.includes(comment));
  const opensBlockScalar = /(?:^|\s)[|>][-+\d]*$/.test(first as string);
  const beside = comments.length > 0 ? ` ${comments.join(opensBlockScalar ? ' ' : '\n')}` : '';
  return { start, end: last, text: hang([anchor + first + beside, ...rest].join('\n'), column) };
}

/** Edits parts of a scalar's text in place. If its style cannot hold the result, the scalar is rewritten. */
export function spliceScalar(site: Site, scalar: Scalar, splices: readonly Splice[]): Splice[] {
  const wanted = applySplices(scalar.text, splices);
  const inPlace =
    scalar.style === 'literal' ? [literalBody(site, scalar, wanted)] : splices.map((splice) => escaped(scalar, splice));
  const text = applySplices(site.text, inPlace);
  const source: Source = { file: '', text };
  const isRight = (node: Scalar): boolean => node.text === wanted && node.tag === scalar.tag;
  const found = siteOf({ source, start: scalar.start, end: scalar.end + text.length - site.text.length })?.node;
  return found?.kind === 'scalar' && isRight(found) ? inPlace : [replaceAt(site, wanted)];
}

function literalBody({ text }: Site, scalar: Scalar, wanted: string): Splice {
  const start = lineEndAt(text, scalar.start);
  const margin = blockMargin(text.slice(start, scalar.end), scalar.text);
  return { start, end: scalar.end, text: hang(`\n${wanted.trimEnd()}`, Math.max(0, margin)) };
}

function escaped(scalar: Scalar, { start, end, text }: Splice): Splice {
  const span = spanWithin(scalar, start, end);
  const inSingleQuotes = scalar.style === 'single' ? text.replaceAll("'", "''") : text;
  return {
    start: span.start,
    end: span.end,
    text: scalar.style === 'double' ? doubleQuoted(text).slice(1, -1) : inSingleQuotes,
  };
}
