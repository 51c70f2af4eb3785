// Where a field belongs, when the map that it stands in has no such field.

import { builtinKind, kindOfField } from '../../../resource/kind-schema.ts';
import { type FieldSchema, schemaAt } from '../../../schema/schema.ts';
import { childrenOf, entriesOf, getIn, type MapNode, type Node, type Path } from '../../../yaml/node.ts';
import { nearMatches } from '../../shared/near.ts';
import type { Printed } from './misfit.ts';

const DEEPEST = 6;
const MOST_OFFERED = 3;

/** A field is taken to belong in these only if the resource has them. */
const RARE =
  /^(?:status|initContainers|ephemeralContainers|volumeClaimTemplates|volumes|env|affinity|lifecycle|managedFields|ownerReferences)$/;

/** Climb `up` steps of the path, then follow `down`, which ends with the field. */
export interface Home {
  readonly up: number;
  readonly down: Path;
}

function suits(value: Node, field: FieldSchema | undefined): boolean {
  if (!field || kindOfField(field) !== value.kind) return false;
  if (value.kind === 'list') return childrenOf(value).every((item) => suits(item, field.items()));
  return entriesOf(value).every(([{ text }]) => text.startsWith('$') || field.field(text));
}

/** The fields of the same map that `name` may be a slip for, or another tool's word for. */
export function namesFor(name: string, value: Node, owner: FieldSchema): string[] {
  const loose = name.toLowerCase().replace(/[-_]/g, '');
  const isKin = (other: string): boolean =>
    Math.min(other.length, loose.length) > 2 &&
    (loose.startsWith(other.toLowerCase()) ||
      other.toLowerCase().includes(loose) ||
      loose.endsWith(other.toLowerCase()));
  const kin = owner.fieldNames.filter((other) => isKin(other) && suits(value, owner.field(other)));
  return [...new Set([...nearMatches(name, owner.fieldNames), ...kin])].slice(0, MOST_OFFERED);
}

/** Nearest first, and before those the places that the resource already has. */
export function homesFor(name: string, value: Node, { resource, path }: Printed<MapNode>): Home[] {
  const owner = schemaAt(builtinKind(resource), path);
  if (name.includes('.') && suits(value, schemaAt(owner, name.split('.')))) return [{ up: 0, down: name.split('.') }];
  if (path.at(-1) === 'metadata' && value.kind === 'scalar' && /[./]/.test(name)) {
    return ['labels', 'annotations'].map((map) => ({ up: 0, down: [map, name] }));
  }
  const homes: (Home & { cost: number })[] = [];
  for (let up = 0; up <= path.length; up++) {
    const above = path.slice(0, path.length - up);
    const search = (field: FieldSchema | undefined, node: Node | undefined, down: Path, cost: number): void => {
      if (!field || down.length > DEEPEST || (down.length === 1 && down[0] === path[above.length])) return;
      if (field.type === 'list') search(field.items(), getIn(node, [0]), [...down, 0], cost);
      if (field.type !== 'object') return;
      if (suits(value, field.field(name))) homes.push({ up, down: [...down, name], cost });
      for (const inner of field.fieldNames) {
        const child = getIn(node, [inner]);
        if (child || (node && !RARE.test(inner)))
          search(field.field(inner), child, [...down, inner], cost + (child ? 1 : 4));
      }
    };
    const start = schemaAt(builtinKind(resource), above);
    if (start?.type === 'object') search(start, getIn(resource, above), [], up);
  }
  return homes.sort((a, b) => a.cost - b.cost).slice(0, MOST_OFFERED);
}
