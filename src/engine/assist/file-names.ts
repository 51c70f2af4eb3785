// The fields of a kustomization that name files and folders.
import type { Files } from '../api.ts';
import { KUSTOMIZATION_FILES } from '../kustomize/files/file-names.ts';
import { dirName, joinPath } from '../kustomize/files/paths.ts';
import type { Cursor } from './cursor.ts';
import type { Suggestion } from './suggestion.ts';
import type { DocumentType } from './surroundings.ts';

const FILE_FIELDS: Partial<Record<DocumentType, RegExp>> = {
  kustomization:
    /^(resources|bases|components|crds|configurations|generators|transformers|validators|patchesStrategicMerge|(patches|patchesJson6902|replacements|openapi)\.path|\w+Generator\.(files|envs?)|helmCharts\.(valuesFile|additionalValuesFiles))$/,
  plugin: /^(paths?|files|envs?|targetFilePath|replacements\.path)$/,
};

export function namesFile(documentType: DocumentType, { path, onKey }: Cursor): boolean {
  return !onKey && Boolean(FILE_FIELDS[documentType]?.test(path.filter((step) => typeof step === 'string').join('.')));
}

/** A generator's file may be written as `key=path`. */
function withoutKey(text: string): string {
  return text.slice(text.indexOf('=') + 1);
}

/** Suggests the files and folders inside the folder that has been typed so far. */
export function fileSuggestions(files: Files, file: string, { typed, column }: Cursor): Suggestion[] {
  const written = withoutKey(typed).replace(/[^/]*$/, '');
  const folder = joinPath(dirName(file), written);
  const prefix = folder === '.' ? '' : `${folder}/`;
  const names = new Set(
    Object.keys(files).flatMap((path) =>
      path.startsWith(prefix) && path !== file ? path.slice(prefix.length).replace(/\/.*/s, '/') : [],
    ),
  );
  const start = column + typed.length - withoutKey(typed).length + written.length;
  return [...[...names].sort(), ...(folder === '.' ? [] : ['../'])]
    .filter((name) => !KUSTOMIZATION_FILES.includes(name))
    .map((name): Suggestion => {
      if (!name.endsWith('/')) return { label: name, sort: 'file', column: start };
      const isLayer = name !== '../' && kustomizationIn(files, joinPath(folder, name)) !== undefined;
      return isLayer
        ? { label: name.slice(0, -1), sort: 'folder', detail: 'kustomization', column: start }
        : { label: name, sort: 'folder', continues: true, column: start };
    });
}

/** The file that the entry under the cursor names. For a folder, that is its kustomization file. */
export function referencedFile(files: Files, file: string, { word }: Cursor): string | undefined {
  const path = joinPath(dirName(file), withoutKey(word));
  return word === '' ? undefined : Object.hasOwn(files, path) ? path : kustomizationIn(files, path);
}

function kustomizationIn(files: Files, folder: string): string | undefined {
  return KUSTOMIZATION_FILES.map((name) => joinPath(folder, name)).find((path) => Object.hasOwn(files, path));
}
