// What the model of the API server says of a change to a resource that a cluster holds already.
import type { RefusedUpdate } from '../project/diff/rules.ts';
import { apiVersionOf, idOf } from '../resource/identity.ts';
import { getIn, type MapNode, NOWHERE, setIn, textOf } from '../yaml/node.ts';
import { fromPlain, toPlain } from '../yaml/plain.ts';
import { isImmutable } from './rules/fields/field-immutable.ts';
import { verdictOnUpdate } from './rules/fields/verdict.ts';

const SOME_ADDRESS = '10.96.0.99';

export function refusedUpdates(old: MapNode, now: MapNode): RefusedUpdate[] {
  if (apiVersionOf(idOf(old)) !== apiVersionOf(idOf(now))) return [];
  const errors = verdictOnUpdate(...asDeployed(now, old))?.errors ?? [];
  return errors
    .filter((error) => isImmutable(error) || /less than (previous|status)/.test(error.detail ?? ''))
    .map(({ path, detail = '' }) => ({
      path: path[1] === 'clusterIPs' ? ['spec', 'clusterIP'] : path,
      detail: detail.replace(/\.?(\n.*)?$/s, ''),
    }));
}

/** Adds what a cluster has given the old object: a claim is bound, and so may grow, and a Service has an address. */
function asDeployed(now: MapNode, old: MapNode): [now: MapNode, old: MapNode] {
  const set = (node: MapNode, path: string[], value: unknown): MapNode =>
    setIn(node, path, fromPlain(value, NOWHERE)) as MapNode;
  const { kind } = idOf(old);
  if (kind === 'PersistentVolumeClaim') {
    const requests = getIn(old, ['spec', 'resources', 'requests']);
    const status = { phase: 'Bound', capacity: requests && toPlain(requests) };
    return [set(now, ['status'], status), set(old, ['status'], status)];
  }
  if (kind !== 'Service' || textOf(getIn(old, ['spec', 'type'])) === 'ExternalName') return [now, old];
  const [written, wanted] = [old, now].map((node) => textOf(getIn(node, ['spec', 'clusterIP'])));
  // An address that is written down for the first time is taken to be the one that the Service has.
  const address = written || (wanted !== 'None' && wanted) || SOME_ADDRESS;
  return [now, set(set(old, ['spec', 'clusterIP'], address), ['spec', 'clusterIPs'], [address])];
}
