// Sends a request to the server, and records it as steps: what was sent, and then what is stored.
import { type FailureOf, fail, Stop, within } from '../../failure.ts';
import { goQuote } from '../../go-format.ts';
import { LIMITS } from '../../limits.ts';
import type { Resource } from '../../resource/resource.ts';
import type { Step } from '../../trace/trace.ts';
import { childrenOf, get, type MapNode, NOWHERE, type Span } from '../../yaml/node.ts';
import { sizeOf } from '../../yaml/size.ts';
import type { FieldError } from '../api/field-error.ts';
import type { Subresource } from '../api/kind.ts';
import { Refusal } from '../api/refusal.ts';
import type { Request, Sending } from '../records.ts';
import { applyPatch, type Patched } from '../server/patch.ts';
import type { Server, Target } from '../server/server.ts';
import type { Stored } from '../server/store.ts';
import type { Written } from '../server/write.ts';
import { faultsOf, restore, tolerating } from './restore.ts';
import { keyOf, type Session, shown } from './session.ts';

type Answer = (Written & { readonly patched?: Patched }) | undefined;

export function send(session: Session, sending: Sending): Request {
  const { server, current } = session;
  const { target, at, manifest } = sending;
  session.count('requests', 1, at);
  const stored = server.find(target);
  checkSize(session, sending, stored);
  const faults = stored && session.restored.has(keyOf(target)) ? faultsOf(target.kind, stored.object) : [];
  if (sending.verb === 'restore') session.restored.add(keyOf(target));
  const answer = refusalOr(() => ask(server, sending, faults));
  const [written, refusal] = answer instanceof Refusal ? [undefined, answer] : [answer, undefined];

  const built = manifest && !stored ? current.built.get(manifest) : undefined;
  if (built) current.built.delete(manifest as MapNode);
  const known = session.resources.get(keyOf(target));
  const lineage = (known ?? built)?.lineage ?? keyOf(target) + session.suffixFor(keyOf(target));
  const resourceOf = (node: MapNode): Resource => ({ node: shown(node), lineage, verbatim: true });
  const before = known ?? built ?? (stored ? resourceOf(stored.node) : null);
  // A namespace that every cluster has enters the trace when a command first changes it.
  if (stored && !known) current.steps.push(serverStep('load', target, { before: null, after: before }));

  const step = sentStep(sending, before, answer, stored, resourceOf);
  if (step) current.steps.push(step);
  const sent = step?.changes[0]?.after ?? before;
  // The server names an object that has only `generateName`.
  const named = { ...target, name: written?.after.object.metadata.name ?? target.name };
  const now = server.find(named);
  const after = now ? (now === stored ? (before as Resource) : resourceOf(now.node)) : null;
  if (after) session.resources.set(keyOf(named), after);
  else session.resources.delete(keyOf(named));
  if (!step?.failed && (sent || after)) {
    const action = refusal ? 'refuse' : sending.verb === 'delete' ? 'delete' : 'store';
    current.steps.push({ ...serverStep(action, named, { before: sent, after }), failed: refusal !== undefined });
  }

  const validated = target.kind.validate !== undefined && !written?.unchecked.length;
  const request: Request = { ...sending, target: named, lineage, before: stored, written, refusal, validated, faults };
  current.requests.push(request);
  return request;
}

/** Fails if the server refused the request. */
export function accepted(request: Request): Written | undefined {
  const { at, refusal, written } = request;
  return refusal ? fail({ kind: 'request-refused', at, refusal, request }) : written;
}

function ask(server: Server, sending: Sending, faults: readonly FieldError[]): Answer {
  const { options } = sending;
  if (sending.verb === 'delete') return void server.delete(sending.target, options.dryRun);
  if (sending.verb === 'restore') return restore(server, sending.target, sending.body, options);
  const target =
    faults.length > 0 ? { ...sending.target, kind: tolerating(sending.target.kind, faults) } : sending.target;
  if (sending.verb === 'patch' && sending.lastApplied && childrenOf(sending.patch.body).length === 0) {
    // Client-side apply does not send an empty patch.
    const stored = server.get(target);
    return { before: stored, after: stored, sent: stored.node, warnings: [], unchecked: [] };
  }
  if (sending.verb === 'patch') return server.patch(target, sending.patch, options);
  if (sending.verb === 'apply') return server.apply(target, sending.body, options);
  return server[sending.verb](target, sending.body, options);
}

/** Comes before the request, since aliases or `copy` operations can make a small text into a huge object. */
function checkSize(session: Session, sending: Sending, stored: Stored | undefined): void {
  if (sending.verb === 'delete') return;
  const { at, target } = sending;
  const isPatch = sending.verb === 'patch';
  const patched = isPatch && stored && refusalOr(() => applyPatch(stored.node, sending.patch, target.kind.goType));
  const body = isPatch ? sending.patch.body : sending.body;
  const { bytes } = sizeOf(patched && !(patched instanceof Refusal) ? patched.after : body, at);
  const old = stored ? sizeOf(stored.node, at).bytes : 0;
  if (Math.max(bytes, old) > LIMITS.objectBytes) fail({ kind: 'limit-exceeded', at, limit: 'objectBytes' });
  session.count('totalBytes', bytes + old, at);
}

/** The step from the stored object to the one that the server decodes. */
function sentStep(
  sending: Sending,
  before: Resource | null,
  answer: Answer | Refusal,
  stored: Stored | undefined,
  resourceOf: (node: MapNode) => Resource,
): Step | undefined {
  if (sending.verb === 'delete') return undefined;
  const { target, at } = sending;
  const [written, refusal] = answer instanceof Refusal ? [undefined, answer] : [answer, undefined];
  const sent = written?.sent ?? refusal?.object;
  if (sending.verb !== 'patch') {
    const { verb, body } = sending;
    const after = resourceOf(verb === 'apply' && sent?.kind === 'map' ? sent : body);
    const action = verb === 'restore' ? 'load' : 'send';
    return { kind: 'step', action, title: `${action} ${labelOf(target)}`, at, changes: [{ before, after }] };
  }
  if (!stored || !before) return undefined;
  const { patch, isWritten, options } = sending;
  const heading = {
    kind: 'step',
    action: 'patch',
    title: `patch ${labelOf(target)}`,
    at: isWritten ? patch.body : at,
  } as const;
  // A patch of the scale applies to another object, so the rules for patches cannot read it.
  if (options.subresource === 'scale') {
    return sent?.kind === 'map' && written ? { ...heading, changes: [{ before, after: resourceOf(sent) }] } : undefined;
  }
  const run = {
    type: patch.type,
    via: isWritten ? 'kubectl' : 'generated',
    documents: [patch.body],
    matched: [before],
  } as const;
  const patched = written?.patched ?? refusalOr(() => applyPatch(stored.node, patch, target.kind.goType));
  if (patched instanceof Refusal || patched.after.kind !== 'map' || get(patched.after, 'items')) {
    return { ...heading, patch: run, changes: [], failed: refusal !== undefined };
  }
  return { ...heading, patch: run, changes: [{ ...patched, before, after: resourceOf(patched.after) }] };
}

function serverStep(action: string, target: Target, change: Step['changes'][number]): Step {
  return { kind: 'step', action, title: `${action} ${labelOf(target)}`, at: NOWHERE, changes: [change] };
}

function labelOf({ kind, name }: Target): string {
  return `${kind.kind.toLowerCase()}/${name}`;
}

function refusalOr<Value>(request: () => Value): Value | Refusal {
  try {
    return request();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

export function fetchStored(session: Session, target: Target, at: Span, subresource?: Subresource): Stored {
  session.count('requests', 1, at);
  const stored = refusalOr(() => session.server.get(target, subresource));
  if (!(stored instanceof Refusal)) return stored;
  // kubectl says that the namespace is missing, if that is why (cli-runtime: pkg/resource/visitor.go, Info.Get).
  const namespaces = session.server.kindOf('v1', 'Namespace');
  const isElsewhere = namespaces && target.kind.namespaced && target.namespace !== 'default';
  const namespace =
    isElsewhere && refusalOr(() => session.server.get({ kind: namespaces, namespace: '', name: target.namespace }));
  return fail({ kind: 'request-refused', at, refusal: namespace instanceof Refusal ? namespace : stored });
}

/** Says which file a failure is about (kubectl: pkg/cmd/util/helpers.go, AddSourceToErr). */
export function whenDoing<Value>(verb: string, file: string | undefined, run: () => Value): Value {
  return file === undefined ? run() : within(`error when ${verb} ${goQuote(file)}`, run);
}

/** kubectl turns some of the server's answers into errors of its own. `reword` gives nothing for the others. */
export function rewording<Value>(reword: (refusal: Refusal) => string | false, run: () => Value): Value {
  try {
    return run();
  } catch (error) {
    if (!(error instanceof Stop) || error.failure.kind !== 'request-refused') throw error;
    const failure: FailureOf<'request-refused'> = error.failure;
    const text = reword(failure.refusal);
    throw text === false ? error : new Stop({ ...failure, reworded: true }, [() => text]);
  }
}
