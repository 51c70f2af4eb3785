// The edits that keep kustomizations in step with a file that is added, moved or deleted.

import type { Files, Fix } from '../../../engine/api.ts';
import { dirName, isKustomization, relativePath, textIn } from '../../../engine/exports/files.ts';
import type { Reference } from '../../../engine/exports/project.ts';
import { Project, relinked } from '../../../engine/exports/project.ts';
import { attempt, Stop } from '../../../engine/exports/support.ts';
import {
  changesOf,
  get,
  itemsOf,
  type MapNode,
  readDocuments,
  remove,
  renderYaml,
  setAt,
  sourceOf,
} from '../../../engine/exports/yaml.ts';

type Changes = Fix['changes'];

/** Undefined where the text is broken or is no map. */
function rootOf(files: Files, file: string): MapNode | undefined {
  const documents = attempt(() => readDocuments(sourceOf(file, textIn(files, file))));
  const root = documents instanceof Stop ? undefined : documents[0];
  return root?.kind === 'map' ? root : undefined;
}

/** Words in a broken text that only look like its path are left out. */
function entriesNaming(files: Files, path: string): Reference[] {
  return new Project({ files }).references.filter(({ target, names }) => target === path && names !== 'unknown');
}

/** Lists `path` under `field` in the kustomization of `dir`, unless that names it already. */
export function listing(files: Files, dir: string, field: 'resources' | 'patches', path: string): Changes {
  const file = Object.keys(files).find((other) => isKustomization(other) && dirName(other) === dir);
  if (file === undefined) return {};
  const reference = relativePath(dir, path);
  const entry = field === 'patches' ? { path: reference } : reference;
  const text = textIn(files, file);
  if (text.replace(/#.*/g, '').trim() === '') {
    return { [file]: `${text.replace(/.$/, '$&\n')}${renderYaml({ [field]: [entry] }).trimEnd()}\n` };
  }
  const root = rootOf(files, file);
  if (!root || entriesNaming(files, path).some((named) => named.file === file)) return {};
  return changesOf([setAt(root, [field, itemsOf(get(root, field)).length], entry)]);
}

/** Points each entry that names `from` at `to`, or removes it where `to` is null. */
export function relinking(files: Files, from: string, to: string | null): Changes {
  // A plugin config that several overlays run names a different file for each, so it is left alone.
  const entries = entriesNaming(files, from).filter(({ file }) => isKustomization(file) && file !== from);
  if (to === null) return changesOf(entries.map(({ item }) => remove(item)));
  return changesOf(relinked(entries, (path) => (path === from ? to : path)));
}
