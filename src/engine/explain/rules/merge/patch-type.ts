// A patch that is not of the form that kubectl's `--type` takes.

import type { FailureOf } from '../../../failure.ts';
import { PATCH_FILE } from '../../../input.ts';
import { applyMergePatch } from '../../../patch/merge-patch.ts';
import { apiVersionOf, nameOf } from '../../../resource/identity.ts';
import { KUBECTL_SCHEMA } from '../../../schema/builtin.ts';
import { failedStep } from '../../../trace/steps.ts';
import type { Trace } from '../../../trace/trace.ts';
import { code, typeText } from '../../../words.ts';
import { asWritten, replaceValue, wrapInList } from '../../../yaml/edit/index.ts';
import { sameValue } from '../../../yaml/equal.ts';
import { get, itemsOf, type Node, textOf } from '../../../yaml/node.ts';
import { applyingAs, candidate } from '../../candidate.ts';
import type { Candidate, Finding } from '../../finding.ts';
import type { Explanation, Fault, Merge } from './fault.ts';
import { asKubectlJson } from './keep-items.ts';
import { hasUnmatchedDelete, intended } from './pairing.ts';
import type { MapSpot } from './patch-walk.ts';

export function isOperation(node: Node | undefined): boolean {
  return get(node, 'op') !== undefined && get(node, 'path') !== undefined;
}

export function notAMergePatch(found: Node, type: string): Finding[] {
  const [first, ...others] = itemsOf(found);
  const isJsonPatch = isOperation(first);
  // Quotes that were for the shell make one string of the whole patch.
  const isQuoted = /^\s*[[{]/.test(textOf(found));
  return [
    {
      code: 'patch-type-mismatch',
      severity: 'error',
      message: `This is ${isJsonPatch ? 'a JSON patch' : typeText(found)}, but it is applied with ${code(`--type ${type}`)}`,
      at: get(first, 'op') ?? found,
      label: isJsonPatch ? 'an operation of a JSON patch' : 'not a map',
      why: `A ${type === 'merge' ? '' : 'strategic '}merge patch is a map in the shape of the resource. A list of operations needs \`--type json\`${type === 'merge' ? '' : ', and the default is `strategic`'}.`,
      candidates() {
        if (isJsonPatch) return [applyingAs('json')];
        if (isQuoted)
          return [{ title: 'Remove the quotes around it', changes: { [PATCH_FILE]: `${textOf(found)}\n` } }];
        const isWrapped = first?.kind === 'map' && others.length === 0;
        return isWrapped ? [candidate('Take it out of the list', replaceValue(found, asWritten(first)))] : [];
      },
    },
  ];
}

export function operationMerged({ parent, patch }: MapSpot, { tool, type }: Merge): Fault[] {
  if (parent || tool !== 'kubectl' || !isOperation(patch)) return [];
  const explain = (): Explanation => ({
    severity: 'warning',
    message: `This is an operation of a JSON patch, but it is applied with ${code(`--type ${type}`)}`,
    label: 'becomes a field of the resource',
    why: 'A merge adds `op` and `path` to the resource like any other fields. Operations go in a list, with `--type json`.',
    candidates: () => [
      { ...candidate('Put it in a list, and apply it with `--type json`', wrapInList(patch)), type: 'json' },
    ],
  });
  return [{ code: 'patch-type-mismatch', at: get(patch, 'op') as Node, explain }];
}

export function strategicUnsupported(
  { at, gvk, object }: FailureOf<'kubectl-strategic-unsupported'>,
  trace: Trace,
): Finding[] {
  const step = failedStep(trace)?.step;
  const [document] = step?.patch?.documents ?? [];
  const versions = KUBECTL_SCHEMA.kinds().flatMap(({ apiVersion, kind }) =>
    kind === gvk.kind && apiVersion !== apiVersionOf(gvk) ? apiVersion : [],
  );
  const asMerge: Candidate = applyingAs('merge');
  return [
    {
      code: 'strategic-on-custom-resource',
      severity: 'error',
      message: `kubectl cannot apply a strategic merge patch to ${nameOf(object)}`,
      at: document?.kind === 'map' ? (document.keys[0] ?? document) : (step?.at ?? at),
      label: 'applied as `strategic`, the default',
      why: 'A strategic merge needs the merge keys that only built-in kinds have. A custom resource takes `--type merge`, which replaces lists whole, or `--type json`.',
      related: [{ at, label: 'not a kind that kubectl can merge' }],
      notes:
        versions.length > 0 ? [`The built-in ${gvk.kind} has \`apiVersion\` ${versions.map(code).join(' or ')}.`] : [],
      candidates() {
        if (document?.kind !== 'map') return [applyingAs('json')];
        if (hasUnmatchedDelete(object, document)) return [];
        const wanted = intended(object, document);
        if (!wanted || sameValue(wanted, applyMergePatch(object, document).after)) return [asMerge];
        const asJson = asKubectlJson('Rewrite it as a JSON patch, keeping the other list items', object, wanted);
        const isAlone = step?.patch?.matched.length === 1;
        return [...(isAlone ? asJson : []), { ...asMerge, note: 'Each list in the patch then replaces the old one.' }];
      },
    },
  ];
}
