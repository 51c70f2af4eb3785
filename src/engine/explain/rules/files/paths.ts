// Fixes that several rules about paths offer.

import type { Scalar } from '../../../yaml/node.ts';
import { type Candidate, candidate } from '../../finding.ts';
import { headerOf } from '../../shared/components.ts';
import { renderYaml, replaceText, siteOf } from '../../shared/edits.ts';
import { joinPath, relativePath } from '../../shared/files.ts';

export function kustomizationOf(dir: string, paths: readonly string[]): Candidate['changes'] {
  const resources = paths.map((path) => relativePath(dir, path)).sort();
  return { [joinPath(dir, 'kustomization.yaml')]: renderYaml({ ...headerOf('Kustomization'), resources }) };
}

/** The path may be only the end of what is written, as in a generator's `key=path`. */
export function repointing(title: string, at: Scalar, path: string): Candidate[] {
  const written = siteOf(at)?.node;
  if (written?.kind !== 'scalar' || !written.text.endsWith(at.text)) return [];
  return [candidate(title, replaceText(written, written.text.length - at.text.length, written.text.length, path))];
}
