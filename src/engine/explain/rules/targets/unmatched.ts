// A patch's `target`, or a replacement's `select`, that picks no resource.
import { distance } from 'fastest-levenshtein';
import { attempt, Stop } from '../../../failure.ts';
import { entryOf, spanOf } from '../../../kustomize/decoding/shape.ts';
import type { Selector } from '../../../kustomize/kustomization/selector.ts';
import { selectorTest } from '../../../kustomize/replacements/targets.ts';
import { failedFields, type TargetField } from '../../../kustomize/resource-set/select.ts';
import { describe, idOf, nameOf } from '../../../resource/identity.ts';
import type { Resource } from '../../../resource/resource.ts';
import { changesByLineage, type PlacedStep, resourcesBefore } from '../../../trace/steps.ts';
import type { Run, Trace } from '../../../trace/trace.ts';
import { capitalised, code, listed } from '../../../words.ts';
import { addEntry, changesOf, remove, replaceValue } from '../../../yaml/edit/index.ts';
import type { Candidate, Finding } from '../../finding.ts';
import { becomingComponent } from '../../shared/components.ts';
import { replacementAt } from '../../shared/replacement-steps.ts';
import { finishedSteps, idleEverywhere, stepAfterFix } from '../../shared/steps.ts';
import { type Exclusion, exclusionBy, isAkin } from './exclusions.ts';

interface Search {
  readonly trace: Trace;
  readonly placed: PlacedStep;
  readonly selector: Selector;
  /** The start of the headline. */
  readonly headline: string;
  readonly failed: (resource: Resource) => TargetField[];
  readonly isMended: (fixed: Run) => boolean;
}

export function unmatchedTargets(trace: Trace): Finding[] {
  const targeted = finishedSteps(trace, 'patch').filter(
    ({ step }) => step.patch?.target && step.patch.documents.length > 0,
  );
  return idleEverywhere(targeted, ({ patch }) => patch?.matched.length === 0).map((placed) => {
    const selector = placed.step.patch?.target as Selector;
    return findingOf({
      trace,
      placed,
      selector,
      headline: 'The target of this patch matches nothing',
      failed: ({ node }) => failedFields(node, selector, trace.schema),
      isMended: (fixed) => Boolean(stepAfterFix(fixed.trace, placed)?.patch?.matched.length),
    });
  });
}

const FIELDS: readonly TargetField[] = [
  'kind',
  'name',
  'group',
  'version',
  'namespace',
  'labelSelector',
  'annotationSelector',
];
const BLANK = Object.fromEntries(FIELDS.map((field) => [field, '']));

export function unmatchedSelects(trace: Trace): Finding[] {
  return idleEverywhere(finishedSteps(trace, 'replacements'), (step) => idleSelects(step).length > 0).flatMap(
    (placed) =>
      idleSelects(placed.step).flatMap((selector) => {
        const tests = FIELDS.filter((field) => selector[field]).map(
          (field) => [field, selectorTest({ ...selector, ...BLANK, [field]: selector[field] })] as const,
        );
        const failed = (resource: Resource): TargetField[] =>
          tests.flatMap(([field, passes]) => (passes(resource) ? [] : field));
        // What `reject` takes away again was taken on purpose.
        if (resourcesBefore(trace, placed).some((resource) => failed(resource).length === 0)) return [];
        const isMended = (fixed: Run): boolean => {
          const step = stepAfterFix(fixed.trace, placed);
          return fixed.exit === 0 && step !== undefined && idleSelects(step).length < idleSelects(placed.step).length;
        };
        return findingOf({ trace, placed, selector, headline: 'This replacement selects nothing', failed, isMended });
      }),
  );
}

/** A replacement changes every resource that it selects, even where the value stays the same. */
function idleSelects(step: PlacedStep['step']): Selector[] {
  return (replacementAt(step)?.targets ?? []).flatMap((target) => {
    if (!target?.select) return [];
    const selects = selectorTest(target.select);
    return step.changes.some(({ before }) => before && selects(before)) ? [] : target.select;
  });
}

interface NearMiss {
  readonly resource: Resource;
  readonly exclusions: readonly Exclusion[];
}

const MOST_COMPARED = 50;

/** Best first: those that only slips exclude, then by how few fields do. */
function nearMissesOf(search: Search): NearMiss[] {
  const { selector } = search;
  const doubts = ({ exclusions }: NearMiss): number => exclusions.filter(({ isSlip }) => !isSlip).length;
  const meant = selector.name || idOf(search.placed.step.patch?.documents[0] ?? selector.node).name;
  return resourcesBefore(search.trace, search.placed)
    .flatMap((resource) => {
      const fields = attempt(() => search.failed(resource));
      if (fields instanceof Stop || fields.length === 0) return [];
      const { name } = idOf(resource.node);
      const remoteness =
        fields.length + (fields.includes('kind') ? 0.5 : 0) + distance(name, meant) / (name.length + meant.length) / 2;
      return { resource, fields, remoteness };
    })
    .sort((a, b) => a.remoteness - b.remoteness)
    .slice(0, MOST_COMPARED)
    .map(({ resource, fields }) => ({
      resource,
      exclusions: fields.map((field) => exclusionBy(field, { ...search, resource })),
    }))
    .sort((a, b) => doubts(a) - doubts(b));
}

function findingOf(search: Search): Finding {
  const { selector, placed, headline } = search;
  const nearMisses = nearMissesOf(search);
  const [nearest] = nearMisses;
  const isSlip = nearest?.exclusions.every((exclusion) => exclusion.isSlip) ?? false;
  // A base or component may serve overlays that do have the resource.
  const isShared = placed.layers.length > 1;
  const base = { code: 'target-matches-nothing', severity: isSlip || !isShared ? 'warning' : 'note' } as const;
  const absent = isSlip ? undefined : outOfReach(search);
  if (absent) {
    // An entry for a whole kind may be one that only some users of a component need.
    const severity = selector.name || !nearest ? 'warning' : base.severity;
    return {
      ...base,
      ...absent,
      severity,
      at: spanOf(selector, selector.name ? 'name' : 'kind'),
      label: 'matches nothing here',
    };
  }

  const [first, ...others] = nearest?.exclusions ?? [];
  if (!first || others.some((other) => !other.isSlip) || (first.field === 'kind' && !first.isSlip && !selector.name)) {
    const field = first?.field ?? 'kind';
    const lacking = field === 'kind' && selector.kind ? `: there is no ${code(selector.kind)} at this step` : '';
    const why = 'kustomize skips an entry that selects no resource, and says nothing.';
    return {
      ...base,
      message: headline + lacking,
      at: spanOf(selector, field),
      label: 'matches nothing',
      why,
      notes: sharedNote(search),
    };
  }
  return {
    ...base,
    message: `${headline}: ${first.reason}`,
    at: spanOf(selector, first.field),
    label: `excludes ${nameOf((nearest as NearMiss).resource.node)}`,
    why: first.why,
    related: [
      ...(first.related ? [first.related] : []),
      ...others.map(({ field, reason }) => ({ at: spanOf(selector, field), label: reason })),
    ],
    notes: isSlip ? [] : sharedNote(search),
    candidates() {
      const asNear = nearMisses.filter(({ exclusions }) => exclusions.length <= others.length + 1);
      // Another name is a fair guess where it is akin to the written one, or where there is no other.
      const isFair = (exclusion: Exclusion): boolean =>
        exclusion.isSlip ||
        (!isSlip && (exclusion.field !== 'name' || asNear.length === 1 || isAkin(selector.name, exclusion.wanted)));
      const candidates = asNear
        .filter(({ exclusions }) => exclusions.every(isFair))
        .map((nearMiss) => mended(search, nearMiss));
      return [...new Map(candidates.map((candidate) => [candidate.title, candidate])).values()].slice(0, 3);
    },
  };
}

function sharedNote({ placed }: Search): string[] {
  return placed.layers.length > 1 ? [`That may be deliberate, if other builds use ${code(placed.layer.dir)} too.`] : [];
}

/** A resource that would match, but is gone by this step or joins the build elsewhere. */
function outOfReach({
  trace,
  placed,
  failed,
  headline,
}: Search): Pick<Finding, 'message' | 'why' | 'related' | 'candidates'> | undefined {
  for (const changes of changesByLineage(trace).values()) {
    const [first, last] = [changes[0], changes.at(-1)];
    const resource = first?.change.after;
    const fields = resource && attempt(() => failed(resource));
    if (!first || !last || !resource || !Array.isArray(fields) || fields.length > 0) continue;
    const name = nameOf(resource.node);
    if (first.placed.index < placed.scopeStart || first.placed.index > placed.index) {
      return {
        message: `${headline}: ${name} is not among the resources of ${code(placed.layer.dir)}`,
        why: 'A kustomization works only on what it lists itself, and a component on what its parent has so far. To reach further, move the entry up, or into a component that comes later.',
        related: [{ at: first.placed.step.at, label: 'joins the build here' }],
        candidates: () => becomingComponent(trace, placed.layers),
      };
    }
    if (!last.change.after && last.placed.index < placed.index) {
      return {
        message: `${headline}: an earlier patch deleted ${name}`,
        why: 'Entries run in order, and each sees what the ones before it left.',
        related: [{ at: last.placed.step.at, label: 'deleted here' }],
      };
    }
  }
  return undefined;
}

function mended({ selector, isMended }: Search, { resource, exclusions }: NearMiss): Candidate {
  const dropped = exclusions.filter(({ wanted }) => !wanted).map(({ field }) => field);
  const id = idOf(resource.node);
  // Without the field that was meant to narrow it, the selector must name the resource.
  const isWidened = dropped.some((field) => field.endsWith('Selector'));
  const added = (['kind', 'name'] as const).filter((field) => isWidened && !selector[field]);
  const parts = exclusions.map(({ field, wanted }) =>
    wanted ? `set ${code(field)} to ${code(wanted)}` : `drop ${code(field)}`,
  );
  const edits = exclusions.map(({ field, wanted }) =>
    wanted ? replaceValue(spanOf(selector, field), wanted) : remove(entryOf(selector, field)?.[0] ?? selector.node),
  );
  return {
    title: isWidened ? `Select ${describe(id)} by name` : capitalised(listed(parts)),
    changes: changesOf([edits, added.map((field) => addEntry(selector.node, field, id[field]))]),
    accepts: isMended,
  };
}
