// Sends a history to the real server and to the model as requests. Without kubectl's start-up this is much faster.
import type { Kind } from '../../../src/engine/cluster/api/kind.ts';
import { isObject, type KubeObject } from '../../../src/engine/cluster/api/object.ts';
import { Refusal } from '../../../src/engine/cluster/api/refusal.ts';
import { Server } from '../../../src/engine/cluster/server/server.ts';
import type { Written } from '../../../src/engine/cluster/server/write.ts';
import type { Printed } from '../../../src/engine/testing/cases.ts';
import { toJsonForm } from '../../../src/engine/yaml/json-form.ts';
import { type MapNode, NOWHERE } from '../../../src/engine/yaml/node.ts';
import { fromPlain } from '../../../src/engine/yaml/plain.ts';
import { ask, pathOf, remove } from '../../real-cluster.ts';
import type { History, Step } from './steps.ts';

const PATCH_TYPES = { json: 'json-patch', merge: 'merge-patch', strategic: 'strategic-merge-patch' };

export async function runRequests({ object, steps }: History): Promise<{ real: Printed[]; ours: Printed[] }> {
  const server = new Server();
  const kind = server.kindOf(object.apiVersion, object.kind) as Kind;
  const name = object.metadata.name as string;
  const results = { real: [] as Printed[], ours: [] as Printed[] };
  for (const [index, given] of steps.entries()) {
    const step = asRequest(given, index, kind);
    results.real.push(await askServer(kind, name, step));
    results.ours.push(askModel(server, kind, name, step));
  }
  await remove(kind, 'default', name);
  return results;
}

/** Client-side apply is kubectl's work, so here it creates or replaces. kubectl also adds the namespace, and sorts keys. */
function asRequest(step: Step, index: number, { namespaced }: Kind): Step {
  if (step.verb === 'patch') return { ...step, body: sorted(step.body) };
  const body = sorted({
    ...step.body,
    metadata: { ...step.body.metadata, namespace: namespaced ? 'default' : undefined },
  });
  return step.verb === 'apply' ? { ...step, body, verb: index === 0 ? 'create' : 'replace' } : { ...step, body };
}

function sorted<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value), (_, item) =>
    isObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );
}

async function askServer(kind: Kind, name: string, step: Step): Promise<Printed> {
  const path = pathOf(kind, 'default', name);
  const query = `?fieldManager=${step.manager}&fieldValidation=${step.verb === 'patch' ? 'Warn' : 'Strict'}`;
  let request: Parameters<typeof ask>;
  if (step.verb === 'patch') {
    const below = step.subresource ? `/${step.subresource}` : '';
    request = ['PATCH', path + below + query, step.body, `application/${PATCH_TYPES[step.type]}+json`];
  } else if (step.verb === 'server-side') {
    request = ['PATCH', `${path}${query}&force=${step.force}`, step.body, 'application/apply-patch+yaml'];
  } else if (step.verb === 'create') request = ['POST', pathOf(kind, 'default') + query, step.body];
  else {
    const { resourceVersion } = (await ask('GET', path)).body.metadata;
    request = ['PUT', path + query, { ...step.body, metadata: { ...step.body.metadata, resourceVersion } }];
  }
  const { ok, body, warnings } = await ask(...request);
  return ok ? accepted((await ask('GET', path)).body, warnings) : refused(`${body.reason ?? ''}: ${body.message}`);
}

function askModel(server: Server, kind: Kind, name: string, step: Step): Printed {
  const target = { kind, namespace: 'default', name };
  const body = toJsonForm(fromPlain(step.body, NOWHERE)) as MapNode;
  const options = { ...step, fieldValidation: step.verb === 'patch' ? 'Warn' : 'Strict' } as const;
  const send = (): Written => {
    if (step.verb === 'patch') return server.patch(target, { type: step.type, body }, options);
    if (step.verb === 'server-side') return server.apply(target, body, options);
    return step.verb === 'create' ? server.create(target, body, options) : server.update(target, body, options);
  };
  try {
    const { after, warnings } = send();
    return accepted(after.object, [...new Set(warnings.map(({ text }) => text))]);
  } catch (error) {
    if (error instanceof Refusal) return refused(`${error.reason}: ${error.message}`);
    return { exit: -1, stdout: '', stderr: String((error as Error).stack) };
  }
}

function accepted(object: KubeObject, warnings: readonly string[]): Printed {
  return { exit: 0, stdout: JSON.stringify(sorted(object), null, 4), stderr: warnings.join('\n') };
}

function refused(stderr: string): Printed {
  return { exit: 1, stdout: '', stderr };
}
