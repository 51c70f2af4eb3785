import { within } from '../../failure.ts';
import type { Node, Source } from '../../yaml/node.ts';
import { readYamlAsJson, refuseRepeatedKeys } from '../../yaml/read-json.ts';
import { type Dialect, decode } from './decode.ts';
import type { Shape } from './shape.ts';

const CONVERTING = 'error converting YAML to JSON';

export function readConfigDocument(source: Source): Node {
  return within(CONVERTING, () => readYamlAsJson(source));
}

export function readConfigFile<T>(shape: Shape<T>, source: Source, dialect: Dialect = 'lenient'): T {
  const document = readConfigDocument(source);
  if (dialect === 'lenient-known') within(CONVERTING, () => refuseRepeatedKeys(source));
  return decode(shape, document, dialect);
}
