// YAML that parses, but holds a key or a value that a resource cannot.

import type { FailureOf } from '../../../failure.ts';
import { nameOf } from '../../../resource/identity.ts';
import { stepsOf } from '../../../trace/steps.ts';
import type { Trace } from '../../../trace/trace.ts';
import { code, typeText } from '../../../words.ts';
import { remove, replaceSpan, replaceValue, wrapInList } from '../../../yaml/edit/index.ts';
import { siteOf } from '../../../yaml/edit/written.ts';
import { childrenOf, entriesOf, get, isNull, itemsOf, type Node, type Scalar, textOf } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import { type Candidate, error, type FailureRules, type Finding } from '../../finding.ts';
import { quoting } from '../../shared/edits.ts';
import { contains, headOf, writtenText } from '../../shared/spans.ts';
import { toMap } from '../kustomization/wrong-type.ts';

type ValueFailure = FailureOf<
  | 'non-string-key'
  | 'null-key'
  | 'invalid-merge-key'
  | 'tag-mismatch'
  | 'non-finite-number'
  | 'unprintable-string'
  | 'metadata-is-list'
  | 'list-items-not-a-list'
  | 'comma-in-name'
>;

export const VALUE_FAILURES: FailureRules<ValueFailure> = {
  'non-string-key'({ at, key }) {
    const siblings = siteOf(key);
    const map = siblings?.isKey && !/^["']/.test(writtenText(key)) ? siblings.parent?.node : undefined;
    const keys = map?.kind === 'map' ? map.keys.filter(({ tag }) => tag !== 'str' && tag !== 'merge') : [];
    return error('yaml-value-invalid', {
      message: `The key ${code(key.text)} is not read as a string`,
      at,
      label: map ? 'needs quotes' : 'makes a key that is not a string',
      why: map
        ? 'Resources become JSON, whose keys are strings. With no quotes, YAML reads this one as a number, a boolean, a date or null.'
        : 'kustomize writes the keys that it makes with no quotes, and then reads this one back as a number, a boolean or a date. Put such a key in a resource file, in quotes.',
      candidates: () =>
        keys.length > 0
          ? [
              candidate(
                keys.length > 1 ? `Put the ${keys.length} keys in quotes` : 'Put the key in quotes',
                keys.map(quoting),
              ),
            ]
          : [],
    });
  },

  'null-key': ({ at }) =>
    error('yaml-value-invalid', {
      message: 'This key is read as null',
      at,
      label: 'null',
      why: 'With no quotes, `null`, `~` and nothing at all are null, and a key must be a string.',
      candidates: () => (at.end > at.start ? [candidate('Put the key in quotes', quoting(at))] : []),
    }),

  'invalid-merge-key'({ at }) {
    const site = siteOf(at);
    const merges = entriesOf(site?.parent?.node).filter(([key]) => key.text === '<<');
    const [first, ...others] = merges;
    return error('yaml-syntax', {
      message: others.length > 0 ? '`<<` stands twice in this map' : 'This `<<` does not merge a map',
      at,
      label: 'cannot be merged',
      why: '`<<` copies the keys of another map. It may stand once in a map, and takes an alias of a map, such as `*defaults`, or a list of such aliases.',
      candidates() {
        if (!first || others.length === 0) return [];
        const aliases = `[${merges.map(([, value]) => writtenText(value)).join(', ')}]`;
        return [
          candidate(
            `Write ${code(`<<: ${aliases}`)}`,
            replaceSpan(first[1], aliases),
            others.map(([key]) => remove(key)),
          ),
        ];
      },
    });
  },

  'tag-mismatch'({ at, value }, trace) {
    const old = overwrittenBy(value, trace);
    const type = value.tag === 'timestamp' ? 'a date' : typeText(value);
    return error('yaml-value-invalid', {
      message: old
        ? `This text is copied into a field that holds ${type}`
        : `This value is tagged as ${type}, and is not one`,
      at,
      label: `not ${type}`,
      why: old
        ? 'A replacement sets the text of a field, which keeps its type. To take any text, the field must start out as a string.'
        : 'A tag such as `!!int` fixes the type of the value after it.',
      related: old ? [{ at: old, label: `the field starts out as ${type}` }] : [],
      candidates: () =>
        old ? [candidate('Start the field out as a string', replaceValue(old, isNull(old) ? '' : textOf(old)))] : [],
    });
  },

  'non-finite-number': ({ at }) =>
    error('yaml-value-invalid', {
      message: 'This value is read as infinity, or as "not a number"',
      at,
      label: 'JSON has no such number',
      why: 'Resources become JSON, which has only finite numbers.',
      candidates: () => [candidate('Put it in quotes', quoting(at))],
    }),

  'unprintable-string'({ at, value }) {
    if (value.tag === 'binary') {
      const why = 'The tag `!!binary` promises base64, padded with `=` to a multiple of four characters.';
      return error('yaml-value-invalid', {
        message: 'This `!!binary` value is not base64',
        at,
        label: 'not base64',
        why,
      });
    }
    const hasTab = value.text.startsWith('\t');
    return error('yaml-value-invalid', {
      message: hasTab ? 'This text starts with a tab' : 'This text holds a control character',
      at,
      label: 'cannot be printed',
      why: `The tools write a resource out and read it back, and that fails on ${hasTab ? 'a block of text that starts with a tab' : 'a few characters, such as U+007F, even where they were escaped'}.`,
      candidates: () => [
        hasTab
          ? candidate('Write it in double quotes', replaceSpan(value, JSON.stringify(value.text)))
          : candidate('Remove the character', replaceValue(value, value.text.replace(/[\x7f-\x9f\ufffe\uffff]/g, ''))),
      ],
    });
  },

  'metadata-is-list': ({ at, field, resource }) =>
    error('resource-invalid', {
      message: `The ${code(field)} of ${nameOf(resource)} are a list`,
      at,
      label: 'must be a map',
      why: `${code(field)} takes \`key: value\` lines, with no dash before them.`,
      candidates: () => asMap(siteOf(at)?.node),
    }),

  'list-items-not-a-list': ({ items }) => itemsNotAList(items),

  'comma-in-name': ({ at, resource }) =>
    error('resource-invalid', {
      message: `The name of ${nameOf(resource)} holds a comma`,
      at,
      label: 'has a comma',
      why: "kustomize keeps a resource's earlier names with commas between them, and crashes on this one.",
    }),
};

/** The value whose place this one took. */
function overwrittenBy(value: Scalar, trace: Trace): Node | undefined {
  const oldIn = (before: Node | undefined, after: Node | undefined): Node | undefined => {
    if (!before || !after || before === after) return undefined;
    if (after.kind === 'scalar') return after.tag === value.tag && contains(value, after) ? before : undefined;
    const olds = after.kind === 'map' ? after.keys.map(({ text }) => get(before, text)) : itemsOf(before);
    return childrenOf(after)
      .map((child, index) => oldIn(olds[index], child))
      .find(Boolean);
  };
  const changes = stepsOf(trace).flatMap(({ step }) => (step.action === 'replacements' ? step.changes : []));
  return changes.map(({ before, after }) => oldIn(before?.node, after?.node)).find(Boolean);
}

export function asMap(list: Node | undefined): Candidate[] {
  return list?.kind === 'list' ? toMap(list, '').map(({ title, edits }) => candidate(title, edits)) : [];
}

export function itemsNotAList(items: Node): Finding[] {
  return error('resource-invalid', {
    message: `The \`items\` of this list are ${typeText(items)}`,
    at: headOf(items),
    label: 'must be a list',
    why: '`items` holds the resources of a List, each starting with a dash.',
    candidates: () => (items.kind === 'map' ? [candidate('Make it a list with this one item', wrapInList(items))] : []),
  });
}
