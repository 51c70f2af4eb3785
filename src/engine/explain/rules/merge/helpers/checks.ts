// Runs checks on every strategic merge and merge patch of a run.

import { addTo } from '../../../../group.ts';
import { nameOf } from '../../../../resource/identity.ts';
import { schemaView } from '../../../../schema-view/view.ts';
import { stepsOf } from '../../../../trace/steps.ts';
import type { Layer, PatchRun, Trace } from '../../../../trace/trace.ts';
import { listed } from '../../../../words.ts';
import type { Node } from '../../../../yaml/node.ts';
import { placeOf } from '../../../../yaml/position.ts';
import type { Finding } from '../../../finding.ts';
import {
  isList,
  type ListSpot,
  type MapSpot,
  type Merge,
  type RewrittenList,
  rewrittenLists,
  spotsOf,
} from './spots.ts';

/** One document of a patch, where it ran. */
export interface MergeStep {
  readonly trace: Trace;
  readonly layer: Layer;
  readonly run: PatchRun;
  /** One for each target. */
  readonly merges: readonly Merge[];
}

export interface MergeFinding extends Finding {
  /** The rest of the run shows that this is meant, so it is not reported. */
  readonly isIntended?: boolean;
  /** It is reported only if every target of the patch has it. */
  readonly needsEveryTarget?: boolean;
}

/** A check that finds nothing is not run on that part again, so only `isIntended` may let `step` withhold a finding. */
type Check<Part> = (part: Part, step: MergeStep) => MergeFinding[];

export interface Checks {
  readonly lists: readonly Check<ListSpot>[];
  readonly maps: readonly Check<MapSpot>[];
  readonly rewritten: readonly Check<RewrittenList>[];
}

export type Details = Omit<MergeFinding, 'code' | 'severity'> & { readonly isNote?: boolean };

/** The first target that has a finding words it, and a note names the others. */
export function checkMerges(trace: Trace, checks: Checks): Finding[] {
  const groups = new Map<string, { finding: MergeFinding; merge: Merge; step: MergeStep }[]>();
  for (const step of mergeSteps(trace)) {
    for (const merge of step.merges) {
      const findings = findingsIn(merge, step, checks);
      for (const finding of findings.filter(({ isIntended }) => !isIntended)) {
        const place = placeOf(finding.at);
        addTo(groups, `${finding.code} ${place?.file} ${place?.line} ${finding.at.start}`, { finding, merge, step });
      }
    }
  }
  return [...groups.values()].flatMap(([first, ...others]) => {
    if (!first || (first.finding.needsEveryTarget && others.length + 1 < first.step.merges.length)) return [];
    const names = new Map(others.map(({ merge }) => [merge.resource.lineage, merge.name]));
    names.delete(first.merge.resource.lineage);
    return {
      ...first.finding,
      notes: [...(first.finding.notes ?? []), ...noteOn('The same happens to', [...names.values()])],
    };
  });
}

/** "Lost: `a` and `b`.", or no note if there is nothing to list. */
export function noteOn(opening: string, texts: readonly string[]): string[] {
  return texts.length > 0 ? [`${opening} ${listed(texts)}.`] : [];
}

/** For each merge, the checks that found something in it, each with the part that it looks at. */
const toRepeat = new WeakMap<Merge, ((step: MergeStep) => MergeFinding[])[]>();

function findingsIn(merge: Merge, step: MergeStep, { lists, maps, rewritten }: Checks): MergeFinding[] {
  if (!toRepeat.has(merge)) {
    const finding = <Part>(checks: readonly Check<Part>[], part: Part): ((step: MergeStep) => MergeFinding[])[] =>
      checks.filter((check) => check(part, step).length > 0).map((check) => check.bind(undefined, part));
    toRepeat.set(merge, [
      ...spotsOf(merge).flatMap((spot) => (isList(spot) ? finding(lists, spot) : finding(maps, spot))),
      ...rewrittenLists(merge).flatMap((list) => finding(rewritten, list)),
    ]);
  }
  return toRepeat.get(merge)?.flatMap((check) => check(step)) ?? [];
}

/** By the record of a merge's lists, which stays the same object for as long as the patch and the resource do. */
const known = new WeakMap<object, Merge>();

function mergeSteps(trace: Trace): MergeStep[] {
  return stepsOf(trace).flatMap(({ step: { patch: run, changes }, layer }) => {
    if (!run || run.type === 'json') return [];
    const tool = run.via === 'kubectl' ? 'kubectl' : 'kustomize';
    const byDocument = new Map<Node, Merge[]>();
    for (const { before: resource, after, document, lists } of changes) {
      if (!resource || !after || !lists || document?.kind !== 'map') continue;
      const schema = schemaView(trace).kind(resource.node);
      let merge = known.get(lists);
      if (merge?.resource.lineage !== resource.lineage || merge.schema !== schema) {
        const name = nameOf(resource.node);
        merge = { tool, type: run.type, document, resource, name, after: after.node, lists, schema };
        known.set(lists, merge);
      }
      addTo(byDocument, merge.document, merge);
    }
    return [...byDocument.values()].map((merges) => ({ trace, layer, run, merges }));
  });
}
