// What to read of a folder or a zip, decided from names and sizes alone.
import { describeLimit, LIMITS } from '../../engine/exports/files.ts';
import { Refusal } from '../refusal.ts';

export interface Entry {
  readonly path: string;
  readonly size: number;
}

interface Admitted<T> {
  readonly entries: T[];
  /** One sentence for each reason that files were left out. */
  readonly notes: string[];
}

const SKIPPED_NAMES = new Set(['.git', 'node_modules', '__MACOSX', '.DS_Store']);

export function isSkippedName(name: string): boolean {
  return SKIPPED_NAMES.has(name);
}

export function isManifestName(path: string): boolean {
  return /\.(ya?ml|json)$|(^|\/)Kustomization$/.test(path);
}

/** A repository that is too large still opens if it can do without its largest files that are not manifests. */
export function admit<T extends Entry>(all: readonly T[]): Admitted<T> {
  const wanted = all.filter(({ path }) => !path.split('/').some(isSkippedName));
  const oversize = wanted.filter(({ size }) => size > LIMITS.fileBytes);
  const kept = new Set(wanted.filter(({ size }) => size <= LIMITS.fileBytes));
  let total = [...kept].reduce((sum, { size }) => sum + size, 0);
  const surplus: T[] = [];
  for (const entry of [...kept].filter(({ path }) => !isManifestName(path)).sort((a, b) => b.size - a.size)) {
    if (total <= LIMITS.totalBytes) break;
    kept.delete(entry);
    surplus.push(entry);
    total -= entry.size;
  }
  if (total > LIMITS.totalBytes) {
    throw new Refusal(`These manifests are over the limit of ${describeLimit('totalBytes')}. Open a smaller folder.`);
  }
  const notes = [...noteOn(oversize, describeLimit('fileBytes')), ...noteOn(surplus, describeLimit('totalBytes'))];
  if (kept.size === 0) throw new Refusal(notes[0] ?? 'There are no files to open here.');
  return { entries: [...kept], notes };
}

function noteOn([first, ...rest]: readonly Entry[], limit: string): string[] {
  if (!first) return [];
  return [`Left out ${first.path}${rest.length > 0 ? ` and ${rest.length} more` : ''}: the limit is ${limit}.`];
}
