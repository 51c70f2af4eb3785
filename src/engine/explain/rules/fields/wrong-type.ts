import { idOf, nameOf } from '../../../resource/identity.ts';
import { kindOfField } from '../../../resource/kind-schema.ts';
import type { FieldSchema, FieldType } from '../../../schema/schema.ts';
import type { Step, Trace } from '../../../trace/trace.ts';
import { code, listed, typeText, valueText } from '../../../words.ts';
import { replaceSpan, replaceValue } from '../../../yaml/edit/index.ts';
import { siteOf } from '../../../yaml/edit/written.ts';
import { get, getIn, type Node, type Scalar, type Span, type Tag } from '../../../yaml/node.ts';
import { isTrue, resolveTag } from '../../../yaml/resolve.ts';
import { candidate } from '../../candidate.ts';
import type { Finding } from '../../finding.ts';
import { nearMatches } from '../../shared/near.ts';
import { replacementAt } from '../../shared/replacement-steps.ts';
import { keyAbove, writtenText } from '../../shared/spans.ts';
import { finishedSteps } from '../../shared/steps.ts';
import { placeText } from '../../shared/wording.ts';
import { asItem, reshaped } from '../merge/reshape.ts';
import { type Misfit, operationWith, type Printed, patchWith } from './misfit.ts';

const SCALARS: Partial<Record<FieldType, { tags: readonly Tag[]; text: string }>> = {
  string: { tags: ['str'], text: 'a string' },
  integer: { tags: ['int'], text: 'a whole number' },
  number: { tags: ['int', 'float'], text: 'a number' },
  boolean: { tags: ['bool'], text: '`true` or `false`' },
  'int-or-string': { tags: ['int', 'str'], text: 'a whole number or a name' },
  quantity: { tags: ['int', 'float', 'str'], text: 'a quantity' },
};

/** Left for a later tool to fill in, such as envsubst or Flux. */
export const PLACEHOLDER = /\$[({\w]|\{\{|^<.*>$|^[A-Z][A-Z\d]*_[A-Z\d_]+$|^(?:__|%|@|ENC\[)/;
const NUMBER_OR_BOOLEAN = /^(?:true|false|-?\d+(?:\.\d+)?)$/;

/** A JSON patch reads `1.10` as a number, and an annotation then makes `"1.1"` of that. */
function wasRespelt(node: Scalar): boolean {
  if (node.text.length > 20 || !NUMBER_OR_BOOLEAN.test(node.text)) return false;
  const written = writtenText(node);
  return written !== node.text && ['bool', 'int', 'float'].includes(resolveTag(written, '1.1'));
}

function meantChoices({ text }: Scalar, { choices }: FieldSchema): string[] {
  return choices.length === 0 || choices.includes(text) ? [] : nearMatches(text, choices);
}

export function fits(node: Node, field: FieldSchema): boolean {
  if (node.kind !== 'scalar') return node.kind === kindOfField(field);
  if (!SCALARS[field.type]?.tags.includes(node.tag)) return node.tag === 'str' && PLACEHOLDER.test(node.text);
  if (field.type === 'int-or-string') return node.tag !== 'str' || !/^\d+$/.test(node.text);
  return field.type !== 'string' || (!wasRespelt(node) && meantChoices(node, field).length === 0);
}

export function wrongType(value: Printed): Misfit {
  const { node, field } = value;
  const isScalar = node.kind === 'scalar' && kindOfField(field) === 'scalar';
  return {
    at: node,
    explain: (trace) => (isScalar ? wrongScalar({ ...value, node }, trace) : wrongShape(value, trace)),
  };
}

function subjectOf({ resource, path }: Printed): string {
  const name = path.at(-1) === 'value' ? getIn(resource, [...path.slice(0, -1), 'name']) : undefined;
  return `${placeText(path)} of ${name ? `${valueText(name)} in ` : ''}${nameOf(resource)}`;
}

/** As when a replacement copies a port number. Quotes at its source would break that. */
function isWrittenForAnotherField({ node, path }: Printed, trace: Trace): boolean {
  const key = writtenText(keyAbove(node)).replace(/^["']|["']$/g, '');
  return !patchWith(trace, node) && key !== path.findLast((step) => typeof step === 'string');
}

/** Where a var or a replacement put the value in: the text that it took the place of, or else the entry that made it. */
function destinationOf({ node, path }: Printed, trace: Trace): Span | undefined {
  for (const { step } of finishedSteps(trace, 'vars', 'replacements')) {
    for (const { before, after } of step.changes) {
      const [old, copy] = [getIn(before?.node, path), getIn(after?.node, path)];
      if (copy !== old && copy?.source === node.source && copy.start === node.start)
        return old ?? creatingPath(step) ?? step.at;
    }
  }
  return undefined;
}

function creatingPath(step: Step): Span | undefined {
  const paths = replacementAt(step)?.targets.flatMap((target) => (target?.options?.create ? target.fieldPaths : []));
  return paths?.length === 1 ? paths[0] : undefined;
}

function wrongScalar(value: Printed<Scalar>, trace: Trace): Finding {
  const { resource, node, field } = value;
  const subject = subjectOf(value);
  const shown = idOf(resource).kind === 'Secret' ? '' : ` (${valueText(node)})`;
  const base = { severity: 'warning', at: node } as const;
  const choices = meantChoices(node, field);
  if (choices.length > 0) {
    return {
      ...base,
      code: 'field-wrong-type',
      message: `${subject} cannot be ${code(node.text)}`,
      label: `did you mean ${code(choices[0] as string)}?`,
      why: `The values that Kubernetes takes here are ${listed(field.choices.map(code))}, spelt exactly so.`,
      candidates: () => choices.map((choice) => candidate(`Write ${code(choice)}`, replaceValue(node, choice))),
    };
  }
  if (field.type === 'string') {
    const isRespelt = node.tag === 'str';
    const isCopy = isWrittenForAnotherField(value, trace);
    const destination = isCopy && destinationOf(value, trace);
    return {
      ...base,
      code: 'scalar-not-string',
      message: isRespelt
        ? `${subject} does not come out as it is written${shown}`
        : `${subject} comes out as ${typeText(node)}${shown}, not a string`,
      label: isCopy ? 'copied from here' : 'needs quotes',
      why: `Without quotes, YAML reads this as a number or a boolean. ${
        isRespelt
          ? 'It is made a string again, but its spelling is lost.'
          : 'Kubernetes needs a string here, and refuses the resource.'
      }`,
      ...(destination && {
        at: destination,
        label: `gets ${typeText(node)}`,
        why: 'A var that is a whole value keeps the type of its source, quotes or not, and so does a field that a replacement creates. Kubernetes needs a string here, and refuses the resource.',
        related: [{ at: node, label: 'copied from here' }],
      }),
      candidates() {
        const written = siteOf(node)?.node;
        return written?.kind === 'scalar' && !isCopy
          ? [candidate('Quote it', replaceValue(written, written.text))]
          : [];
      },
    };
  }
  const tag = resolveTag(node.text, '1.1');
  const isQuotedByMistake = node.tag === 'str' && tag !== 'str' && SCALARS[field.type]?.tags.includes(tag);
  const unquoted = tag === 'bool' ? String(isTrue(node.text)) : node.text;
  return {
    ...base,
    code: 'field-wrong-type',
    message: `${subject} is ${typeText(node)}${shown}, where ${field.type === 'int-or-string' ? 'a number' : SCALARS[field.type]?.text} belongs`,
    label: isQuotedByMistake ? 'read as a string' : 'of the wrong type',
    why: `Kubernetes takes ${SCALARS[field.type]?.text} here, and refuses the resource otherwise. Nothing checks that before it reaches a server.`,
    candidates: () =>
      isQuotedByMistake && siteOf(node)
        ? [candidate(`Write ${code(unquoted)}, without quotes`, replaceSpan(node, unquoted))]
        : [],
  };
}

function wrongShape(value: Printed, trace: Trace): Finding | undefined {
  const { node, field, path } = value;
  const wanted = kindOfField(field) as Node['kind'];
  const isItem = typeof path.at(-1) === 'number';
  const operation = operationWith(trace, node)?.operation;
  // A JSON patch that appends a list is told as such.
  if (operation?.value?.start === node.start && isItem && node.kind === 'list') return undefined;
  // So are an append to a map, and a directive that was copied.
  if ((operation && path.at(-1) === '-') || get(node, '$patch')) return undefined;
  const text = SCALARS[field.type]?.text ?? `a ${wanted}`;
  return {
    code: 'field-wrong-type',
    severity: 'warning',
    message: `${subjectOf(value)} is ${typeText(node)}, where ${text} belongs`,
    at: node.kind === 'scalar' || isItem ? node : keyAbove(node),
    label: `should be ${text}`,
    why: `Kubernetes takes ${text} here, and refuses the resource otherwise. Nothing checks that before it reaches a server.`,
    candidates() {
      const written = siteOf(node)?.node;
      if (!written) return [];
      // `- --flag: x` is a map, though it was meant as one argument.
      const isText =
        field.type === 'string' && written.kind !== 'scalar' && !writtenText(written).trim().includes('\n');
      const quoted = isText
        ? [candidate('Quote it, as one string', replaceValue(written, writtenText(written).trim()))]
        : [];
      const asNamed = isItem && field.field('name') ? asItem(written, 'name') : [];
      return [...asNamed, ...reshaped(written, wanted, field), ...quoted];
    },
  };
}
