// A `target` that selects more than its patch was written for.
import type { Selector } from '../../../kustomize/kustomization/selector.ts';
import { originalId } from '../../../resource/bookkeeping.ts';
import { idOf } from '../../../resource/identity.ts';
import { kindIn } from '../../../resource/kind-schema.ts';
import type { Resource } from '../../../resource/resource.ts';
import { KUBECTL_SCHEMA } from '../../../schema/builtin.ts';
import type { PlacedStep } from '../../../trace/steps.ts';
import type { Change, PatchRun, Trace } from '../../../trace/trace.ts';
import { code, counted, listed } from '../../../words.ts';
import { changesOf, remove, setAt } from '../../../yaml/edit/index.ts';
import { entriesOf, get, getKey, type Node, type Path } from '../../../yaml/node.ts';
import type { Candidate, Finding } from '../../finding.ts';
import { finishedSteps, stepAfterFix } from '../../shared/steps.ts';
import { namesOf } from '../../shared/wording.ts';

interface Excess {
  readonly meant: readonly Resource[];
  /** The field that would leave out the rest. */
  readonly field: 'kind' | 'name' | 'namespace';
  readonly why: string;
}

export function overmatchedTargets(trace: Trace): Finding[] {
  return finishedSteps(trace, 'patch').flatMap((placed) => {
    const { patch, changes } = placed.step;
    if (!patch?.target || patch.matched.length < 2) return [];
    const excess = beyondNamed(patch, patch.target) ?? beyondKind(patch, patch.target, changes);
    return excess ? findingOf(placed, patch, patch.target, excess) : [];
  });
}

/** The patch names one of the resources, and the target does nothing to single it out. */
function beyondNamed({ type, documents: [document], matched }: PatchRun, target: Selector): Excess | undefined {
  if (type !== 'strategic' || !document || target.labelSelector || target.annotationSelector) return undefined;
  const { kind, name, namespace } = idOf(document);
  if (target.name && (target.name !== name || target.namespace || !namespace)) return undefined;
  const meant = matched.filter(({ node }) =>
    [idOf(node), originalId(node)].some(
      (id) => id.kind === kind && id.name === name && (!target.name || id.namespace === namespace),
    ),
  );
  if (meant.length === 0 || meant.length === matched.length) return undefined;
  const why =
    'With a `target`, the kind, name and namespace in the patch itself are ignored. A field that the target leaves out matches everything.';
  return { meant, field: !target.name ? 'name' : target.kind ? 'namespace' : 'kind', why };
}

/** The target gives no kind, and the patch writes fields that only some of the kinds have. */
function beyondKind({ matched }: PatchRun, target: Selector, changes: readonly Change[]): Excess | undefined {
  if (target.kind || new Set(matched.map(({ node }) => idOf(node).kind)).size < 2) return undefined;
  const meant = changes.flatMap((change) => (change.before && suits(change, change.before.node) ? change.before : []));
  if (meant.length === 0 || meant.length === changes.length) return undefined;
  return {
    meant,
    field: 'kind',
    why: 'A target without `kind` selects resources of every kind, and a Service often shares its name and labels with a Deployment.',
  };
}

/** Whether the kind has the outer fields that the patch writes, as far as a schema can tell. */
function suits({ document, operations = [] }: Change, resource: Node): boolean {
  const root = kindIn(KUBECTL_SCHEMA, resource);
  const paths: Path[] = [
    ...operations.map(({ path }) => path),
    ...entriesOf(document).flatMap(([{ text }, value]) =>
      text === 'spec' ? entriesOf(value).map(([key]) => [text, key.text]) : [[text]],
    ),
  ];
  return paths.every(([first, second]) => {
    if (!root || typeof first !== 'string' || first.startsWith('$')) return true;
    const field = root.field(first);
    return field && (first !== 'spec' || typeof second !== 'string' || second.startsWith('$') || field.field(second));
  });
}

function findingOf(placed: PlacedStep, patch: PatchRun, target: Selector, { meant, field, why }: Excess): Finding {
  const lineages = new Set(meant.map(({ lineage }) => lineage));
  const others = patch.matched.filter(({ lineage }) => !lineages.has(lineage));

  const deletes = placed.step.changes.some(({ after }) => !after);
  const key = getKey(patch.entry, 'target');
  const accepts: Candidate['accepts'] = ({ trace }) =>
    stepAfterFix(trace, placed)?.patch?.matched.length === meant.length;
  const valuesOf = (part: Excess['field']): string => [...new Set(meant.map(({ node }) => idOf(node)[part]))].join('|');
  return {
    code: 'target-matches-too-much',
    severity: 'warning',
    message: `This patch is written for ${namesOf(meant)}, but its target also ${deletes ? 'deletes' : 'selects'} ${counted(others.length, 'other resource')}`,
    at: key ?? target.node,
    label: `has no ${code(field)}`,
    why,
    notes: [
      `Also ${deletes ? 'deleted' : 'patched'}: ${namesOf(others)}.`,
      ...(field === 'name'
        ? ['If it is meant for them all, give the patch a name that no resource has, such as `any`.']
        : []),
    ],
    candidates() {
      const fields = field === 'name' && !target.kind ? (['kind', 'name'] as const) : [field];
      const narrowed = {
        title: `Narrow the target to ${listed(fields.map((part) => code(`${part}: ${valuesOf(part)}`)))}`,
        changes: changesOf(fields.map((part) => setAt(target.node, [part], valuesOf(part)))),
        accepts,
      };
      const canDrop = key && field !== 'kind' && get(patch.documents[0], 'kind');
      return [
        ...(canDrop
          ? [
              {
                title: 'Drop the target, and let the patch name its resource',
                changes: changesOf([remove(key)]),
                accepts,
              },
            ]
          : []),
        narrowed,
      ];
    },
  };
}
