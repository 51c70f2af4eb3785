// The error texts of Go's decoders.
import type { FailureOf } from '../../failure.ts';
import { goJsonType, goQuote } from '../../go-format.ts';
import type { Node } from '../../yaml/node.ts';
import { linesOf } from '../../yaml/write.ts';
import type { DecodeError } from './decode.ts';

export function shapeMessage({ errors, dialect, document }: FailureOf<'shape-mismatch'>): string {
  if (dialect === 'yaml')
    return ['yaml: unmarshal errors:', ...errors.map((error) => yamlMessage(error, document))].join('\n  ');
  const message = `json: ${jsonMessage(errors[0] as DecodeError)}`;
  return dialect === 'strict' ? message : `error unmarshaling JSON: while decoding JSON: ${message}`;
}

function jsonMessage(error: DecodeError): string {
  if (error.problem === 'unknown-field') return `unknown field ${goQuote(error.at.text)}`;
  const { at, expected, goField } = error;
  const type = goJsonType(at);
  const found = type === 'number' && expected.form === 'int' && at.kind === 'scalar' ? `number ${at.text}` : type;
  return `cannot unmarshal ${found} into Go ${goField ? `struct field ${goField}` : 'value'} of type ${expected.goType}`;
}

/** The line number refers to the config as kustomize prints it for the plugin, not to the user's file. */
function yamlMessage(error: DecodeError, document: Node): string {
  const { at, path } = error;
  const filled = at.kind === 'map' ? at.keys.length > 0 : at.kind === 'list' && at.items.length > 0;
  const line = linesOf(document).findIndex(
    (printed) =>
      printed.path.length >= path.length + Number(filled) && path.every((step, index) => step === printed.path[index]),
  );
  const found =
    at.kind === 'scalar'
      ? `!!${at.tag} \`${at.text.length > 10 ? `${at.text.slice(0, 7)}...` : at.text}\``
      : `!!${at.kind === 'map' ? 'map' : 'seq'}`;
  return `line ${line + 1}: cannot unmarshal ${found} into ${error.problem === 'wrong-type' ? error.expected.goType : ''}`;
}
