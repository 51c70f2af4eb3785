// No server checks the fields of a list, so kubectl does, against the OpenAPI (kubectl: pkg/validation/validation.go).
import { fail } from '../../failure.ts';
import { goQuote } from '../../go-format.ts';
import { memoize } from '../../memoize.ts';
import { elementOf, fieldOf, type GoType, goTypeOf, structOf } from '../../schema/go-types.ts';
import { get, getIn, isNull, itemsOf, type MapNode, type Node, type Path, textOf } from '../../yaml/node.ts';
import { toPlain } from '../../yaml/plain.ts';
import type { Kind } from '../api/kind.ts';
import { decodeAs } from '../built-in/codec.ts';
import { BUILT_IN_KINDS } from '../built-in/kinds.ts';

/** An item of a list, with the fields that its kind lacks. */
export interface UnknownFields {
  readonly item: MapNode;
  readonly schema: Kind['schema'];
  readonly paths: readonly Path[];
}

/** Of kubectl's checks, this has only the one for unknown fields in built-in kinds. */
export function checkListFields(list: Node): void {
  const listKind = textOf(get(list, 'kind'));
  if (!listKind.endsWith('List')) return;
  const isTyped = listKind !== 'List';
  const found = itemsOf(get(list, 'items')).flatMap((item, index) => {
    const apiVersion = textOf(get(isTyped ? list : item, 'apiVersion'));
    const name = isTyped ? listKind.slice(0, -'List'.length) : textOf(get(item, 'kind'));
    const kind = BUILT_IN_KINDS.find((known) => known.apiVersion === apiVersion && known.kind === name);
    const type = goTypeOf(apiVersion, name);
    if (!kind || !type || item.kind !== 'map') return [];
    const paths = decodeAs(type, toPlain(item)).unknownFields.filter((path) => !isNull(getIn(item, path) as Node));
    const root = isTyped ? `${listKind}.items[${index}]` : name;
    const errors = paths.map((path) => {
      const parent = path.slice(0, -1);
      const place = parent.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join('');
      const model = modelName(parent.reduce(typeBelow, type), apiVersion);
      return `ValidationError(${root}${place}): unknown field ${goQuote(String(path.at(-1)))} in ${model}`;
    });
    return paths.length > 0 ? [{ item, schema: kind.schema, paths, errors }] : [];
  });
  if (found[0])
    fail({
      kind: 'list-fields-unknown',
      at: found[0].item,
      items: found,
      errors: found.flatMap(({ errors }) => errors),
    });
}

function typeBelow(type: GoType, step: Path[number]): GoType {
  return fieldOf(type, String(step))?.type ?? elementOf(type);
}

/** The structs that the core kinds among these hold, at any depth. */
const coreStructs = memoize((kinds: readonly Kind[]) => {
  const core = kinds.flatMap(({ apiVersion, kind }) => (apiVersion === 'v1' && goTypeOf(apiVersion, kind)) || []);
  const structs = new Set(core.map(structOf));
  for (const struct of structs)
    for (const field of struct?.fields ?? []) structs.add(structOf(elementOf(elementOf(field.type))));
  return structs;
});

const META = /^(?:ObjectMeta|OwnerReference|ManagedFieldsEntry|LabelSelector(?:Requirement)?|Condition)$/;

/** The name in the OpenAPI. The table of Go types has no packages, so what a core kind holds counts as core. */
function modelName(type: GoType, apiVersion: string): string {
  const struct = structOf(type);
  if (META.test(struct?.name ?? '')) return `io.k8s.apimachinery.pkg.apis.meta.v1.${struct?.name}`;
  const isCore = coreStructs(BUILT_IN_KINDS).has(struct);
  return `io.k8s.api.${isCore ? 'core.v1' : apiVersion.replace(/(?:\..*)?\//, '.')}.${struct?.name}`;
}
