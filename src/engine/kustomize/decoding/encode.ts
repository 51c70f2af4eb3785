import { isEmpty } from '../../resource/read.ts';
import { listNode, mapNode, NOWHERE, type Node, type Scalar, scalar, stringNode } from '../../yaml/node.ts';
import type { Pairs, Shape } from './shape.ts';

/** Converts a decoded value back to JSON form, as Go marshals it. Empty fields are omitted. */
export function encode(shape: Shape<unknown>, value: unknown): Node {
  if (value === undefined) return scalar('null', 'null', 'plain', NOWHERE);
  switch (shape.form) {
    case 'string':
      return stringNode(value as string, NOWHERE);
    case 'bool':
    case 'int':
      return scalar(String(value), shape.form, 'plain', NOWHERE);
    case 'scalar':
    case 'anyMap':
      return value as Node;
    case 'optional':
      return encode(shape.of, value);
    case 'list':
      return listNode(
        (value as unknown[]).map((item) => encode(shape.of, item)),
        NOWHERE,
      );
    case 'stringMap':
      return mapOf(value as Pairs);
    case 'struct': {
      const entries = Object.entries(shape.fields).flatMap(([name, field]) => {
        const inner = (value as Record<string, unknown>)[name];
        return isZero(field, inner) && !field.alwaysWritten
          ? []
          : [[stringNode(name, NOWHERE), encode(field, inner)] as const];
      });
      return mapOf(entries);
    }
  }
}

function isZero({ form }: Shape<unknown>, value: unknown): boolean {
  if (form === 'optional') return value === undefined;
  if (form === 'scalar') return (value as Scalar).text === '';
  if (form === 'anyMap') return isEmpty(value as Node | undefined);
  return Array.isArray(value) ? value.length === 0 : !value;
}

function mapOf(entries: readonly (readonly [Scalar, Node])[]): Node {
  return mapNode(
    entries.map(([key]) => key),
    entries.map(([, value]) => value),
    NOWHERE,
  );
}
