// Why kustomize's strategic merge stopped.
import type { MergeFailure } from '../../../patch/merge-failures.ts';
import { idOf, nameOf } from '../../../resource/identity.ts';
import { builtinKind, kindOfField } from '../../../resource/kind-schema.ts';
import { schemaAt } from '../../../schema/schema.ts';
import { failedStep } from '../../../trace/steps.ts';
import { code, typeText } from '../../../words.ts';
import { siteOf } from '../../../yaml/edit/written.ts';
import { getIn, type Node, type Span } from '../../../yaml/node.ts';
import type { FailureRules, Finding } from '../../finding.ts';
import { keyAbove } from '../../shared/spans.ts';
import { placeText } from '../../shared/wording.ts';
import { respelt } from './directives.ts';
import { definitionFor, describedAt, schemaFilesOf } from './openapi/schema-files.ts';
import { schemaToMerge } from './openapi/schema-fix.ts';
import { asItem, reshaped } from './reshape.ts';

export function unknownDirective(at: Span, directive: Node | undefined, text: string): Finding[] {
  return [
    {
      code: 'directive-invalid',
      severity: 'error',
      message: `${code(`$patch: ${text}`)} is not a directive`,
      at,
      label: 'unknown',
      why: '`$patch` takes `delete` or `replace`. Without it, maps and keyed lists are merged, and new items are added.',
      candidates: () => (directive ? respelt(directive) : []),
    },
  ];
}

export const MERGE_FAILURES: FailureRules<MergeFailure> = {
  'merge-shape-mismatch'({ resource, path, value, patch }) {
    const field = schemaAt(builtinKind(resource), path);
    const resourceIsWrong = field && kindOfField(field) === patch.kind;
    const [wrong, right] = resourceIsWrong ? [value, patch] : [patch, value];
    const [place, name] = [placeText(path), nameOf(resource)];
    return [
      {
        code: 'node-type-mismatch',
        severity: 'error',
        message: `${place} is ${typeText(value)} in ${name}, and ${typeText(patch)} in the patch`,
        at: wrong.kind === 'scalar' || typeof path.at(-1) === 'number' ? wrong : keyAbove(wrong),
        label: `should be ${typeText(right)}`,
        why: `A merge goes through the patch and the resource side by side, so each value must have the same shape in both.${
          right.kind === 'list' ? ' Each item of a list starts with a dash.' : ''
        }`,
        related: [{ at: keyAbove(right), label: typeText(right) }],
        candidates: () => reshaped(wrong, right.kind, field, resourceIsWrong ? undefined : right),
      },
    ];
  },

  'merge-item-mismatch'({ at, resource, path, item, keys: [key] }, trace) {
    const list = placeText(path);
    const base = { code: 'node-type-mismatch', severity: 'error' } as const;
    const [file] = schemaFilesOf(trace);
    const definition = file && definitionFor(file, idOf(resource));
    if (key || !definition?.isTied) {
      return [
        {
          ...base,
          message: `This item of ${list} is ${typeText(item)}, where ${key ? 'a map' : 'a plain value'} belongs`,
          at,
          label: key ? `needs ${code(key)}` : 'not a plain value',
          why: key
            ? `The items of ${list} are maps, merged by ${code(key)}.`
            : `${list} is merged as a set of plain values.`,
          candidates: () => asItem(item, key),
        },
      ];
    }
    const documents = failedStep(trace)?.step.patch?.documents ?? [];
    const inPatch = path.map((step) => (typeof step === 'number' ? 0 : step));
    const document = documents.find((candidate) => getIn(candidate, inPatch));
    return [
      {
        ...base,
        message: `The schema says to merge ${list} of ${nameOf(resource)}, but not by what key`,
        at: keyAbove(getIn(document, inPatch) ?? item),
        label: 'its items are maps',
        why: 'With `x-kubernetes-patch-strategy: merge` and no `x-kubernetes-patch-merge-key`, kustomize expects a list of plain values.',
        related: [{ at: keyAbove(describedAt(file?.root, definition.node, path).node), label: 'has no merge key' }],
        candidates: () => (document ? schemaToMerge(trace, resource, document, String(path.at(-1))) : []),
      },
    ];
  },

  'merge-empty-key': ({ at, resource, path }) => [
    {
      code: 'merge-empty-key',
      severity: 'error',
      message: `${nameOf(resource)} cannot be patched while ${placeText(path)} has an empty key`,
      at,
      label: 'an empty key',
      why: "kustomize's merge cannot set a key that is the empty string, in the patch or anywhere in the resource. A template such as `{{ .Values.name }}` reads as one too, unless it is quoted.",
    },
  ],

  'merge-unknown-directive': ({ at, directive }) => unknownDirective(at, siteOf(at)?.node, directive),
};
