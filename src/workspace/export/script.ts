import type { Engine, FileContent, Result } from '../../engine/api.ts';
import { dirName, toBase64 } from '../../engine/exports/files.ts';
import { shellQuote } from '../../engine/exports/support.ts';
import { confined } from '../confine.ts';
import { resultsOf } from '../run.ts';
import { VERSIONS } from '../versions.ts';
import type { Workspace } from '../workspace.ts';
import { commandFor } from './command.ts';
import { withInput } from './here-document.ts';
import { pathWord } from './path-word.ts';

/** What an editor, a terminal or a shell might alter: control characters other than tab and line feed. */
const FRAGILE = /[^\P{Cc}\t\n]|\p{Cs}|[\ufeff\u202a-\u202e\u2066-\u2069]/u;

/** At a terminal, the current context may be production. */
const CONFIRMATION = `if [ -t 0 ]; then
  printf 'This changes the cluster of the context %s. Go on? [y/N] ' "$(kubectl config current-context)"
  read -r answer; [ "$answer" = y ] || exit
fi`;

/** A POSIX script that writes the files to a new temporary folder and runs the real tool there. */
export function toScript(engine: Engine, workspace: Workspace): string {
  const header = `#!/bin/sh\n# Written by ${VERSIONS}.`;
  const results = resultsOf(engine, confined(workspace));
  const question = results.some(({ trace }) => trace.cluster) ? [CONFIRMATION] : [];
  return `${[header, ...question, ...results.flatMap(stepsFor)].join('\n\n')}\n`;
}

function stepsFor({ trace }: Result): string[] {
  const files = Object.entries(trace.input.files);
  const folders = new Set(files.map(([path]) => dirName(path)).filter((folder) => folder !== '.'));
  const setUp = [
    'folder=$(mktemp -d) && cd "$folder" || exit',
    ...[...folders].map((folder) => `mkdir -p ${pathWord(folder)}`),
  ];
  return [setUp.join('\n'), ...files.map(([path, content]) => writeFile(pathWord(path), content)), commandFor(trace)];
}

function writeFile(path: string, content: FileContent): string {
  if (typeof content !== 'string' || FRAGILE.test(content)) {
    return withInput(`base64 -d > ${path}`, toBase64(content).replace(/.{1,76}/g, '$&\n'));
  }
  // The dash shell drops a byte from a here-document line that starts like the delimiter, followed by non-ASCII text.
  const fitsHereDocument = content.endsWith('\n') && !/^E(?:O(?:F_*)?)?\P{ASCII}/mu.test(content);
  return fitsHereDocument ? withInput(`cat > ${path}`, content) : `printf %s ${shellQuote(content)} > ${path}`;
}
