// Every diagnostic code, explained. The page's lookup and docs/errors.md are both made from this.
import type { Entry } from '../../engine/explain/entry.ts';
import { SECTIONS as BY_SUBJECT } from '../../engine/explain/sections.ts';
import { DEFAULTS, type Workspace } from '../../workspace/workspace.ts';
import { GENERATORS } from './generators.ts';
import { JSON_PATCHES } from './json-patches.ts';
import { KUSTOMIZATIONS } from './kustomizations.ts';
import { MERGE_PATCHES } from './merge-patches.ts';
import { SELECTION } from './selection.ts';
import { TEXT } from './text.ts';

export const SECTIONS: readonly { title: string; entries: readonly Entry[] }[] = [
  ...BY_SUBJECT.map(({ title, entries }) => ({ title, entries: entries.flat() })),
  JSON_PATCHES,
  MERGE_PATCHES,
  SELECTION,
  GENERATORS,
  KUSTOMIZATIONS,
  TEXT,
].filter(({ entries }) => entries.length > 0);

export const ENTRIES: readonly Entry[] = SECTIONS.flatMap(({ entries }) => entries);

export function exampleOf(entry: Entry): Workspace {
  const input = entry.example();
  return input.tool === 'kubectl'
    ? { ...DEFAULTS, mode: 'kubectl', files: input.files, patchType: input.type ?? DEFAULTS.patchType }
    : { ...DEFAULTS, files: input.files, dir: input.dir ?? DEFAULTS.dir };
}
