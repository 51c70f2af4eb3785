// What every error says besides its cause: how the build got there, and what it was doing.

import { attempt, Stop } from '../failure.ts';
import { strategicMerge } from '../patch/kustomize-merge.ts';
import { nameOf } from '../resource/identity.ts';
import type { Resource } from '../resource/resource.ts';
import { failedLayers, failedStep, lineageOf } from '../trace/steps.ts';
import type { Layer, Step, Trace } from '../trace/trace.ts';
import { code } from '../words.ts';
import { get, type MapNode, type Span } from '../yaml/node.ts';
import { placeOf } from '../yaml/position.ts';
import type { Finding, Mark } from './finding.ts';
import { failedJsonStep, sortTargets } from './shared/json-patch/json-step.ts';
import { contains } from './shared/spans.ts';
import { namesOf } from './shared/wording.ts';

const MOST_LAYERS_SHOWN = 8;

export function inContext(finding: Finding, trace: Trace): Finding {
  const step = failedStep(trace)?.step;
  const layers = failedLayers(trace);
  const at =
    [finding.at, step?.at, ...layers.map((layer) => layer.at).reverse()].find((span) => span && placeOf(span)) ??
    finding.at;
  const own = (finding.related ?? []).filter((other) => !contains(other.at, at) || !contains(at, other.at));
  const isNew = (span: Span): boolean => ![at, ...own.map((other) => other.at)].some((shown) => contains(span, shown));
  if (trace.cluster) {
    const command = layers[1]?.at;
    const isShown = !command || command.start === command.end || contains(command, at);
    return { ...finding, at, related: isShown ? own : [...own, { at: command, label: 'the command that fails' }] };
  }
  const entry = entryOf(trace, step);
  const isOnOwnLine = (span: Span): boolean => {
    const [place, main] = [placeOf(span), placeOf(at)];
    return place?.file === main?.file && place?.line === main?.line;
  };
  const chain = layers.slice(1).filter((layer) => isNew(layer.at));
  return {
    ...finding,
    at,
    related: [
      ...own,
      ...(entry && isNew(entry.at) && !isOnOwnLine(entry.at) && trace.tool === 'kustomize' ? [entry] : []),
      ...chain
        .slice(-MOST_LAYERS_SHOWN)
        .reverse()
        .map((layer) => ({ at: layer.at, label: `includes ${code(layer.dir)}` })),
    ],
    notes: [
      ...(finding.notes ?? []),
      ...targetNotes(finding, trace, step),
      ...(chain.length > 0 ? [`The build got here through ${routeOf(layers)}.`] : []),
    ],
  };
}

function entryOf({ stop }: Trace, step: Step | undefined): Mark | undefined {
  const entry = step?.patch?.entry ?? (stop?.failure.kind === 'patch-unreadable' ? stop.failure.entry : undefined);
  if (entry) return { at: get(entry, 'path') ?? entry, label: 'the entry that failed' };
  return step && { at: step.at, label: step.action === 'load' ? 'listed here' : 'the entry that failed' };
}

function routeOf(layers: readonly Layer[]): string {
  const names = layers.map(({ dir }) => (dir === '.' ? 'the top folder' : code(dir)));
  return (names.length > MOST_LAYERS_SHOWN ? [names[0], '…', ...names.slice(2 - MOST_LAYERS_SHOWN)] : names).join(
    ' → ',
  );
}

/** Which of a patch's several targets it fails on, and which it works on. */
function targetNotes({ message }: Finding, trace: Trace, step: Step | undefined): string[] {
  const patch = step?.patch;
  if (!step || !patch?.documents[0] || (!patch.target && trace.tool === 'kustomize')) return [];
  if (trace.stop?.failure.kind === 'limit-exceeded') return [];
  const done = new Set(step.changes.map(lineageOf));
  const json = patch.type === 'json' ? failedJsonStep(trace) : undefined;
  const works = (resource: Resource): boolean => {
    // kubectl goes on to every resource, and kustomize stops at the first that fails.
    if (done.has(resource.lineage) || trace.tool === 'kubectl') return done.has(resource.lineage);
    return !(attempt(() => strategicMerge(resource.node, patch.documents[0] as MapNode, trace.schema)) instanceof Stop);
  };
  const sorted = json && attempt(() => sortTargets(json).working);
  const working = new Set(sorted instanceof Stop ? [] : (sorted ?? patch.matched.filter(works)));
  const failing = patch.matched.filter((resource) => !working.has(resource));
  if (!failing[0] || trace.stop?.failure.kind === 'multi-doc-patch-with-target') return [];
  const others = failing.filter(({ node }) => !message.includes(nameOf(node)));
  const isObvious = others.length === 0 || (trace.tool === 'kubectl' && patch.matched.length === 1);
  return [
    ...(isObvious ? [] : [`The patch ${others.length < failing.length ? 'also ' : ''}fails on ${namesOf(others)}.`]),
    ...(working.size > 0 ? [`The patch works on ${namesOf([...working])}.`] : []),
  ];
}
