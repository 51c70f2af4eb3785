import type { Engine } from '../api.ts';
import { addressOf } from '../derive/address.ts';
import { placeName } from '../derive/address-words.ts';
import { type Difference, differencesBetween } from '../derive/differences.ts';
import { withEmptiedAnnotations } from '../derive/emptied.ts';
import { deriveJsonPatch } from '../derive/json-patch.ts';
import { type Derived, deriveMergePatch, type Obstacle } from '../derive/merge-patch.ts';
import { deriveStrategicPatch, withIdentity } from '../derive/strategic-patch.ts';
import type { Trace } from '../trace/trace.ts';
import { sentence } from '../words.ts';
import { renderYaml } from '../yaml/edit/index.ts';
import { entriesOf, get, getIn, isNull, type MapNode, type Node, withoutField } from '../yaml/node.ts';
import { deriveApply } from './derive-apply.ts';
import { conflictsIn, withoutDefaults } from './on-cluster.ts';
import { type ComparedPatch, type CompareInput, type Effect, isOnCluster, runPatch, wasRun } from './run-patches.ts';
import { WAY_NAMES, WAYS, type Way } from './ways.ts';

export interface Translation {
  readonly type: Way;
  readonly patch: string;
  /** Where the patch does not give the same result: why not. */
  readonly caveat?: string;
}

type Candidate = Pick<Derived, 'obstacles'> & { readonly patch: Node };

/** The other ways, written to do to this resource what `from` does. None if that one fails. */
export function translate(engine: Engine, input: CompareInput, from: Way): Translation[] {
  const source = runPatch(engine, input, from);
  if (!wasRun(source) || !source.effect) return [];
  const { effect, result } = source;
  const run = (type: Way, patch: string, force?: boolean): ComparedPatch | undefined => {
    const done = runPatch(engine, { ...input, force, patches: { ...input.patches, [type]: patch } }, type);
    return wasRun(done) ? done : undefined;
  };

  return WAYS.filter((type) => type !== from && (type !== 'apply' || isOnCluster(input))).map((type) => {
    let closest: Translation | undefined;
    for (const { patch: node, obstacles } of candidatesFor(type, result.trace, effect)) {
      const patch = renderYaml(node);
      const check = run(type, patch, true);
      const [miss] = check?.effect ? differencesBetween(effect.after, check.effect.after) : [];
      if (check && (!check.effect || miss)) {
        closest ??= { type, patch, caveat: caveatOf(type, effect, obstacles[0], miss) };
        continue;
      }
      const conflicts = type === 'apply' && !input.force && conflictsIn(run(type, patch)?.result.trace.cluster);
      return { type, patch, ...(conflicts && { caveat: sentence(`the apply has to be forced, since ${conflicts}`) }) };
    }
    return closest as Translation;
  });
}

function caveatOf(type: Way, { after }: Effect, obstacle: Obstacle | undefined, miss: Difference | undefined): string {
  const address = obstacle ? addressOf(after, obstacle.path) : (miss?.address ?? []);
  const place = address.length > 0 ? ` to ${placeName(address)}` : '';
  return sentence(`a ${WAY_NAMES[type]} cannot do the same${place}${obstacle ? `, because ${obstacle.why}` : ''}`);
}

/** Best first. On a cluster, a patch repeats the server's defaults only where it does not work without them. */
function candidatesFor(type: Way, trace: Trace, { before, after: printed, accepted }: Effect): Candidate[] {
  const { tool, output, schema } = trace;
  // kustomize prints no empty `annotations`, so the patch may have emptied or removed it. kubectl's output shows which.
  const mayBeEmptied = tool === 'kustomize' || getIn(output[0]?.node, ['metadata', 'annotations']);
  const after = mayBeEmptied ? withEmptiedAnnotations(before, printed) : printed;
  const between = (old: MapNode, wanted: MapNode): Candidate => {
    if (type === 'json') return { patch: deriveJsonPatch(old, wanted), obstacles: [] };
    if (type === 'merge') return deriveMergePatch(old, wanted);
    if (type === 'apply') return deriveApply(old, wanted, accepted?.schema);
    const { patch, obstacles } = deriveStrategicPatch(old, wanted, schema, tool);
    return {
      patch: withIdentity(patch, old),
      obstacles: [...obstacles, ...(tool === 'kustomize' ? nullsInMetadata(patch) : [])],
    };
  };
  if (!accepted) return [between(before, after)];
  const wanted = withoutDefaults(after);
  // An applier that already owns fields has to repeat them, or it removes them.
  const whole =
    type === 'apply' && get(wanted, 'kind') ? [{ patch: withoutField(wanted, 'status'), obstacles: [] }] : [];
  return [between(withoutDefaults(before), wanted), between(before, after), ...whole];
}

/** Deleting a label or annotation with null fails here, because Compare gives each kustomize patch a `target`. */
function nullsInMetadata(patch: Node): Obstacle[] {
  const why = 'under a `target`, kustomize writes the text `"null"` there. Without a `target`, this patch works';
  return ['labels', 'annotations']
    .filter((field) => entriesOf(getIn(patch, ['metadata', field])).some(([, value]) => isNull(value)))
    .map((field) => ({ path: ['metadata', field], why }));
}
