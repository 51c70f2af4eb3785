// Folder listings, as `tree` and `find` print them or as people draw them.
import { joinPath } from '../../../engine/exports/files.ts';

const ENTRY = /^((?:[\s│├└─|`+\\*]|-(?=[-\s]))*)([\w./@-]+)(?:\s+(?:#|<-|\().*)?\s*$/;
const TOTAL = /^\d+ director/;
export const TREE_LINE = /^[\s│|]*(?:[├└│]|[|`+]--)/;

/** The paths in a listing, or undefined for any other text. */
export function listedPaths(text: string): string[] | undefined {
  const paths: string[] = [];
  const above: { depth: number; path: string }[] = [];
  for (const line of text.split('\n')) {
    if (/^[\s│|]*$/.test(line) || TOTAL.test(line)) continue;
    const [, drawing = '', name] = (line.length < 300 && ENTRY.exec(line)) || [];
    if (!name) return undefined;
    while ((above.at(-1)?.depth ?? -1) >= drawing.length) above.pop();
    const path = joinPath(above.at(-1)?.path ?? '.', name);
    above.push({ depth: drawing.length, path });
    paths.push(path);
  }
  return paths.length > 1 && paths.some((path) => /\.ya?ml$/.test(path)) ? paths : undefined;
}
