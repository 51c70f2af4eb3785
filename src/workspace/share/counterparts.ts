import type { Diagnostic } from '../../engine/api.ts';
import { addTo } from '../../engine/exports/support.ts';
import { DIGEST } from './stand-ins.ts';

/**
 * For each diagnostic of the original, the same one in its masked copy, if that still has it. Their messages may quote
 * masked values and their lines may have moved, so they are paired by code and file, on the same line where possible.
 */
export function counterparts(
  original: readonly Diagnostic[],
  copy: readonly Diagnostic[],
  pathOf: (path: string) => string,
): (Diagnostic | undefined)[] {
  const keyOf = (code: string, file: string): string => `${code} ${file.replace(DIGEST, '')}`;
  const unpaired = new Map<string, Diagnostic[]>();
  for (const diagnostic of copy) addTo(unpaired, keyOf(diagnostic.code, diagnostic.file), diagnostic);
  const take = ({ code, file }: Diagnostic, line?: number): Diagnostic | undefined => {
    const candidates = unpaired.get(keyOf(code, pathOf(file))) ?? [];
    const index = candidates.findIndex((candidate) => line === undefined || candidate.line === line);
    return index < 0 ? undefined : candidates.splice(index, 1)[0];
  };
  const onSameLine = original.map((diagnostic) => take(diagnostic, diagnostic.line));
  return original.map((diagnostic, index) => onSameLine[index] ?? take(diagnostic));
}
