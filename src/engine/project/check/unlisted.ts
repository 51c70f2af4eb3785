// Finds the manifests that lie beside a kustomization, and that nothing reads.
import type { Files } from '../../api.ts';
import { textIn } from '../../input.ts';
import { isKustomization } from '../../kustomize/files/file-names.ts';
import { dirName, joinPath } from '../../kustomize/files/paths.ts';
import type { Project } from '../project.ts';
import { type BuildReport, resourceKey } from './build-report.ts';
import { isOutside, type Problem, readersByFile } from './merge.ts';
import type { CheckRules } from './rules.ts';

const MANIFEST = /\.(?:ya?ml|json)$/;
/** How far below a kustomization its patches are looked for, as in `patches/deployments/api.yaml`. */
const MOST_LEVELS = 2;
/** Longer files are data or generated manifests, which list no patches. */
const LONGEST_LISTING = 64 * 1024;

export function unlistedProblems(
  files: Files,
  project: Project,
  reports: readonly BuildReport[],
  rules: CheckRules,
): Problem[] {
  const paths = Object.keys(files);
  const readers = readersByFile(reports);
  const listed = new Set([...project.references.map(({ target }) => target), ...namedOutsideKustomizations(files)]);
  const kustomizations = new Map(paths.filter(isKustomization).map((path) => [dirName(path), path]));

  function kustomizationAbove(path: string): string | undefined {
    for (let dir = dirName(path), level = 0; level <= MOST_LEVELS; dir = dirName(dir), level++) {
      if (kustomizations.has(dir) || Object.hasOwn(files, joinPath(dir, 'Chart.yaml'))) return kustomizations.get(dir);
    }
    return undefined;
  }

  return paths.flatMap((path) => {
    if (!MANIFEST.test(path) || isKustomization(path) || isOutside(path) || readers.has(path) || listed.has(path))
      return [];
    const kustomization = kustomizationAbove(path);
    if (!kustomization) return [];
    const users = readers.get(kustomization) ?? [];
    const definitionOf = (kind: string, name: string): string | undefined => {
      const key = resourceKey(kind, name);
      return users.find(({ definitions }) => definitions.has(key))?.definitions.get(key);
    };
    return rules
      .observeUnlisted({ path, kustomization, definitionOf }, files)
      .map(({ key, diagnostic }) => ({ key, diagnostic: { ...diagnostic, builds: users.map(({ id }) => id) } }));
  });
}

/** Other tools list patches too: a plugin's config, a CI workflow. Their paths start at their own folder or the root. */
function namedOutsideKustomizations(files: Files): string[] {
  return Object.keys(files).flatMap((path) => {
    const text = isKustomization(path) ? '' : textIn(files, path);
    if (text.length > LONGEST_LISTING) return [];
    const words = text.replace(/(?:^|\s)#.*/g, '').match(/[\w./-]+/g) ?? [];
    return words
      .filter((word) => MANIFEST.test(word))
      .flatMap((word) => [joinPath(word), joinPath(dirName(path), word)]);
  });
}
