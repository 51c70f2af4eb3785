// A key that kustomize does not know at that place: misspelt, called something else, or at the wrong depth.

import type { FailureOf } from '../../../failure.ts';
import type { ShapeMistake } from '../../../kustomize/decoding/decode.ts';
import type { Fields, Shape } from '../../../kustomize/decoding/shape.ts';
import { KUSTOMIZATION } from '../../../kustomize/kustomization/fields.ts';
import { splitApiVersion } from '../../../resource/identity.ts';
import { code, listed } from '../../../words.ts';
import { addEntry, appendItem, asWritten, remove, renameKey, setAt } from '../../../yaml/edit/index.ts';
import {
  entriesOf,
  get,
  getIn,
  itemsOf,
  type MapNode,
  type Node,
  type Path,
  type Scalar,
  textOf,
} from '../../../yaml/node.ts';
import { nearMatches } from '../../shared/near.ts';
import { didYouMean, pathText } from '../../shared/wording.ts';
import { type Mend, type Mistake, mend } from './mend.ts';
import { adapting } from './wrong-type.ts';

type UnknownField = ShapeMistake & { problem: 'unknown-field' };

/** What people call a field, and the names that it may have. */
const OTHER_NAMES = new Map<string, readonly string[]>([
  ['annotations', ['commonAnnotations', 'annotationSelector']],
  ['behaviour', ['behavior']],
  ['data', ['literals']],
  ['envFile', ['envs']],
  ['envFiles', ['envs']],
  ['file', ['path', 'files']],
  ['files', ['resources']],
  ['generatorOptions', ['options']],
  ['image', ['images', 'name', 'newName']],
  ['labels', ['labelSelector', 'pairs']],
  ['matchLabels', ['labelSelector']],
  ['newImage', ['newName']],
  ['path', ['fieldPath', 'fieldPaths']],
  ['prefix', ['namePrefix']],
  ['replicas', ['count']],
  ['repository', ['repo', 'newName']],
  ['selector', ['select', 'labelSelector', 'target']],
  ['suffix', ['nameSuffix']],
  ['tag', ['newTag']],
  ['values', ['valuesInline', 'valuesFile']],
  ['version', ['newTag']],
]);

/** A map of the document that could take the field. Its path need not exist yet. */
interface Home {
  readonly path: Path;
  readonly fields: Fields;
}

export function unknownField(mistake: UnknownField, { document, shape }: FailureOf<'shape-mismatch'>): Mistake {
  const { at, path, known, value } = mistake;
  const here = path.slice(0, -1);
  const owner = getIn(document, here) as MapNode;
  const name = at.text;
  const parent = here.findLast((step) => typeof step === 'string');
  const place =
    parent === undefined
      ? shape === KUSTOMIZATION
        ? 'A kustomization'
        : 'This file'
      : typeof here.at(-1) === 'number'
        ? `An entry of ${code(parent)}`
        : code(parent);
  const meant = [...(OTHER_NAMES.get(name) ?? []), ...nearMatches(name, Object.keys(known))].filter((other) =>
    Object.hasOwn(known, other),
  );
  const homes = homesAround(document, shape, here, at).filter(
    (home) => Object.hasOwn(home.fields, name) && !getIn(document, [...home.path, name]),
  );
  const isApiVersion = name === 'apiVersion' && Object.hasOwn(known, 'group');
  const homeText = (home: Home): string => (home.path.length > 0 ? `under ${pathText(home.path)}` : 'at the top level');
  const belongs = !isApiVersion && homes[0];
  return {
    code: 'kustomization-unknown-field',
    message: `${place} has no field ${code(name)}`,
    at,
    label: belongs ? `belongs ${homeText(belongs)}` : 'unknown field',
    why: isApiVersion
      ? 'Here the two halves of an API version are separate fields, `group` and `version`.'
      : belongs
        ? 'Indentation decides which map a key is in, and kustomize refuses a key that it does not know there.'
        : `kustomize refuses a key that it does not know.${here.length > 0 ? ` Here it knows ${Object.keys(known).map(code).join(', ')}.` : ''}`,
    notes: didYouMean([...new Set(meant)]),
    mends() {
      if (isApiVersion) return [splitting(owner, at, textOf(value))];
      const moves = homes.map((home) =>
        mend(
          `Move ${code(name)} ${homeText(home).replace(/^at/, 'to')}`,
          remove(aloneIn(owner, here) ?? at),
          setAt(document, [...home.path, name], asWritten(value)),
        ),
      );
      const renames = [...new Set(meant)].flatMap((other) => renaming(mistake, owner, other));
      const lifted = lifting(mistake, owner);
      const dropping = mend(`Remove ${code(name)}`, remove(at));
      return [
        ...renames,
        ...(here.length > 0 ? [...lifted, ...moves] : [...moves, ...lifted]),
        ...asLabel(mistake, owner),
        ...intoMapAbove(mistake, owner),
        dropping,
      ];
    },
  };
}

/** A list entry that has only this key was started by a stray dash, and goes with it. */
function aloneIn(owner: MapNode, path: Path): MapNode | undefined {
  return owner.keys.length === 1 && typeof path.at(-1) === 'number' ? owner : undefined;
}

function renaming({ at, value, known }: UnknownField, owner: MapNode, name: string): Mend[] {
  const existing = get(owner, name);
  if (existing?.kind === 'list' && value.kind === 'list') {
    return [
      mend(
        `Move its entries into ${code(name)}`,
        remove(at),
        value.items.map((item) => appendItem(existing, asWritten(item))),
      ),
    ];
  }
  const adapted = adapting(value, name, known[name] as Shape<unknown>);
  return existing ? [] : [mend(`Rename it to ${code(name)}`, renameKey(at, name), adapted)];
}

function splitting(owner: MapNode, key: Scalar, apiVersion: string): Mend {
  const parts = Object.entries(splitApiVersion(apiVersion)).filter(([field, text]) => text && !get(owner, field));
  const title =
    parts.length > 0
      ? `Write it as ${listed(parts.map(([field, text]) => code(`${field}: ${text}`)))}`
      : 'Remove `apiVersion`';
  return mend(
    title,
    parts.map(([field, text]) => addEntry(owner, field, text, key.text)),
    remove(key),
  );
}

/** For a wrapper, such as `metadata` in a target or `spec` in a kustomization, around fields that belong here. */
function lifting({ at, value, known }: UnknownField, owner: MapNode): Mend[] {
  const inner = entriesOf(value);
  if (inner.length === 0 || !inner.every(([{ text }]) => Object.hasOwn(known, text) && !get(owner, text))) return [];
  const lifted = inner.map(([key, child]) => addEntry(owner, key.text, asWritten(child), at.text));
  return [mend(`Take ${listed(inner.map(([key]) => code(key.text)))} out of ${code(at.text)}`, lifted, remove(at))];
}

function asLabel({ at, value, known }: UnknownField, owner: MapNode): Mend[] {
  if (!Object.hasOwn(known, 'pairs') || value.kind !== 'scalar') return [];
  return [mend('Put the label under `pairs`', remove(at), setAt(owner, ['pairs', at.text], asWritten(value)))];
}

/** For a label or an annotation that has lost its indentation. */
function intoMapAbove({ at, value, known }: UnknownField, owner: MapNode): Mend[] {
  const above = owner.keys.findLast(({ text, start }) => start < at.start && Object.hasOwn(known, text));
  if (!above || known[above.text]?.form !== 'stringMap' || value.kind !== 'scalar') return [];
  return [
    mend(`Indent it under ${code(above.text)}`, remove(at), setAt(owner, [above.text, at.text], asWritten(value))),
  ];
}

/** The maps one or two slips of indentation away: those inside this one, then those around it and inside them. */
function homesAround(document: Node, root: Shape<unknown>, here: Path, key: Scalar): Home[] {
  const inside = (path: Path, fields: Fields): Home[] =>
    Object.entries(fields).flatMap(([name, field]) => {
      const node = getIn(document, [...path, name]);
      // In a list, the key can only have slipped out of the entry above it.
      const index = itemsOf(node).findLastIndex(({ start }) => start < key.start);
      const steps = field.form === 'list' ? [name, index] : [name];
      const inner = fieldsAt(field, steps.slice(1));
      return inner && (field.form !== 'list' || index >= 0) ? [{ path: [...path, ...steps], fields: inner }] : [];
    });
  const distance = ({ path }: Home): number => {
    const end = getIn(document, path)?.end;
    return end !== undefined && end <= key.start ? key.start - end : Number.MAX_SAFE_INTEGER;
  };
  const homes: Home[] = [];
  for (let depth = here.length; depth >= 0; depth--) {
    const path = here.slice(0, depth);
    const fields = fieldsAt(root, path);
    if (!fields) continue;
    const children = inside(path, fields).sort((a, b) => distance(a) - distance(b));
    // A top-level key that is not known is too common to guess at anything but what stands just above it.
    if (depth === here.length)
      homes.push(
        ...children.filter(
          (home, rank) =>
            depth > 0 || (rank === 0 && getIn(document, home.path)) || home.path[0] === 'generatorOptions',
        ),
      );
    else homes.push({ path, fields }, ...(depth > 0 ? children : []));
  }
  return homes;
}

function fieldsAt(shape: Shape<unknown> | undefined, [step, ...rest]: Path): Fields | undefined {
  if (shape?.form === 'optional') return fieldsAt(shape.of, step === undefined ? [] : [step, ...rest]);
  if (step === undefined) return shape?.form === 'struct' ? shape.fields : undefined;
  if (shape?.form === 'list') return fieldsAt(shape.of, rest);
  return shape?.form === 'struct' && Object.hasOwn(shape.fields, step) ? fieldsAt(shape.fields[step], rest) : undefined;
}
