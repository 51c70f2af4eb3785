import type { FileContent, Files } from '../../engine/api.ts';
import { bytesOf } from '../../engine/content.ts';
import { RESOURCE_FILE, textIn } from '../../engine/input.ts';
import { entriesOf, type Source } from '../../engine/yaml/node.ts';
import { encodingOf, sourceOf } from '../../engine/yaml/source.ts';
import type { Workspace } from '../workspace.ts';
import { maskEchoes } from './echoes.ts';
import { maskEnvFile } from './env-file.ts';
import { maskSources } from './find.ts';
import { withMaskedHashes } from './hashes.ts';
import { maskLookAlikes } from './look-alikes.ts';
import { maskValuesInLine, mentionsSecret, SECRET_KIND } from './loose-text.ts';
import { DATA_KEY, Masker } from './masker.ts';
import { Placeholders, type Reshape } from './placeholders.ts';
import { delimitersIn } from './replacements.ts';
import type { Aim, Survey } from './survey.ts';

interface MaskOptions {
  /** More values to mask wherever they stand. */
  readonly also?: readonly string[];
  /** Keeps the delimiters and the keys inside values, for a build whose replacements reach into them. */
  readonly keepShapes?: boolean;
  /** Some resources are not in the workspace, so a patch may be for a Secret though none is in sight. */
  readonly incomplete?: boolean;
  /** Masks what looks like a credential as well. */
  readonly guesses?: boolean;
}

export interface Masked {
  readonly workspace: Workspace;
  /** Secret values that stay in other places, because they are also a name that the build depends on. */
  readonly spared: readonly string[];
}

/** No file can have this name. */
const GOAL = '\0goal';
const NAMING_KEY = /^(apiVersion|kind|name|namespace|image|newName|op|path|from|type|behavior|fieldPath)$/;

/** The workspace with a placeholder for every Secret value, whether or not it builds. */
export function maskSecrets(workspace: Workspace, options: MaskOptions = {}): Masked {
  const { also = [], keepShapes, incomplete = false, guesses } = options;
  const { files, exercise } = workspace;
  const sources: Source[] = Object.entries(files).map(([file, content]) => ({
    file,
    text: legible(sourceOf(file, content).text),
  }));
  if (exercise) sources.push({ file: GOAL, text: exercise.goal });
  const placeholders = new Placeholders(keepShapes ? shapeKeeper(sources) : undefined);
  const masker = new Masker(files, placeholders);
  const maps = maskSources(sources, aimsOfMode(workspace), masker, incomplete);
  masker.texts.finish();

  const texts = new Map<string, string>();
  for (const source of sources) {
    const filters = masker.envFiles.get(source.file);
    const wanted = (key: string): boolean => filters?.some((filter) => filter(key)) ?? false;
    if (masker.wholeFiles.has(source.file)) texts.set(source.file, placeholders.content(files[source.file] ?? ''));
    else texts.set(source.file, filters ? maskEnvFile(source.text, wanted, placeholders) : masker.texts.textOf(source));
  }
  for (const value of also) placeholders.text(value);
  if (guesses)
    for (const [file, text] of texts)
      texts.set(
        file,
        maskLookAlikes(text, (part) => placeholders.part(part)),
      );

  const { mask, spared } = maskEchoes(placeholders.echoes, [...Object.keys(files), ...namesIn(maps)]);
  const masked = sources.map(({ file, text }): [string, FileContent] => {
    const edited = mask(texts.get(file) ?? '');
    const content = files[file] ?? text;
    return [file, edited === text ? content : masker.wholeFiles.has(file) ? edited : encodedLike(content, edited)];
  });
  const goal = exercise && withMaskedHashes(exercise.goal, String(masked.pop()?.[1]));
  return {
    workspace: {
      ...workspace,
      files: Object.fromEntries(masked) as Files,
      ...(exercise && { exercise: { task: mask(exercise.task), goal: goal ?? '' } }),
    },
    spared,
  };
}

/** PowerShell's `>>` appends UTF-16 with no mark, which leaves a NUL after each letter. One stays, to fail on. */
function legible(text: string): string {
  const stripped = text.replaceAll('\0', '');
  return stripped !== text && mentionsSecret(stripped) ? `${stripped}\n\0` : text;
}

/** Outside kustomize, every other file is a patch for the one resource. */
function aimsOfMode({ mode, files }: Workspace): Map<string, Aim> {
  if (mode === 'kustomize') return new Map();
  const resource = textIn(files, RESOURCE_FILE);
  const isOther = /\bkind"?: *"?\w/.test(resource) && !SECRET_KIND.test(resource);
  const aim = isOther ? 'other' : /^(kind| {0,4}"kind"): *["']?Secret\b/m.test(resource) ? 'secret' : 'maybe-secret';
  return new Map(Object.keys(files).flatMap((file) => (file === RESOURCE_FILE ? [] : [[file, aim]])));
}

function namesIn(maps: Survey['maps']): Set<string> {
  const names = new Set<string>();
  for (const { map, under } of maps) {
    for (const [key, value] of entriesOf(map)) {
      if (/^[\w./-]+$/.test(key.text)) names.add(key.text);
      if (value.kind === 'scalar' && NAMING_KEY.test(key.text) && !DATA_KEY.test(under)) names.add(value.text);
    }
  }
  return names;
}

function shapeKeeper(sources: readonly Source[]): Reshape {
  const delimiters = delimitersIn(sources.map(({ text }) => text));
  const split = (value: string, [delimiter, ...rest]: string[], mask: (part: string) => string): string =>
    delimiter === undefined
      ? mask(value)
      : value
          .split(delimiter)
          .map((part) => split(part, rest, mask))
          .join(delimiter);
  return (value, mask) =>
    /^\{|^[\w.-]+:\s/.test(value)
      ? value.replace(/.+/g, (line) => maskValuesInLine(line, mask))
      : split(value, delimiters, mask);
}

/** A file that is not UTF-8 must stay so, since that may be what the build fails on. */
function encodedLike(original: FileContent, text: string): FileContent {
  if (typeof original === 'string') return text;
  const encoding = encodingOf(original);
  if (encoding === 'utf-8') {
    const parts = text.split('\ufffd').map((part) => bytesOf(part));
    return Uint8Array.from(
      parts.length > 1 ? parts.flatMap((part) => [0xe9, ...part]).slice(1) : [...bytesOf(text.trimEnd()), 0xe9],
    );
  }
  const units = new DataView(new ArrayBuffer(text.length * 2));
  for (let index = 0; index < text.length; index++)
    units.setUint16(index * 2, text.charCodeAt(index), encoding === 'utf-16le');
  return new Uint8Array(units.buffer);
}
