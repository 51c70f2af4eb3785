import type { Trace } from '../trace/trace.ts';
import { inContext } from './failure-context.ts';
import type { FailureRules, Finding, Subject } from './finding.ts';
import { DUPLICATE_FAILURES } from './rules/files/duplicates.ts';
import { FILE_FAILURES } from './rules/files/files.ts';
import { LAYER_FAILURES } from './rules/files/layers.ts';
import { LIMIT_FAILURES } from './rules/files/limits.ts';
import { misfiled } from './rules/files/misfiled.ts';
import { GENERATOR_FAILURES } from './rules/generators/failures.ts';
import { OPERATION_FAILURES } from './rules/json-patch/operation-failures.ts';
import { POINTER_FAILURES } from './rules/json-patch/pointer-failures.ts';
import { SETTING_FAILURES } from './rules/kustomization/settings.ts';
import { SHAPE_FAILURES } from './rules/kustomization/shape.ts';
import { MERGE_FAILURES } from './rules/merge/failures.ts';
import { KUBECTL_MERGE_FAILURES } from './rules/merge/kubectl-failures.ts';
import { REPLACEMENT_FAILURES } from './rules/replacements/failures.ts';
import { VAR_FAILURES } from './rules/replacements/vars.ts';
import { IDENTITY_FAILURES } from './rules/resources/identity.ts';
import { KUBECTL_FAILURES } from './rules/resources/kubectl.ts';
import { NO_MATCH_FAILURES } from './rules/targets/no-match.ts';
import { PATCH_ENTRY_FAILURES } from './rules/targets/patch-entries.ts';
import { SELECTOR_FAILURES } from './rules/targets/selectors.ts';
import { TRANSFORMER_FAILURES } from './rules/transformers/failures.ts';
import { REPEATED_KEY_FAILURES } from './rules/yaml/repeated-key-failures.ts';
import { unseenCause } from './rules/yaml/syntax/invisible-damage.ts';
import { shellDamage } from './rules/yaml/syntax/shell-damage.ts';
import { SYNTAX_FAILURES } from './rules/yaml/syntax/syntax.ts';
import { VALUE_FAILURES } from './rules/yaml/values.ts';
import { type Cause, causeOf } from './shared/cause.ts';

const FAILURE_RULES: FailureRules<Cause> = {
  ...OPERATION_FAILURES,
  ...POINTER_FAILURES,
  ...MERGE_FAILURES,
  ...KUBECTL_MERGE_FAILURES,
  ...SYNTAX_FAILURES,
  ...VALUE_FAILURES,
  ...REPEATED_KEY_FAILURES,
  ...IDENTITY_FAILURES,
  ...SHAPE_FAILURES,
  ...SETTING_FAILURES,
  ...FILE_FAILURES,
  ...LAYER_FAILURES,
  ...DUPLICATE_FAILURES,
  ...GENERATOR_FAILURES,
  ...PATCH_ENTRY_FAILURES,
  ...NO_MATCH_FAILURES,
  ...SELECTOR_FAILURES,
  ...REPLACEMENT_FAILURES,
  ...TRANSFORMER_FAILURES,
  ...VAR_FAILURES,
  ...KUBECTL_FAILURES,
  ...LIMIT_FAILURES,
};

/** Why the run stopped. */
export function failure(trace: Trace, subject: Subject): readonly Finding[] {
  if (!trace.stop) return [];
  const cause = causeOf(trace.stop.failure);
  const rule = FAILURE_RULES[cause.kind] as (cause: Cause, trace: Trace, subject: Subject) => readonly Finding[];
  const findings =
    unseenCause(cause, subject) ?? shellDamage(trace) ?? misfiled(cause, trace) ?? rule(cause, trace, subject);
  return findings.map((finding) => inContext(finding, trace));
}
