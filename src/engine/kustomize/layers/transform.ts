import { fail } from '../../failure.ts';
import { labelsOf, withLabels } from '../../resource/metadata.ts';
import type { Change, Step } from '../../trace/trace.ts';
import { sameValue } from '../../yaml/equal.ts';
import type { MapNode } from '../../yaml/node.ts';
import type { Transformer } from '../plugin.ts';
import { configureListed, configureTransformers } from './configure.ts';
import { noteMerge } from './openapi.ts';
import { TransformerLog } from './provenance.ts';
import { runStep, type Scope } from './scope.ts';

export function runTransformers(scope: Scope): void {
  const log = new TransformerLog(scope);
  for (const { plugin, origin } of configureTransformers(scope)) {
    const steps = plugin.map((transformer) => run(scope, transformer));
    if (!origin) continue;
    const changed = steps.flatMap(({ changes }) => changes.flatMap(({ after }) => after?.lineage ?? []));
    log.note(origin, changed, steps[0]?.at ?? scope.kustomization.node);
  }
  log.write(scope.kustomization.node);
}

/** Runs the validators. A validator is a transformer that may change nothing except the `validated-by` label. */
export function runValidators(scope: Scope): void {
  for (const validator of configureListed(scope, 'validators').flatMap(({ plugin }) => plugin)) {
    const change = run(scope, validator).changes.find(isForbidden);
    if (change)
      fail({ kind: 'validator-changed-resources', at: validator.at, before: change.before, after: change.after });
  }
}

function run(scope: Scope, transformer: Transformer): Step {
  const step = runStep(scope, transformer);
  if (step.patch?.type === 'strategic' && step.changes.length > 0) noteMerge(scope.build);
  return step;
}

function isForbidden({ before, after, operations }: Change): boolean {
  // Any JSON patch counts as a change: kustomize compares line numbers too, and a JSON patch resets them.
  return !before || !after || operations !== undefined || !sameValue(before.node, withoutValidatedBy(after.node));
}

function withoutValidatedBy(node: MapNode): MapNode {
  const labels = new Map(labelsOf(node));
  return labels.delete('validated-by') ? withLabels(node, labels) : node;
}
