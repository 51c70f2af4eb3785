// A value that its field cannot hold.

import { type FieldSchema, nodeKindOf } from '../../../schema-view/view.ts';
import { entriesOf, get, type Node, textOf } from '../../../yaml/node.ts';
import { resolveTag } from '../../../yaml/resolve.ts';
import { type Entry, kubectl } from '../../entry.ts';
import { candidate, type Finding, warning } from '../../finding.ts';
import { hasType, PLACEHOLDER, takesTag } from '../../repair/mismatches.ts';
import { retype } from '../../repair/retype.ts';
import { replaceValue } from '../../shared/edits.ts';
import { nearMatches } from '../../shared/near.ts';
import { operationWith, patchWith } from '../../shared/patch-text.ts';
import { keyAbove } from '../../shared/spans.ts';
import type { Trace } from '../../shared/steps.ts';
import { code, fieldTypeText, listed, nameOf, typeText } from '../../shared/wording.ts';
import { type FieldCheck, onceEach, type Printed, shownValue, subjectOf } from './printed.ts';

export const FIELD_WRONG_TYPE: Entry = {
  code: 'field-wrong-type',
  title: 'A field has a value of the wrong type',
  explanation:
    'Neither kustomize nor a local patch checks types. The cluster does: a quoted `"2"` is no number, and a map is no list.',
  messages: {
    flux: ['sops data: illegal base64 data'],
    server: [
      'cannot unmarshal string into Go struct field … of type int',
      'cannot unmarshal string into Go struct field … of type bool',
      'patch: Invalid value: …cannot unmarshal',
      'cannot be handled as a …cannot unmarshal',
    ],
  },
  example: () => kubectl('merge', 'spec:\n  replicas: "2"\n'),
};

export const wrongTypes: FieldCheck = {
  test(node, field) {
    if (node.kind !== 'scalar') return !hasType(node, field);
    if (field.type === 'string') return meantChoice(node, field) !== undefined;
    return !hasType(node, field) || (field.type === 'int-or-string' && node.tag === 'str' && /^\d+$/.test(node.text));
  },
  report: (values, trace) => onceEach(values, ({ node }) => node).flatMap((value) => wrongType(value, trace)),
};

function meantChoice(node: Node, { choices }: FieldSchema): string | undefined {
  return choices.length === 0 || choices.includes(textOf(node)) ? undefined : nearMatches(textOf(node), choices)[0];
}

function wrongType(value: Printed, trace: Trace): Finding[] {
  const { node, field, path } = value;
  const areScalars = node.kind === 'scalar' && nodeKindOf(field) === 'scalar';
  const wanted = fieldTypeText(field);
  const choice = meantChoice(node, field);
  const operation = operationWith(trace, node)?.operation;
  const name = path.findLast((step) => typeof step === 'string');
  const isQuotedByMistake = areScalars && node.tag === 'str' && takesTag(field, resolveTag(node.text, '1.1'));
  return warning('field-wrong-type', {
    message: `${subjectOf(value)} is ${typeText(node)}${areScalars ? shownValue(value) : ''}, where ${areScalars && field.type === 'int-or-string' ? 'a number' : wanted} belongs`,
    at: node.kind === 'scalar' || typeof path.at(-1) === 'number' ? node : keyAbove(node),
    cause: operation?.value?.start === node.start ? operation.node : node,
    label: !areScalars ? `should be ${wanted}` : isQuotedByMistake ? 'read as a string' : 'of the wrong type',
    why: `Kubernetes takes ${wanted} here, and refuses the resource otherwise. Nothing checks that before it reaches a server.`,
    ...(choice && {
      message: `${subjectOf(value)} cannot be ${code(textOf(node))}`,
      label: `did you mean ${code(choice)}?`,
      why: `The values that Kubernetes takes here are ${listed(field.choices.map(code))}, spelt exactly so.`,
    }),
    candidates: () => retype(node, { field, name }),
  });
}

function isPlainText(node: Node): boolean {
  if (node.kind !== 'scalar' || node.tag !== 'str' || PLACEHOLDER.test(node.text)) return false;
  const packed = node.text.replace(/[\r\n]/g, '');
  return !/^[A-Za-z\d+/]*={0,2}$/.test(packed) || packed.length % 4 !== 0;
}

function encoded(text: string): string {
  return btoa(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(''));
}

/** Only what a patch sets is checked: a base often holds a placeholder that an overlay replaces. */
export const unencodedSecrets: FieldCheck = {
  test: (node, { typeName }) =>
    typeName === 'Secret' && entriesOf(get(node, 'data')).some(([, one]) => isPlainText(one)),
  report: (secrets, trace) =>
    secrets.flatMap(({ node }) =>
      entriesOf(get(node, 'data'))
        .filter(([key, value]) => !key.text.startsWith('$') && isPlainText(value) && patchWith(trace, value))
        .flatMap(([key, value]): Finding[] =>
          warning('field-wrong-type', {
            message: `${code(key.text)} of ${nameOf(node)} is not base64`,
            at: keyAbove(value),
            label: 'plain text',
            why: 'The values in the `data` of a Secret are base64, and a server refuses any other. Plain text goes under `stringData`.',
            candidates: () => candidate('Encode it', replaceValue(value, encoded(textOf(value)))),
          }),
        ),
    ),
};
