// YAML that parses, but holds a key or a value that a resource cannot.

import type { FailureOf } from '../../../failure.ts';
import { stepsOf } from '../../../trace/steps.ts';
import type { Trace } from '../../../trace/trace.ts';
import { code, typeText } from '../../../words.ts';
import { remove, replaceSpan, replaceValue } from '../../../yaml/edit/index.ts';
import { siteOf } from '../../../yaml/edit/written.ts';
import { childrenOf, entriesOf, get, isNull, itemsOf, type Node, type Scalar, textOf } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import type { Entry } from '../../entry.ts';
import { building, configMap } from '../../examples.ts';
import { error, type FailureRules } from '../../finding.ts';
import { quoting } from '../../shared/edits.ts';
import { contains, writtenText } from '../../shared/spans.ts';

export const YAML_VALUE_INVALID: readonly Entry[] = [
  {
    code: 'yaml-value-invalid',
    title: 'A key is not a string',
    explanation:
      'Resources pass through JSON, whose keys are strings. Quote a key such as `8080`. An unquoted `{{ template }}` is read as a map whose key is a map: quote it, or render it first.',
    messages: {
      kustomize: [
        'json: unsupported type: map[interface {}]interface {}',
        'yaml: invalid map key',
        'unsupported map key of type',
      ],
    },
    example: () => building('', { 'app.yaml': configMap('ports', '  8080: shop/api\n') }),
  },
  {
    code: 'yaml-value-invalid',
    title: 'A value cannot be read as the type that it needs',
    explanation:
      'JSON has no infinity, a tag such as `!!int` must suit its value, and kubectl wants names, labels and annotations to be strings. Quotes usually mend it.',
    messages: {
      kustomize: ['json: unsupported value', 'yaml: cannot decode !!', 'map[string]interface {}{…}: yaml:'],
      kubectl: ['into Go struct field ObjectMeta.', 'parsing time', 'into Go struct field metadataOnlyObject'],
    },
    example: () => building('', { 'app.yaml': configMap('settings', '  limit: .inf\n') }),
  },
];

export const VALUE_FAILURES: FailureRules<
  FailureOf<
    'non-string-key' | 'null-key' | 'invalid-merge-key' | 'tag-mismatch' | 'non-finite-number' | 'unprintable-string'
  >
> = {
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
