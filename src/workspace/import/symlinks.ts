import type { FileContent, Files } from '../../engine/api.ts';
import { isWithin } from '../../engine/exports/files.ts';
import { sizeGuard } from '../refusal.ts';

/** A workspace has no symbolic links, so each becomes a copy of what it points to among `files`. */
export function withLinksCopied(files: Files, links: ReadonlyMap<string, string>): Files {
  const count = sizeGuard('What the symbolic links point to');
  const entries = Object.entries(files);
  const copies: [string, FileContent][] = [];
  for (const [link, target] of links) {
    for (const [path, content] of entries) {
      if (!isWithin(path, target)) continue;
      const copy = link + path.slice(target.length);
      count(copy, copy.length + content.length);
      copies.push([copy, content]);
    }
  }
  return Object.fromEntries([...entries, ...copies]);
}
