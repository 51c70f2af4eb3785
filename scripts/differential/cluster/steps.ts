// A random history of one object: it is created, and then changed in the ways that people change it.
import type { PatchType } from '../../../src/engine/api.ts';
import type { Subresource } from '../../../src/engine/cluster/api/kind.ts';
import type { KubeObject } from '../../../src/engine/cluster/api/object.ts';
import type { Random } from '../random.ts';
import { changed, mergePatchOf, OBJECTS, randomChange, typeOf } from './changes.ts';

export type Step = { readonly manager: string } & (
  | { readonly verb: 'create' | 'replace' | 'apply'; readonly body: KubeObject }
  | { readonly verb: 'server-side'; readonly body: KubeObject; readonly force: boolean }
  | { readonly verb: 'patch'; readonly type: PatchType; readonly body: unknown; readonly subresource?: Subresource }
);

export interface History {
  readonly object: KubeObject;
  readonly steps: readonly Step[];
}

const SCALABLE = ['Deployment', 'StatefulSet', 'ReplicaSet'];

export function randomHistory(random: Random, mostChanges: number): History {
  const example = random.pick(OBJECTS);
  const object = { ...example, metadata: { ...example.metadata, name: 'web' } };
  const variant = (least: number): KubeObject =>
    random.several(least, 2, () => 0).reduce((body) => changed(body, randomChange(random, body)), object);
  const whole = (verb: 'create' | 'replace' | 'apply' | 'server-side', body: KubeObject): Step =>
    verb === 'server-side'
      ? { verb, body, manager: random.pick(['kubectl', 'kubectl', 'flux', 'argocd']), force: random.chance(0.25) }
      : { verb, body, manager: verb === 'apply' ? 'kubectl-client-side-apply' : `kubectl-${verb}` };

  const first = whole(random.pick(['create', 'apply', 'server-side']), random.chance(0.3) ? variant(1) : object);
  const others = random.several(1, mostChanges, () =>
    random.chance(0.45)
      ? randomPatch(random, object)
      : whole(
          random.pick(['replace', 'apply', 'apply', 'server-side', 'server-side']),
          variant(Number(random.chance(0.9))),
        ),
  );
  return { object, steps: [first, ...others] };
}

function randomPatch(random: Random, object: KubeObject): Step {
  const type = random.pick(['json', 'merge', 'strategic'] as const);
  const isScale = SCALABLE.includes(object.kind) && random.chance(0.1);
  const change = isScale
    ? ({ op: 'add', path: ['spec', 'replicas'], value: random.pick([0, 1, 5, -1, '2']) } as const)
    : randomChange(random, object);
  const pointer = change.path.map((step) => `/${String(step).replaceAll('/', '~1')}`).join('');
  const body =
    type === 'json'
      ? [{ ...change, path: pointer }]
      : mergePatchOf(object, change, type === 'strategic' ? typeOf(object) : undefined);
  const subresource = isScale ? 'scale' : random.chance(0.03) ? 'status' : undefined;
  return { verb: 'patch', type, body, subresource, manager: 'kubectl-patch' };
}
