import type { Engine, PatchType } from '../api.ts';
import { addressOf } from '../derive/address.ts';
import { placeName } from '../derive/address-words.ts';
import { differencesBetween } from '../derive/differences.ts';
import { withEmptiedAnnotations } from '../derive/emptied.ts';
import { deriveJsonPatch } from '../derive/json-patch.ts';
import { type Derived, deriveMergePatch, type Obstacle } from '../derive/merge-patch.ts';
import { deriveStrategicPatch, withIdentity } from '../derive/strategic-patch.ts';
import { PATCH_NAMES, PATCH_TYPES } from '../patch/patch-types.ts';
import { sentence } from '../words.ts';
import { renderYaml } from '../yaml/edit/index.ts';
import { entriesOf, getIn, isNull, type Node } from '../yaml/node.ts';
import { type ComparedPatch, type CompareInput, type Effect, runPatch, wasRun } from './run-patches.ts';

export interface Translation {
  readonly type: PatchType;
  readonly patch: string;
  /** Where the patch does not give the same result: why not. */
  readonly caveat?: string;
}

/** The other two types of patch, written to do to this resource what `from` does. None if that one fails. */
export function translate(engine: Engine, input: CompareInput, from: PatchType): Translation[] {
  const source = runPatch(engine, input, from);
  if (!wasRun(source) || !source.effect) return [];
  const { effect } = source;
  return PATCH_TYPES.filter((type) => type !== from).map((type) => {
    const { patch: node, obstacles } = derive(type, source, effect);
    const patch = renderYaml(node);
    const check = runPatch(engine, { ...input, patches: { ...input.patches, [type]: patch } }, type);
    if (!wasRun(check)) return { type, patch };
    const [miss] = check.effect ? differencesBetween(effect.after, check.effect.after) : [];
    if (check.effect && !miss) return { type, patch };

    const [obstacle] = obstacles;
    const address = obstacle ? addressOf(effect.after, obstacle.path) : (miss?.address ?? []);
    const place = address.length > 0 ? ` to ${placeName(address)}` : '';
    const caveat = `a ${PATCH_NAMES[type]} cannot do the same${place}${obstacle ? `, because ${obstacle.why}` : ''}`;
    return { type, patch, caveat: sentence(caveat) };
  });
}

function derive(
  type: PatchType,
  { result }: ComparedPatch,
  { before, after: printed }: Effect,
): Pick<Derived, 'obstacles'> & { patch: Node } {
  const { tool, output } = result.trace;
  // kustomize prints no empty `annotations`, so the patch may have emptied or removed it. kubectl's output shows which.
  const mayBeEmptied = tool === 'kustomize' || getIn(output[0]?.node, ['metadata', 'annotations']);
  const after = mayBeEmptied ? withEmptiedAnnotations(before, printed) : printed;
  if (type === 'json') return { patch: deriveJsonPatch(before, after), obstacles: [] };
  if (type === 'merge') return deriveMergePatch(before, after);
  const { patch, obstacles } = deriveStrategicPatch(before, after, result.trace.schema, tool);
  return {
    patch: withIdentity(patch, before),
    obstacles: [...obstacles, ...(tool === 'kustomize' ? nullsInMetadata(patch) : [])],
  };
}

/** Deleting a label or annotation with null fails here, because Compare gives each kustomize patch a `target`. */
function nullsInMetadata(patch: Node): Obstacle[] {
  const why = 'under a `target`, kustomize writes the text `"null"` there. Without a `target`, this patch works';
  return ['labels', 'annotations']
    .filter((field) => entriesOf(getIn(patch, ['metadata', field])).some(([, value]) => isNull(value)))
    .map((field) => ({ path: ['metadata', field], why }));
}
