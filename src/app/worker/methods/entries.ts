// The edits that keep kustomizations in step with a file that is added, moved or deleted.

import type { Files, Fix } from '../../../engine/api.ts';
import { dirName, isKustomization, joinPath, relativePath, textIn } from '../../../engine/exports/files.ts';
import { attempt, Stop } from '../../../engine/exports/support.ts';
import {
  changesOf,
  type Edit,
  entriesOf,
  get,
  itemsOf,
  type MapNode,
  type Node,
  readDocuments,
  remove,
  renderYaml,
  replaceValue,
  type Scalar,
  setAt,
  sourceOf,
} from '../../../engine/exports/yaml.ts';

type Changes = Fix['changes'];

const FILE_LISTS =
  /^(resources|patchesStrategicMerge|crds|configurations|generators|transformers|validators|files|envs)$/;

/** Undefined where the text is broken or is no map. */
function rootOf(files: Files, file: string): MapNode | undefined {
  const documents = attempt(() => readDocuments(sourceOf(file, textIn(files, file))));
  const root = documents instanceof Stop ? undefined : documents[0];
  return root?.kind === 'map' ? root : undefined;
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
  if (!root || mentionsOf(root, dir, path).length > 0) return {};
  return changesOf([setAt(root, [field, itemsOf(get(root, field)).length], entry)]);
}

/** Points each entry that names `from` at `to`, or removes it where `to` is null. */
export function relinking(files: Files, from: string, to: string | null): Changes {
  const edits = Object.keys(files)
    .filter((file) => isKustomization(file) && file !== from)
    .flatMap((file) => {
      const dir = dirName(file);
      return mentionsOf(rootOf(files, file), dir, from).map(
        ({ scalar, prefix, entry }): Edit =>
          to === null ? remove(entry) : replaceValue(scalar, prefix + relativePath(dir, to)),
      );
    });
  return changesOf(edits);
}

interface Mention {
  readonly scalar: Scalar;
  /** A generator's `key=`. */
  readonly prefix: string;
  /** What has no meaning without the file. */
  readonly entry: Node;
}

function mentionsOf(map: Node | undefined, dir: string, path: string): Mention[] {
  const mention = (node: Node, entry: Node, field: string): Mention[] => {
    if (node.kind !== 'scalar') return [];
    const prefix = field === 'files' ? node.text.slice(0, node.text.indexOf('=') + 1) : '';
    return joinPath(dir, node.text.slice(prefix.length)) === path ? [{ scalar: node, prefix, entry }] : [];
  };
  return entriesOf(map).flatMap(([{ text: field }, value]) => {
    if (field === 'path') return mention(value, map as Node, field);
    if (value.kind !== 'list') return field === 'openapi' ? mentionsOf(value, dir, path) : [];
    return value.items.flatMap((item) =>
      FILE_LISTS.test(field) ? mention(item, item, field) : mentionsOf(item, dir, path),
    );
  });
}
