// What a trace knows of the Argo CD Application that it builds.
import type { KustomizeOptions } from '../../gitops/argocd/application.ts';
import type { ArgoEvent } from '../../gitops/argocd/events.ts';
import type { Trace } from '../../trace/trace.ts';
import type { Span } from '../../yaml/node.ts';

export function argoEvents<Kind extends ArgoEvent['kind']>(trace: Trace, kind: Kind): (ArgoEvent & { kind: Kind })[] {
  return (trace.deployment?.events ?? []).filter((event): event is ArgoEvent & { kind: Kind } => event.kind === kind);
}

/** The `kustomize` options of each source that has any. */
export function argoOptions(trace: Trace): KustomizeOptions[] {
  return argoEvents(trace, 'argocd-source').flatMap(({ source }) => source.kustomize ?? []);
}

/** Whether two nodes come from the same text, though variables may since have been filled into one. */
export function isSameText(a: Span, b: Span): boolean {
  return a.source === b.source && a.start === b.start && a.end === b.end;
}
