// Edits and fixes that several rules offer.

import {
  addEntry,
  asWritten,
  cutItem,
  type Edit,
  insertItem,
  remove,
  replaceSpan,
  setAt,
} from '../../yaml/edit/index.ts';
import { siteOf } from '../../yaml/edit/written.ts';
import { sameValue } from '../../yaml/equal.ts';
import { entriesOf, get, getIn, itemsOf, type Node, type Path, type Span, textOf } from '../../yaml/node.ts';
import { candidate } from '../candidate.ts';
import type { Candidate } from '../finding.ts';
import { writtenText } from './spans.ts';

/** Sets a key, or takes it away where the value is empty. */
export function setOrRemove(owner: Node, path: Path, value: string): Edit[] {
  const old = getIn(owner, path);
  if (value) return textOf(old) === value ? [] : [setAt(owner, path, value)];
  return old ? [remove(old)] : [];
}

export function removing(title: string, at: Span): Candidate[] {
  const node = siteOf(at)?.node;
  return node ? [candidate(title, remove(node))] : [];
}

/** For an entry that is half of one: a dash too many has parted it from the entry above or below. */
export function joiningNeighbour(at: Span): Candidate[] {
  const site = siteOf(at);
  if (site?.node.kind !== 'map') return [];
  const { node: entry, index } = site;
  return [index - 1, index + 1].flatMap((position) => {
    const other = itemsOf(site.parent?.node)[position];
    if (other?.kind !== 'map' || other.keys.some(({ text }) => get(entry, text))) return [];
    const moved = entriesOf(entry).map(([key, value]) => addEntry(other, key.text, asWritten(value)));
    return [candidate(`Join it with the entry ${position < index ? 'above' : 'below'}`, moved, remove(entry))];
  });
}

/** Edits that add all of `extra` to `kept`, unless the two disagree somewhere. */
export function joinEdits(kept: Node, extra: Node): Edit[] | undefined {
  if (kept.kind === 'list' && extra.kind === 'list') {
    const added = extra.items.filter((item) => !kept.items.some((other) => sameValue(item, other)));
    return added.map((item) => insertItem(kept, kept.items.length, cutItem(item).value));
  }
  if (kept.kind !== 'map' || extra.kind !== 'map') return undefined;
  const edits = entriesOf(extra).map(([{ text }, value]) => {
    const other = get(kept, text);
    return !other ? [addEntry(kept, text, asWritten(value))] : sameValue(other, value) ? [] : joinEdits(other, value);
  });
  return edits.every((part) => part !== undefined) ? edits.flat() : undefined;
}

export function quoting(at: Span): Edit {
  return replaceSpan(at, JSON.stringify(writtenText(at)));
}

/** Makes a key the first of a new list item, if it is indented far enough to take the dash. */
export function dashBefore(key: Span, title: string): Candidate[] {
  const room = { ...key, start: key.start - 2, end: key.start };
  return writtenText(room) === '  ' ? [candidate(title, replaceSpan(room, '- '))] : [];
}
