// Follows a field spec through a resource, including every item of each list on the path
// (kustomize: api/filters/fieldspec/fieldspec.go).
import { fail, Stop, within } from '../../failure.ts';
import { memoize } from '../../memoize.ts';
import { idOf, idText } from '../../resource/identity.ts';
import { inStyleOf } from '../../resource/set-field.ts';
import { get, isNull, type MapNode, type Node, type Scalar, type Span, scalar, withField } from '../../yaml/node.ts';
import { withChildren } from '../../yaml/rewrite.ts';
import { checkLength, emptyNode, locate, requireKind, splitPath, type Walk } from './field-path.ts';
import { type FieldSpec, specsFor } from './field-spec.ts';

export interface FieldEdit {
  readonly at: Span;
  /**
   * The kind of value that a spec with `create` adds if the field is missing. If this is absent, nothing is created.
   */
  readonly creates?: 'map' | 'scalar';
  /** Returns the field's new value. */
  set(field: Node, walk: Walk): Node;
}

interface Step {
  readonly key: string;
  /** True for a step written `key[]`. A missing list is never created, but a null one becomes `[]`. */
  readonly list: boolean;
  /** Whether kyaml might read the key as something else, such as a list index. */
  readonly needsCheck: boolean;
}

const stepsOf = memoize(({ path }: FieldSpec): Step[] =>
  splitPath(path, '/').map((step) => ({
    key: step.replace(/\[\]$/, ''),
    list: step.endsWith('[]'),
    needsCheck: !/^[A-Za-z]/.test(step),
  })),
);

/** Applies the specs that match the resource's kind. */
export function editFields(resource: MapNode, specs: readonly FieldSpec[], edit: FieldEdit): MapNode {
  return specsFor(specs, idOf(resource)).reduce((edited, spec) => editField(edited, spec, edit), resource);
}

/** Applies one spec, without checking its kind. */
export function editField(resource: MapNode, spec: FieldSpec, edit: FieldEdit): MapNode {
  const steps = stepsOf(spec);
  const creates = spec.create ? edit.creates : undefined;
  const walk: Walk = { resource, path: spec.path, at: edit.at };
  checkLength(steps, walk);

  function visit(node: Node, depth: number): Node {
    const step = steps[depth];
    if (!step) return edit.set(node, walk);
    if (node.kind === 'list') {
      return within(
        (message) => `visit traversal on path: [${splitPath(spec.path, '/').slice(depth).join(' ')}]: ${message}`,
        () => withChildren(node, (item) => visit(item, depth)),
      );
    }
    if (node.kind === 'scalar')
      return isNull(node)
        ? node
        : fail({ kind: 'field-not-a-collection', ...walk, at: node, found: node, step: step.key });
    if (step.needsCheck) checkKey(node, step.key, walk);
    let field = get(node, step.key);
    if (!field || isNull(field)) {
      const kind = step.list ? field && 'list' : creates && (depth === steps.length - 1 ? creates : 'map');
      if (kind)
        field = field && kind === 'scalar' ? { ...(field as Scalar), tag: 'str' } : emptyNode(kind, field ?? edit.at);
    }
    return field ? withField(node, step.key, visit(field, depth + 1)) : node;
  }

  try {
    return visit(resource, 0) as MapNode;
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    throw error.wrapped(
      (message) => `considering field '${spec.path}' of object ${idText(idOf(resource))}: ${message}`,
    );
  }
}

function checkKey(map: MapNode, key: string, walk: Walk): void {
  if (key === '') fail({ kind: 'bad-field-path', ...walk, step: key, problem: 'empty-key' });
  within(`fieldName: ${key}`, () => locate(map, [key], walk));
}

/** Replaces a scalar. The new value keeps the quoting style of the old one. */
export function overwrite(field: Node, value: Scalar, walk: Walk): Node {
  requireKind(field, 'scalar', walk);
  return inStyleOf(field, value);
}

/** A scalar with no tag. It becomes a number or boolean if it looks like one and replaces an unquoted value. */
export function untagged(text: string, at: Span): Scalar {
  return scalar(text, 'untagged', 'plain', at);
}

export function isText(node: Node): node is Scalar {
  return node.kind === 'scalar' && (node.tag === 'str' || node.tag === 'untagged');
}
