// Makes blocks of a stretch of code, which may hold several files and an error.
import { isKustomization, joinPath } from '../../../engine/exports/files.ts';
import { sortOf } from '../classify.ts';
import { type Block, textOf } from './block.ts';
import { headerName, outputIn } from './captions.ts';
import { indentOf } from './lines.ts';
import { listedPaths } from './listing.ts';
import { withoutElisions, withoutMargins } from './margins.ts';
import { ERROR_START, isError } from './quoted-error.ts';

export type Surroundings = Omit<Block, 'content' | 'sort'>;

/** Lines that only set files apart. */
const RULE = /^(?:-{3,}|={3,}|:{3,}|\.{3}|#{3,})?\s*$/;
const LABEL =
  /^(?:#+ *|\/\/ *)?(?:(?:base|overlay|patch|kustomization|expected|actual|output|result|error) ?){1,2}:? *$/i;
export const SHARE_LINK = /#v\d+\.[\w-]{16,}(?:\.\w*)?/;
const FOLDER_LINE = /^(?:#+ *)?([\w.-][\w./-]*)\/:? *\n/m;

export function splitCode(text: string, around: Surroundings): Block[] {
  if (!around.path && listedPaths(text)) return [{ ...around, sort: 'listing', content: text }];
  const [before = '', ...sections] = text.split(FOLDER_LINE);
  const inFolders = sections.flatMap((section, index) => {
    const folder = sections[index - 1] as string;
    const blocks = index % 2 === 1 ? splitFiles(section, { caption: '', heading: `${folder}/` }) : [];
    return blocks.map((block) =>
      block.path && !block.path.includes('/') ? { ...block, path: joinPath(folder, block.path) } : block,
    );
  });
  // In a text that is no set of files, such as a .gitignore, those lines are content.
  return inFolders.some(({ sort }) => sort !== 'other')
    ? [...splitFiles(before, around), ...inFolders]
    : splitFiles(text, around);
}

function splitFiles(text: string, around: Surroundings): Block[] {
  const { caption } = around;
  let { heading } = around;
  const parts = [{ around, lines: [] as string[] }];
  const lines = withoutMargins(dedented(text.split('\n')));
  // An error may quote YAML, so only an empty line ends it.
  let isInError = false;
  for (const [index, line] of lines.entries()) {
    isInError &&= line.trim() !== '';
    const path = isInError ? undefined : headerName(line);
    const isJustNamed = parts.at(-1)?.around.path && parts.at(-1)?.lines.length === 0;
    if (path) {
      const named = parts.length === 1 && around.path?.endsWith(`/${path}`) ? around.path : path;
      parts.push({ around: { caption, heading, path: named, namedBy: 'label' }, lines: [] });
    } else if (!isInError && ERROR_START.test(line)) {
      isInError = true;
      parts.push({ around: { caption, heading }, lines: [line] });
    } else if (!isJustNamed && isLabel(line, lines[index + 1])) {
      heading = line;
      parts.push({ around: { caption: line, heading }, lines: [] });
    } else parts.at(-1)?.lines.push(line);
  }
  return parts.flatMap(({ around, lines }) => documentsIn(trimmed(lines), around));
}

/** A line such as `# Overlay` or `Expected output:` between the files in one fence. */
function isLabel(line: string, next = ''): boolean {
  if (!LABEL.test(line)) return false;
  return /^[A-Z]/.test(line) || /^(apiVersion:|kind:|- op:)/.test(next) || headerName(next) !== undefined;
}

/** Sorts a text by its content. A name stands unless the content speaks against it. */
export function blockOf(content: Block['content'], around: Surroundings): Block {
  const block: Block = { ...around, content, sort: 'other' };
  const { path = '', namedBy, caption, heading } = around;
  const text = textOf(block);
  const sort = sortOf(text);
  const unnamed = { ...block, path: undefined, namedBy: undefined };
  if (namedBy === 'command' || namedBy === 'user') {
    const isMisnamed = sort === 'kustomization' && namedBy === 'user';
    return { ...block, sort: isKustomization(path) ? 'kustomization' : isMisnamed ? 'other' : sort };
  }
  if (sort === 'other' && !path && SHARE_LINK.test(text)) return { ...block, sort: 'link' };
  if (ERROR_START.test(text) || (sort === 'other' && namedBy !== 'label' && isError(text)))
    return { ...unnamed, sort: 'error' };
  if (sort === 'kustomization') return { ...(namedBy === 'mention' && !isKustomization(path) ? unnamed : block), sort };
  const isNamedKustomization = isKustomization(path);
  if (isNamedKustomization && namedBy === 'label' && !/^spec:/m.test(text)) return { ...block, sort: 'kustomization' };
  const canBeOutput = sort !== 'operations' && (namedBy !== 'label' || /expected|actual|output/.test(path));
  const isOutput = canBeOutput ? (around.isOutput ?? outputIn(caption, heading)) : undefined;
  return { ...(isNamedKustomization ? unnamed : block), sort, isOutput };
}

/** A kustomization is always a file of its own, so a text that has one among its documents is several files. */
function documentsIn(text: string, around: Surroundings): Block[] {
  const documents = text
    .split(/^--- *\n/m)
    .flatMap((document) => (around.path ? document : unjoined(document)))
    .map((document) => trimmed(document.split('\n')));
  const sorts = new Set(documents.map(sortOf));
  const isSeveral = sorts.has('manifest') && (sorts.has('kustomization') || sorts.has('operations'));
  const { caption, heading } = around;
  return (isSeveral ? documents : [text]).flatMap((document, index) => {
    const comment = /^#(.*)/.exec(document)?.[1];
    const own = index === 0 ? around : { caption, heading };
    return document === ''
      ? []
      : blockOf(withoutElisions(document), comment ? { ...own, caption: `${caption} ${comment}` } : own);
  });
}

/** `cat a b` prints files with nothing between them. */
function unjoined(text: string): string[] {
  const parts = [''];
  let hasApiVersion = false;
  for (const piece of text.split(/^(?=apiVersion:)|(?<=^ .*\n)(?=- op:)/m)) {
    const last = parts.at(-1) as string;
    const startsFile = piece.startsWith('apiVersion:')
      ? hasApiVersion || last.startsWith('- op:')
      : !last.startsWith('- op:');
    if (startsFile && last !== '') parts.push(piece);
    else parts[parts.length - 1] = last + piece;
    hasApiVersion = piece.startsWith('apiVersion:');
  }
  return parts;
}

function trimmed(lines: readonly string[]): string {
  const kept = lines.slice(
    lines.findIndex((line) => line.trim() !== '' && !line.startsWith(':::')),
    lines.findLastIndex((line) => !RULE.test(line)) + 1,
  );
  return kept.length === 0 ? '' : `${dedented(kept).join('\n')}\n`;
}

function dedented(lines: readonly string[]): string[] {
  const indent = lines.reduce((least, line) => (line.trim() ? Math.min(least, indentOf(line)) : least), Infinity);
  return lines.map((line) => line.slice(indent));
}
