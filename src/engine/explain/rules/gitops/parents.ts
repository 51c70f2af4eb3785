// What goes wrong with an object in the builds above it is a problem of its own build too.

import type { Finding } from '../../finding.ts';
import { contains } from '../../shared/spans.ts';
import { changesByLineage, type Run, type Trace } from '../../shared/steps.ts';
import { WITHOUT_CHART } from '../helm-release/post-renderers-not-run.ts';

export function fromParents({ deployment }: Trace, findingsOf: (run: Run) => readonly Finding[]): Finding[] {
  if (!deployment?.parent) return [];
  const { run, lineage } = deployment.parent;
  const written = changesByLineage(run.trace).get(lineage)?.[0]?.change.after?.node;
  const isAboutIt = ({ about, at, related = [] }: Finding): boolean =>
    about === lineage || [at, ...related.map((mark) => mark.at)].some((span) => written && contains(written, span));
  // A HelmRelease's own build runs its post-renderers, which its parent could only try out.
  const isSettled = ({ about }: Finding): boolean => deployment.tool === 'helm-release' && about === WITHOUT_CHART;
  const inherited = findingsOf(run).filter((finding) => isAboutIt(finding) && !isSettled(finding));
  return [...inherited, ...fromParents(run.trace, findingsOf)];
}
