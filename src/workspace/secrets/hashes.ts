import { attempt, Stop } from '../../engine/exports/support.ts';
import { nameHashOf } from '../../engine/exports/trace.ts';
import { readDocuments } from '../../engine/exports/yaml.ts';

/** A generated name ends in a hash of the values. The old hash would give them away, and no build would match it. */
export function withMaskedHashes(output: string, masked: string): string {
  const [before, after] = [hashesIn(output), hashesIn(masked)];
  const renamed = new Map(before.map((hash, index) => [hash, after[index]]));
  return masked.replace(/(?<=-)[a-z\d]{10}\b/g, (hash) => renamed.get(hash) ?? hash);
}

function hashesIn(text: string): string[] {
  const hashes = attempt(() =>
    readDocuments({ file: '', text }).map((node) => (node.kind === 'map' ? nameHashOf(node) : '')),
  );
  return hashes instanceof Stop ? [] : hashes;
}
