// Which files a kustomization names. Unlike a build, this goes on past every fault.
import type { FileContent, Files } from '../engine/api.ts';
import { attempt, Stop } from '../engine/failure.ts';
import { contentIn } from '../engine/input.ts';
import { KUSTOMIZATION_FILES, STAND_IN_FOLDER } from '../engine/kustomize/files/file-names.ts';
import { baseName, dirName, joinPath } from '../engine/kustomize/files/paths.ts';
import { entriesOf, itemsOf, type Node } from '../engine/yaml/node.ts';
import { readDocuments } from '../engine/yaml/read.ts';
import { sourceOf } from '../engine/yaml/source.ts';
import { foldersAbove } from './confine.ts';

export interface Reference {
  /** As written. */
  readonly path: string;
  /** The top-level field that holds it, in lower case as kustomize ignores case there. */
  readonly field: string;
}

/** A disk, or a workspace. */
export interface Tree {
  /** Undefined where there is nothing. `path` is the real one, past any symbolic links. */
  find(path: string): { path: string; folder: boolean } | undefined;
  read(path: string): FileContent;
  /** The names in a folder. */
  list(path: string): string[];
}

export interface Reach {
  readonly files: Set<string>;
  readonly folders: Set<string>;
  readonly missing: Set<string>;
}
const PATH_KEY = /^(paths?|files|envs?|targetFilePath|valuesFile|additionalValuesFiles)$/i;
const PLUGIN_FIELD = /^(generators|transformers|validators)$/;

/** For a kustomization or a plugin's config. Errs on the side of too many. */
export function referencesIn(content: FileContent): Reference[] {
  const source = sourceOf('', content);
  const documents = attempt(() => readDocuments(source));
  if (documents instanceof Stop) return referencesInBrokenText(source.text);
  const references: Reference[] = [];
  const seen = new Set<Node>();
  const collect = (node: Node, field: string, isPath: boolean): void => {
    if (node.kind !== 'scalar') {
      if (seen.has(node)) return;
      seen.add(node);
      for (const item of itemsOf(node)) collect(item, field, isPath);
      for (const [key, value] of entriesOf(node)) collect(value, field, PATH_KEY.test(key.text));
    } else if (isPath && /\n|^\{/.test(node.text)) {
      if (PLUGIN_FIELD.test(field)) references.push(...referencesIn(node.text));
    } else if (isPath && node.text !== '') {
      references.push({ field, path: node.text });
      if (node.text.includes('=')) references.push({ field, path: node.text.slice(node.text.indexOf('=') + 1) });
    }
  };
  for (const [{ text: key }, value] of documents.flatMap(entriesOf)) {
    const isPath = value.kind === 'list' || PATH_KEY.test(key) || /^(resources|bases|components)$/i.test(key);
    collect(value, key.toLowerCase(), isPath && !/^(literals|buildMetadata)$/i.test(key));
  }
  return references;
}

function referencesInBrokenText(text: string): Reference[] {
  let field = '';
  return text.split('\n').flatMap((line) => {
    field = /^(\w+):/.exec(line)?.[1]?.toLowerCase() ?? field;
    const code = line.replace(/(^|\s)#.*/, '');
    const words = code.split(/[\s,=[\]{}"']+/).filter((word) => word !== '' && word !== '-' && !word.endsWith(':'));
    const isListItem = /^\s*-[^:]*$|\[/.test(code);
    return words.filter((word) => isListItem || /[./]/.test(word)).map((path) => ({ field, path }));
  });
}

/** All that building `dir` would look at if nothing stopped it. */
export function reach(tree: Tree, dir: string): Reach {
  const reached: Reach = { files: new Set(), folders: new Set(), missing: new Set() };
  const visited = new Set<string>();
  // A plugin's paths start from the kustomization that runs the plugin, wherever its config comes from.
  const queue: { path: string; pluginOf?: string }[] = [{ path: dir }];
  const follow = (file: string, from: string, pluginOf?: string): void => {
    for (const { path, field } of referencesIn(tree.read(file))) {
      queue.push({
        path: joinPath(path.startsWith('/') ? '' : from, path),
        pluginOf: PLUGIN_FIELD.test(field) ? from : pluginOf,
      });
    }
  };
  for (const { path, pluginOf } of queue) {
    const found = tree.find(path);
    if (!found) reached.missing.add(path);
    const visit = `${found?.path}\0${pluginOf}`;
    if (!found || visited.has(visit)) continue;
    visited.add(visit);
    (found.folder ? reached.folders : reached.files).add(found.path);
    if (!found.folder) {
      if (pluginOf !== undefined) follow(found.path, pluginOf);
      continue;
    }
    for (const name of KUSTOMIZATION_FILES) {
      const file = tree.find(joinPath(found.path, name));
      if (!file || file.folder) continue;
      reached.files.add(file.path);
      follow(file.path, found.path, pluginOf);
    }
    const standIns = joinPath(found.path, STAND_IN_FOLDER);
    if (tree.find(standIns)?.folder)
      queue.push(...tree.list(standIns).map((name) => ({ path: joinPath(standIns, name), pluginOf })));
  }
  return reached;
}

export function treeOf(files: Files): Tree {
  const folders = new Set(['.', ...Object.keys(files).flatMap(foldersAbove)]);
  return {
    find: (path) => (folders.has(path) || Object.hasOwn(files, path) ? { path, folder: folders.has(path) } : undefined),
    read: (path) => contentIn(files, path) ?? '',
    list: (path) => Object.keys(files).flatMap((file) => (dirName(file) === path ? baseName(file) : [])),
  };
}
