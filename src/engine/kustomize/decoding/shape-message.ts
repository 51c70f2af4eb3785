// How Go's decoders word a shape mistake.
import type { FailureOf } from '../../failure.ts';
import { goJsonType, goQuote } from '../../go-format.ts';
import type { Node } from '../../yaml/node.ts';
import { linesOf } from '../../yaml/write.ts';
import type { ShapeMistake } from './decode.ts';

export function shapeMessage({ mistakes, dialect, document }: FailureOf<'shape-mismatch'>): string {
  if (dialect === 'yaml')
    return ['yaml: unmarshal errors:', ...mistakes.map((mistake) => yamlMessage(mistake, document))].join('\n  ');
  const message = `json: ${jsonMessage(mistakes[0] as ShapeMistake)}`;
  return dialect === 'strict' ? message : `error unmarshaling JSON: while decoding JSON: ${message}`;
}

function jsonMessage(mistake: ShapeMistake): string {
  if (mistake.problem === 'unknown-field') return `unknown field ${goQuote(mistake.at.text)}`;
  const { at, expected, goField } = mistake;
  const type = goJsonType(at);
  const found = type === 'number' && expected.form === 'int' && at.kind === 'scalar' ? `number ${at.text}` : type;
  return `cannot unmarshal ${found} into Go ${goField ? `struct field ${goField}` : 'value'} of type ${expected.goType}`;
}

/** The line is counted in the config as kustomize prints it for the plugin. */
function yamlMessage(mistake: ShapeMistake, document: Node): string {
  const { at, path } = mistake;
  const filled = at.kind === 'map' ? at.keys.length > 0 : at.kind === 'list' && at.items.length > 0;
  const line = linesOf(document).findIndex(
    (printed) =>
      printed.path.length >= path.length + Number(filled) && path.every((step, index) => step === printed.path[index]),
  );
  const found =
    at.kind === 'scalar'
      ? `!!${at.tag} \`${at.text.length > 10 ? `${at.text.slice(0, 7)}...` : at.text}\``
      : `!!${at.kind === 'map' ? 'map' : 'seq'}`;
  return `line ${line + 1}: cannot unmarshal ${found} into ${mistake.problem === 'wrong-type' ? mistake.expected.goType : ''}`;
}
