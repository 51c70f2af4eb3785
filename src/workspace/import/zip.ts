import { type UnzipFileInfo, unzipSync } from 'fflate';
import type { Files } from '../../engine/api.ts';
import { contentOf, dirName, joinPath, textIn } from '../../engine/exports/files.ts';
import { onlyFiles } from '../files.ts';
import { Refusal } from '../refusal.ts';
import { admit } from './entries.ts';
import { withLinksCopied } from './symlinks.ts';

const FILE_TYPE = 0o170000;
const SYMBOLIC_LINK = 0o120000;

export function readZip(zip: Uint8Array): { files: Files; notes: string[]; links: ReadonlyMap<string, string> } {
  const listing: UnzipFileInfo[] = [];
  unzip(zip, (file) => {
    listing.push(file);
    return false;
  });
  // No entry unpacks to more than the size that it declares, so the declared sizes are enough to hold the limits.
  const all = listing.map(({ name, size, originalSize, compression, attrs }, index) => ({
    index,
    isLink: ((attrs >>> 16) & FILE_TYPE) === SYMBOLIC_LINK,
    path: name,
    size: compression === 0 ? size : originalSize,
  }));
  const { entries, notes } = admit(all.filter(({ path }) => !/[/\\]$/.test(path)));
  const wanted = new Set(entries.map(({ index }) => index));
  let index = 0;
  const unpacked = Object.entries(unzip(zip, () => wanted.has(index++)));
  const files = Object.fromEntries(unpacked.map(([path, bytes]) => [path, contentOf(bytes)]));
  const links = new Map(
    entries.filter(({ isLink }) => isLink).map(({ path }) => [path, joinPath(dirName(path), textIn(files, path))]),
  );
  return {
    files: withLinksCopied(
      onlyFiles(files, (path) => !links.has(path)),
      links,
    ),
    notes,
    links,
  };
}

function unzip(zip: Uint8Array, filter: (file: UnzipFileInfo) => boolean): Record<string, Uint8Array> {
  try {
    // macOS writes names in UTF-8 without saying so.
    return unzipSync(zip, { filter, filenameDecoder: (name) => new TextDecoder().decode(name) });
  } catch {
    throw new Refusal('This zip cannot be read: it is incomplete, damaged or protected by a password.');
  }
}
