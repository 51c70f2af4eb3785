// Builds that work in kustomize 5.8.1 and go differently in an older one. Each claim was run against that version.

import { groupBy } from '../../../group.ts';
import { entryOf, spanOf } from '../../../kustomize/decoding/shape.ts';
import { splitDottedPath } from '../../../kustomize/field-paths/field-path.ts';
import type { Selector } from '../../../kustomize/kustomization/selector.ts';
import { idsOf } from '../../../kustomize/replacements/source.ts';
import { ID_PARTS, selectorTest } from '../../../kustomize/replacements/targets.ts';
import { get, type MapNode, type Node, type Scalar, textOf } from '../../../yaml/node.ts';
import { building, type Entry } from '../../entry.ts';
import {
  type Candidate,
  candidate,
  type Details,
  type Finding,
  note,
  present,
  type RuleContext,
} from '../../finding.ts';
import { remove, replaceValue } from '../../shared/edits.ts';
import { replacementAt } from '../../shared/replacement-steps.ts';
import { finishedSteps, type Run, type Step, type Trace } from '../../shared/steps.ts';
import { code } from '../../shared/wording.ts';

export const VERSION_DEPENDENT: Entry = {
  code: 'version-dependent',
  title: 'An older kustomize does something else',
  explanation:
    '`kubectl -k` 1.34 holds kustomize 5.7.1, where a regular expression in a replacement matches nothing, a replacement cannot edit YAML or JSON inside a string, and an empty patch without a target fails. 5.4.3 has no `sourceValue`, and crashes when another document follows a `$patch: delete` in one entry of `patches`.',
  messages: {
    kustomize: [
      'panic: runtime error: invalid memory address or nil pointer dereference',
      'illegally qualifies as both an SM and JSON patch',
      'json: unknown field "sourceValue"',
      'in replacement target: wrong node kind: expected MappingNode but got ScalarNode',
    ],
  },
  example: () =>
    building(
      'replacements:\n- source: {kind: Deployment}\n  targets:\n  - select: {name: "a.*"}\n    fieldPaths: [spec.template.spec.containers.0.env.0.value]\n',
    ),
};

const IN_KUBECTL = 'kustomize 5.7.1, which `kubectl -k` 1.34 holds';

export function versionNotes(trace: Trace, { stdout }: RuleContext): Finding[] {
  const differences = [
    ...finishedSteps(trace, 'patch').map(({ step }) => emptyPatch(step) ?? patchAfterDelete(step)),
    ...finishedSteps(trace, 'replacements').flatMap(({ step }) => [
      patternInSelector(step),
      pathIntoText(step),
      sourceValue(step),
    ]),
  ].filter((difference) => difference !== undefined);
  // One note for each kind of difference, which marks the other places too.
  return [...groupBy(differences, ({ why }) => why).values()].flatMap((group) => {
    const [first] = group as [Details];
    const accepts = (fixed: Run): boolean => fixed.stdout === stdout;
    return note('version-dependent', {
      ...first,
      related: group.filter(({ at }) => at !== first.at).slice(0, 5),
      candidates: () => present<Candidate>(first.candidates?.()).map((one) => ({ ...one, accepts })),
    });
  });
}

function emptyPatch({ patch, at }: Step): Details | undefined {
  if (patch?.via !== 'patches' || patch.documents.length > 0 || patch.target) return undefined;
  return {
    message: `This patch is empty, which is an error in ${IN_KUBECTL}`,
    at,
    label: 'skipped by 5.8.1',
    why: 'Before 5.8, an empty patch without a `target` fails with `must specify a target for JSON patch`.',
    candidates: () => candidate('Remove the entry', remove(at as Node)),
  };
}

function patchAfterDelete({ patch }: Step): Details | undefined {
  if (patch?.via !== 'patches' || patch.documents.length < 2) return undefined;
  const deletion = patch.documents.slice(0, -1).find((document) => textOf(get(document, '$patch')) === 'delete');
  if (!deletion) return undefined;
  return {
    message: 'kustomize 5.4.3 crashes on this patch',
    at: get(deletion, '$patch') as Node,
    label: 'followed by another document',
    why: 'In 5.4.3, a `patches` entry panics with `invalid memory address` when any document follows a `$patch: delete`, as with two deletions in one file. 5.7.1 does not. An entry for each deletion works in all three.',
  };
}

function patternInSelector(step: Step): Details | undefined {
  const targets = replacementAt(step)?.targets ?? [];
  // A dot alone is most likely part of a name.
  const patternIn = (selector: Selector | undefined): (typeof ID_PARTS)[number] | undefined =>
    selector && ID_PARTS.find((part) => /[*+?|()[\]{}^$\\]/.test(selector[part]));
  for (const target of targets) {
    const selector = [target?.select, ...(target?.reject ?? [])].find(patternIn);
    const part = patternIn(selector);
    if (!selector || !part) continue;
    const selects = selectorTest(selector);
    const values = new Set(
      step.changes.flatMap(({ before }) => (before && selects(before) ? (idsOf(before)[0]?.[part] ?? []) : [])),
    );
    const [only] = values;
    const at = spanOf(selector, part);
    const key = entryOf(selector, part)?.[0] as Scalar;
    return {
      message: `${code(selector[part])} matches nothing in ${IN_KUBECTL}`,
      at,
      label: 'a regular expression only since 5.8',
      why: "Before 5.8, a replacement's `select` and `reject` compare their fields as plain text, and a replacement that selects nothing is skipped without a word.",
      candidates: () => [
        selector[part] === '.*' && candidate(`Drop ${code(part)}, which selects the same`, remove(key)),
        only && values.size === 1 && candidate(`Write ${code(only)}`, replaceValue(at, only)),
      ],
    };
  }
  return undefined;
}

function pathIntoText(step: Step): Details | undefined {
  const paths = (replacementAt(step)?.targets ?? []).flatMap((target) => target?.fieldPaths ?? []);
  const at = paths.find(({ text }) =>
    step.changes.some(({ before }) => before && entersText(before.node, splitDottedPath(text))),
  );
  return (
    at && {
      message: `This path leads into a string, which is an error in ${IN_KUBECTL}`,
      at,
      label: 'works since 5.8',
      why: 'Before 5.8, a replacement cannot edit YAML or JSON that is held in a string. It fails with `unable to find field`.',
    }
  );
}

function entersText(resource: MapNode, steps: readonly string[]): boolean {
  let node: Node | undefined = resource;
  for (const step of steps) {
    if (node?.kind === 'scalar') return node.tag === 'str' && node.text !== '';
    node = node?.kind === 'list' ? node.items[Number(step)] : get(node, step);
  }
  return false;
}

function sourceValue({ at }: Step): Details | undefined {
  const value = get(at as Node, 'sourceValue');
  return (
    value && {
      message: 'kustomize 5.4.3 does not know `sourceValue`',
      at: value,
      label: 'works in 5.7.1 and later',
      why: 'In 5.4.3 a replacement takes its value from a resource only, and `sourceValue` in a kustomization is an `unknown field`.',
    }
  );
}
