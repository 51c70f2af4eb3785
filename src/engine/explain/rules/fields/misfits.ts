// Checks the printed resources against the schema of Kubernetes, which neither kustomize nor a local kubectl does.
import { attempt, Stop } from '../../../failure.ts';
import { memoize } from '../../../memoize.ts';
import { builtinKind } from '../../../resource/kind-schema.ts';
import { KUBECTL_SCHEMA } from '../../../schema/builtin.ts';
import type { FieldSchema } from '../../../schema/schema.ts';
import type { Trace } from '../../../trace/trace.ts';
import { toJsonForm } from '../../../yaml/json-form.ts';
import { get, isNull, type MapNode, type Node, type Span } from '../../../yaml/node.ts';
import type { Finding } from '../../finding.ts';
import { isOperation } from '../merge/patch-type.ts';
import { exclusiveFields, hasExclusiveFields } from './exclusive.ts';
import { type Misfit, type Printed, textKey } from './misfit.ts';
import { unknownField } from './unknown-field.ts';
import { fits, wrongType } from './wrong-type.ts';

/** Nobody writes the first by hand, and the second is most of a CRD. */
const SKIPPED = new Set(['status', 'openAPIV3Schema']);

const misfitsIn = memoize((printed: MapNode): readonly Misfit[] => {
  const root = builtinKind(printed);
  const json = attempt(() => toJsonForm(printed));
  if (json instanceof Stop || isOperation(json)) return [];
  const found: Misfit[] = [];
  const path: (string | number)[] = [];
  const here = <Value extends Node>(node: Value, field: FieldSchema): Printed<Value> => ({
    resource: json as MapNode,
    path: [...path],
    node,
    field,
  });

  function visit(step: string | number, node: Node | undefined, field: FieldSchema | undefined): void {
    if (!node || !field || field.type === 'any' || isNull(node)) return;
    path.push(step);
    if (!fits(node, field)) found.push(wrongType(here(node, field)));
    else if (node.kind === 'map') visitFields(node, field);
    else if (node.kind === 'list') for (const [index, item] of node.items.entries()) visit(index, item, field.items());
    path.pop();
  }

  function visitFields(map: MapNode, field: FieldSchema): void {
    map.keys.forEach((key, index) => {
      const [value, inner] = [map.values[index], field.field(key.text)];
      if (field.type === 'object' && SKIPPED.has(key.text)) return;
      if (inner) visit(key.text, value, inner);
      else if (field.fieldNames.length > 0 && !isNull(value)) found.push(unknownField(here(map, field), key));
    });
    if (hasExclusiveFields(field)) found.push(...exclusiveFields(here(map, field)));
  }

  if (root) visitFields(json as MapNode, root);
  // Of a custom resource, only the metadata is known.
  else visit('metadata', get(json, 'metadata'), KUBECTL_SCHEMA.resource('v1', 'ConfigMap')?.field('metadata'));
  return found;
});

export function misfits(trace: Trace): Finding[] {
  const groups = new Map<string, { misfit: Misfit; places: Map<number, Span> }>();
  for (const { node } of trace.output) {
    for (const misfit of misfitsIn(node)) {
      const { at, slip } = misfit;
      if (!at.source) continue;
      const key = `${textKey(at)} ${slip ?? at.start}`;
      const group = groups.get(key) ?? { misfit, places: new Map() };
      groups.set(key, group);
      group.places.set(at.start, at);
    }
  }
  return [...groups.values()].flatMap(({ misfit, places }) => misfit.explain(trace, [...places.values()]) ?? []);
}
