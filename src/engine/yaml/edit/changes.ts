import type { Fix } from '../../api.ts';
import { groupBy } from '../../group.ts';
import { SCRIPT_FILE } from '../../input.ts';
import type { Node, Source, Span } from '../node.ts';
import { lineStartAt } from '../syntax/lines.ts';
import { applySplices, type Edit, type Insertion, type Splice } from './edit.ts';
import { renderYaml, type Value } from './render.ts';
import { replaceAt, spliceScalar } from './replace.ts';
import { restructure } from './restructure.ts';
import { spliceWord } from './shell-word.ts';
import { type Site, siteOf, unterminatedBlock } from './written.ts';

/** The edits that concern one written node. */
interface Plan {
  readonly site: Site;
  readonly replacements: Value[];
  readonly splices: Splice[];
  readonly removed: Map<number, boolean>;
  readonly insertions: Insertion[];
}

/** Applies the edits, and returns the new text of each file. Returns no changes if any edit's node is not in a file. */
export function changesOf(edits: readonly (Edit | readonly Edit[])[]): Fix['changes'] {
  const changes: [string, string][] = [];
  let pending = edits.flat();
  // Inline patches come first, innermost first: their edits become edits to the strings that hold them.
  while (pending.length > 0) {
    const deepest = pending.reduce((most, { at }) => Math.max(most, depthOf(at)), 0);
    const groups = new Map<string, Edit[]>();
    for (const edit of pending.filter(({ at }) => depthOf(at) === deepest)) {
      const name = nameOf(edit.at.source);
      groups.set(name, groups.get(name) ?? []);
      groups.get(name)?.push(edit);
    }
    pending = pending.filter(({ at }) => depthOf(at) < deepest);
    for (const group of groups.values()) {
      const source = group[0]?.at.source;
      const isScript = source?.file === SCRIPT_FILE && !source.host;
      const splices = source && (isScript ? splicesForScript(group) : splicesFor(source, group));
      if (!splices) return {};
      const { file, text, host } = source;
      if (!host) changes.push([file, applySplices(text, withLineEndsOf(text, splices))]);
      else pending.push(...splices.map((splice): Edit => ({ kind: 'text', at: host, splice })));
    }
  }
  return Object.fromEntries(changes);
}

function depthOf({ source }: Span): number {
  return source?.host ? 1 + depthOf(source.host) : 0;
}

/** Identifies a source by its file and position, since one text may have been read into several Source objects. */
function nameOf(source: Source | null): string {
  return source?.host ? `${nameOf(source.host.source)}\n${source.host.start}` : (source?.file ?? '');
}

function withLineEndsOf(text: string, splices: readonly Splice[]): readonly Splice[] {
  if (text[text.indexOf('\n') - 1] !== '\r') return splices;
  return splices.map((splice) => ({ ...splice, text: splice.text.replace(/\r?\n/g, '\r\n') }));
}

function splicesForScript(edits: readonly Edit[]): Splice[] | undefined {
  const raw = edits.flatMap((edit) => (edit.kind === 'raw' ? { ...edit.at, text: edit.text } : []));
  const words = groupBy(
    edits.filter(({ kind }) => kind !== 'raw'),
    ({ at }) => String(at.start),
  );
  const splices = [...raw, ...Array.from(words.values(), spliceWord)];
  return splices.every((splice) => splice !== undefined) ? splices : undefined;
}

function splicesFor(source: Source, edits: readonly Edit[]): Splice[] | undefined {
  const plans = new Map<Node, Plan>();
  const planFor = (site: Site): Plan => {
    const plan = plans.get(site.node) ?? { site, replacements: [], splices: [], removed: new Map(), insertions: [] };
    plans.set(site.node, plan);
    return plan;
  };
  const loose: Splice[] = [];
  const documents: Value[] = [];
  for (const edit of edits) {
    const { start, end } = edit.at;
    if (edit.kind === 'raw') loose.push({ start, end, text: edit.text });
    else if (edit.kind === 'document') documents.push(edit.value);
    else {
      const site = siteOf({ source, start, end });
      if (!site) return undefined;
      if (edit.kind === 'replace') planFor(site).replacements.push(edit.value);
      else if (edit.kind === 'text') planFor(site).splices.push(edit.splice);
      else if (edit.kind === 'insert') addInsertion(planFor(site).insertions, edit);
      else if (site.parent) planFor(site.parent).removed.set(site.index, edit.withComments ?? false);
      else loose.push(withoutDocument(site));
    }
  }
  // If a collection and its last entry both gain text at the same offset, the entry's text must come first.
  const inner = [...plans.values()].sort((a, b) => b.site.node.start - a.site.node.start).flatMap(carryOut);
  const appended = documents.length > 0 ? [withDocuments(source.text, documents)] : [];
  return keepingFinalBreaks(source, [...inner, ...loose, ...appended]);
}

/**
 * In a file with no final line break, a `|` block loses its last line break only while it ends the file. This adjusts
 * the edits, so that such a block keeps its value when it stops or starts being last.
 */
function keepingFinalBreaks(source: Source, splices: Splice[]): Splice[] {
  const { file, text } = source;
  if (text.endsWith('\n') || !splices.some(({ end }) => end === text.length)) return splices;
  const insertion = (at: number, inserted: string): Splice => ({ start: at, end: at, text: inserted });
  const old = unterminatedBlock(source);
  const isFollowed = old && splices.some(({ start }) => start === text.length);
  if (old && !isFollowed && splices.every(({ start, end }) => end < text.length || start > old.start)) return splices;
  const kept = isFollowed ? [...splices, insertion(old.start + 1, '-')] : splices;
  return unterminatedBlock({ file, text: applySplices(text, kept) }) ? [...kept, insertion(text.length, '\n')] : kept;
}

function carryOut({ site, replacements, splices, removed, insertions }: Plan): Splice[] {
  const { node } = site;
  if (replacements.length > 0) return [replaceAt(site, replacements.reduce(combine))];
  return node.kind === 'scalar' ? spliceScalar(site, node, splices) : restructure(site, node, removed, insertions);
}

function addInsertion(insertions: Insertion[], edit: Insertion): void {
  const index = edit.key === undefined ? -1 : insertions.findIndex(({ key }) => key === edit.key);
  if (index < 0) insertions.push(edit);
  else insertions[index] = { ...edit, value: combine(insertions[index]?.value, edit.value) };
}

/** Two edits that create the same missing parent share it. */
function combine(first: Value, second: Value): Value {
  if (Array.isArray(first) && Array.isArray(second)) return [...first, ...second];
  if (!(first instanceof Map && second instanceof Map)) return second;
  return new Map([...first, ...[...second].map(([key, value]) => [key, combine(first.get(key), value)] as const)]);
}

/** Removes a document with the `---` after it, or for the last document, the `---` before it. */
function withoutDocument({ text, chunk }: Site): Splice {
  const end = chunk.offset + chunk.text.length;
  if (end < text.length) return { start: chunk.offset, end: text.indexOf('\n', end) + 1, text: '' };
  return { start: lineStartAt(text, Math.max(0, chunk.offset - 1)), end, text: '' };
}

function withDocuments(text: string, documents: readonly Value[]): Splice {
  const lineBreak = text === '' || text.endsWith('\n') ? '' : '\n';
  const separator = /(?:^|(?:^|\n)---)$/.test(text.trimEnd()) ? '' : '---\n';
  return {
    start: text.length,
    end: text.length,
    text: lineBreak + separator + documents.map(renderYaml).join('---\n'),
  };
}
