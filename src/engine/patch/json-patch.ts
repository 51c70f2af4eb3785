// JSON patch as evanphx/json-patch v4 applies it (json-patch: patch.go). That is more lenient than RFC 6902: `replace`
// adds a missing key, a missing `value` is null, negative indexes count from the end, and a pointer need not start with
// a slash.
import { fail } from '../failure.ts';
import { LIMITS } from '../limits.ts';
import { BYTES_PER_REFERENCE } from '../trace/weight.ts';
import { get, isNull, mapNode, type Node, type Path, type Scalar, scalar } from '../yaml/node.ts';
import { checkSize, sizeOf } from '../yaml/size.ts';
import type { FailedOperation, PointerField } from './json-failures.ts';
import { inserted, type Location, locate, overwritten, removed, valueAt } from './json-location.ts';
import { compareForTest } from './json-test.ts';
import type { Operation, OperationRun } from './records.ts';
import { Versions } from './versions.ts';

export interface JsonPatchOptions {
  /** kustomize uses v4.13 of the library and kubectl v4.12. They differ in `replaceRoot` and `test` below. */
  readonly tool: 'kustomize' | 'kubectl';
  /** Ignores `createParent`, as the real tools do. */
  readonly stock?: boolean;
  /** True if the patch reaches the library as written, not converted from YAML. See `compareForTest`. */
  readonly verbatim?: boolean;
}

type Effect = Pick<OperationRun, 'after' | 'path' | 'replaced' | 'createdParent'> & {
  /** How many values were copied to make the edit. */
  readonly copied?: number;
  /** The value that was added. It shares its nodes, but counts at full size, since later steps may walk all of it. */
  readonly added?: Node;
};

const BYTES_PER_RUN = 800;

/** Reads a patch in JSON form. An invalid operation does not fail here, but only when it is applied. */
export function readOperations(patch: Node): Operation[] {
  if (isNull(patch)) return [];
  if (patch.kind !== 'list') fail({ kind: 'json-patch-not-list', at: patch, found: patch });
  return patch.items.map((item, index) => {
    const node = isNull(item) ? mapNode([], [], item) : item;
    if (node.kind !== 'map') fail({ kind: 'json-operation-not-map', at: node, found: node });
    const createParent = get(node, 'createParent');
    return {
      node,
      index,
      op: asString(get(node, 'op'))?.text ?? 'unknown',
      path: asString(get(node, 'path'))?.text ?? '',
      from: asString(get(node, 'from'))?.text,
      value: get(node, 'value'),
      createParent: createParent?.kind === 'scalar' && createParent.tag === 'bool' && createParent.text === 'true',
    };
  });
}

/** Takes and returns JSON form. The result can be a list, after a `replace` of the root. */
export function applyJsonPatch(
  document: Node,
  operations: readonly Operation[],
  options: JsonPatchOptions,
): { after: Node; runs: OperationRun[] } {
  const runs: OperationRun[] = [];
  const applyTo = (before: Node, operation: Operation): Effect =>
    apply({ at: operation.node, operation, document: before, runs }, options);
  const versions = new Versions(document, (index, before) => applyTo(before, operations[index] as Operation).after);
  let current = document;
  let total = 0;
  for (const operation of operations) {
    const { after, path, replaced, createdParent, copied = 0, added } = applyTo(current, operation);
    const weight =
      BYTES_PER_RUN + BYTES_PER_REFERENCE * versions.add(after, copied) + (added ? sizeOf(added).bytes : 0);
    runs.push(new RecordedRun(versions, runs.length, { operation, path, replaced, createdParent, weight }));
    total += weight;
    if (total > LIMITS.traceBytes) fail({ kind: 'limit-exceeded', at: operation.node, limit: 'traceBytes' });
    current = after;
  }
  return { after: current, runs };
}

class RecordedRun implements OperationRun {
  readonly operation: Operation;
  readonly path: Path;
  readonly replaced?: Node;
  readonly createdParent?: Path;
  readonly weight: number;
  readonly #versions: Versions;
  readonly #position: number;

  constructor(versions: Versions, position: number, run: Omit<OperationRun, 'before' | 'after'>) {
    this.operation = run.operation;
    this.path = run.path;
    this.replaced = run.replaced;
    this.createdParent = run.createdParent;
    this.weight = run.weight;
    this.#versions = versions;
    this.#position = position;
  }

  get before(): Node {
    return this.#versions.at(this.#position);
  }

  get after(): Node {
    return this.#versions.at(this.#position + 1);
  }
}

function apply(context: FailedOperation, options: JsonPatchOptions): Effect {
  const { operation, document } = context;
  const value = operation.value ?? nullAt(operation.node);
  switch (operation.op) {
    case 'add':
      return {
        ...insert(find(context, 'path', document, operation.createParent && !options.stock), value),
        added: value,
      };
    case 'remove':
      return removed(find(context, 'path'));
    case 'replace': {
      if (pointerOf(context, 'path').text === '') return replaceRoot(context, options);
      const location = find(context, 'path');
      checkDepth(location, value);
      return overwritten(location, value);
    }
    case 'move': {
      const source = find(context, 'from');
      const { after } = removed(source);
      return insert(find(context, 'path', after), valueAt(source).value as Node);
    }
    case 'copy': {
      const copied = valueAt(find(context, 'from')).value ?? nullAt(operation.node);
      const effect = insert(find(context, 'path'), copied);
      // Copies share nodes, so a few dozen that each double a value are cheap here but would be huge when printed.
      checkSize(effect.after, operation.node);
      return { ...effect, added: copied };
    }
    case 'test':
      return test(context, options);
    default:
      return fail({ kind: 'json-unknown-op', ...context, at: get(operation.node, 'op') ?? operation.node });
  }
}

function insert(location: Location, value: Node): Effect {
  checkDepth(location, value);
  return { ...inserted(location, value), createdParent: location.createdParent };
}

function checkDepth({ path, pointer }: Location, value: Node): void {
  if (path.length + 1 + sizeOf(value).depth > LIMITS.depth)
    fail({ kind: 'limit-exceeded', at: pointer, limit: 'depth' });
}

function replaceRoot(context: FailedOperation, { tool }: JsonPatchOptions): Effect {
  const { value } = context.operation;
  if (!value) fail({ kind: 'json-operation-crashes', ...context, cause: 'no-value' });
  if (value.kind !== 'scalar') return { after: value, path: [] };
  // v4.12 wraps a nil error here, which gives nil, so kubectl ignores the operation.
  if (tool === 'kubectl') return { after: context.document, path: [] };
  return fail({ kind: 'json-root-not-container', ...context, at: value });
}

function test(context: FailedOperation, { tool, verbatim }: JsonPatchOptions): Effect {
  const { operation, document } = context;
  const isRoot = pointerOf(context, 'path').text === '';
  const { path, value: actual } = isRoot ? { path: [], value: document } : valueAt(find(context, 'path'));
  const found = actual ?? nullAt(operation.node);
  if (!operation.value && (isRoot || (tool === 'kubectl' && isNull(found)))) {
    fail({ kind: 'json-operation-crashes', ...context, cause: 'no-value' });
  }
  const at = operation.value ?? operation.node;
  const outcome = compareForTest(found, operation.value ?? nullAt(operation.node), verbatim ? at.source : null);
  if (outcome === 'crash') fail({ kind: 'json-operation-crashes', ...context, at, cause: 'null-in-list' });
  if (outcome === 'different') fail({ kind: 'json-test-failed', ...context, at, path, actual });
  return { after: document, path };
}

function find(context: FailedOperation, field: PointerField, root: Node = context.document, create = false): Location {
  return locate(root, { context, field, pointer: pointerOf(context, field) }, create);
}

function pointerOf(context: FailedOperation, pointer: PointerField): Scalar {
  const node = get(context.operation.node, pointer);
  return (
    asString(node) ??
    fail({
      kind: 'json-pointer-unreadable',
      ...context,
      at: node ?? context.at,
      pointer,
      found: isNull(node) ? undefined : node,
    })
  );
}

function asString(node: Node | undefined): Scalar | undefined {
  return node?.kind === 'scalar' && node.tag === 'str' ? node : undefined;
}

function nullAt(at: Node): Scalar {
  return scalar('null', 'null', 'plain', at);
}
