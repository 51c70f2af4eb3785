// The resources that differ between two runs of one build. They are paired by name, as a cluster pairs them.
import type { DiffDiagnostic, FieldDiff, ResourceChange } from '../../api.ts';
import { groupBy } from '../../group.ts';
import { pointerTo } from '../../patch/pointer.ts';
import { idOf } from '../../resource/identity.ts';
import type { Resource } from '../../resource/resource.ts';
import { changesByLineage } from '../../trace/steps.ts';
import type { Trace } from '../../trace/trace.ts';
import { code } from '../../words.ts';
import { getIn, type MapNode, textOf } from '../../yaml/node.ts';
import { changedFields, definitionOf, type Printed, printedIn } from './fields.ts';
import type { Masker } from './mask.ts';
import type { DiffRules } from './rules.ts';

interface Changed {
  readonly diff: ResourceChange;
  readonly refused: readonly Omit<DiffDiagnostic, 'builds'>[];
}

/** Deleted resources come first, then changed ones, then added ones. */
export function changedResources(
  older: Trace | undefined,
  newer: Trace | undefined,
  mask: Masker,
  rules: DiffRules,
): Changed[] {
  const unpaired = groupBy(printedIn(older), identityOf);
  const pairs = printedIn(newer).map((now) => ({ now, old: unpaired.get(identityOf(now))?.shift() }));
  const entry = (printed: Printed, change: ResourceChange['change'], fields: FieldDiff[] = []): ResourceChange => {
    const { kind, name, namespace } = idOf(printed.node);
    return { kind, name, ...(namespace && { namespace }), change, ...definitionOf(printed), fields };
  };
  const changed = pairs.flatMap(({ old, now }) => {
    const fields = old ? changedFields(old, now, mask) : [];
    if (!old || fields.length === 0) return [];
    const diff = entry(now, 'changed', fields);
    return { diff, refused: refusalsOf(old, now, diff, rules) };
  });
  return [
    ...[...unpaired.values()].flat().map((old) => ({ diff: entry(old, 'deleted'), refused: [] })),
    ...changed,
    ...pairs.flatMap(({ old, now }) => (old ? [] : { diff: entry(now, 'added'), refused: [] })),
  ];
}

/** A generated resource is the same one when only the hash in its name differs. */
function identityOf({ resource, trace }: Printed): string {
  const hashing = changesByLineage(trace)
    .get(resource.lineage)
    ?.find(({ placed }) => placed.step.action === 'hash');
  const { group, kind, namespace, name } = idOf(resource.node);
  const hash = hashing && idOf((hashing.change.after as Resource).node).name.slice(-10);
  return [group, kind, namespace, hash ? name.replace(hash, '\0') : name].join('\n');
}

/** The server names all of a StatefulSet's or a Pod's `spec`, though these parts of it may change. */
const MUTABLE_IN_SPEC =
  /^\/spec\/(replicas|ordinals|template|updateStrategy|minReadySeconds|revisionHistoryLimit|persistentVolumeClaimRetentionPolicy|resources|tolerations|\w+\/\d+\/image)(\/|$)/;

function refusalsOf(old: Printed, now: Printed, diff: ResourceChange, rules: DiffRules): Changed['refused'] {
  if (idOf(old.node).name !== diff.name || isRecreated(now.node, now.trace)) return [];
  return rules.refusedUpdates(old.node, now.node).flatMap(({ path, detail }) => {
    const at = pointerTo(path);
    const inside = diff.fields.filter(
      ({ pointer }) => `${pointer}/`.startsWith(`${at}/`) || at.startsWith(`${pointer}/`),
    );
    // The object is not as a cluster stores it, so only a field that has changed is sure to be at fault.
    if (inside.length === 0) return [];
    const field = inside.find(({ pointer }) => at !== '/spec' || !MUTABLE_IN_SPEC.test(pointer));
    const { file = '', line = 1 } = field?.file ? field : diff;
    return {
      code: 'field-immutable',
      severity: 'warning',
      message: `A cluster that holds the old ${diff.kind} would refuse the change to ${code(field?.path ?? path.join('.'))}`,
      why: `The server says: ${detail}. Keep the old value, or delete the object and create it again.`,
      file,
      line,
    };
  });
}

/** Whether Flux or Argo CD is told to delete the object and create it again. */
function isRecreated(node: MapNode, { deployment }: Trace): boolean {
  const annotation = (name: string): string => textOf(getIn(node, ['metadata', 'annotations', name]));
  return (
    textOf(getIn(deployment?.object, ['spec', 'force'])) === 'true' ||
    /^enabled$/i.test(annotation('kustomize.toolkit.fluxcd.io/force')) ||
    annotation('argocd.argoproj.io/sync-options').includes('Force=true') ||
    (annotation('argocd.argoproj.io/hook') || annotation('helm.sh/hook')) !== ''
  );
}
