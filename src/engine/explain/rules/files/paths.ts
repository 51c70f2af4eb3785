// Fixes that several rules about paths offer.

import { joinPath, relativePath } from '../../../kustomize/files/paths.ts';
import { renderYaml, replaceText } from '../../../yaml/edit/index.ts';
import { siteOf } from '../../../yaml/edit/written.ts';
import type { Scalar } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import type { Candidate } from '../../finding.ts';
import { headerOf } from '../../shared/components.ts';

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
