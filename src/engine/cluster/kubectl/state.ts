// Fills a cluster with the objects that it starts with: manifests, or what `kubectl get -o yaml` printed.
import { goTypeOf } from '../../schema/go-types.ts';
import { get, getIn, type MapNode, NOWHERE, type Source, textOf, wholeOf } from '../../yaml/node.ts';
import { fromPlain } from '../../yaml/plain.ts';
import { groupOf, type Kind } from '../api/kind.ts';
import { builtInKind } from '../built-in/kinds.ts';
import { Call } from './call.ts';
import { Flags } from './flags.ts';
import { lastAppliedOf } from './last-applied.ts';
import { load, manifestOf, requireName } from './manifests.ts';
import type { Session } from './session.ts';

export function loadState(session: Session, source: Source): void {
  const run = (call: Call): void => {
    const { resources, problems } = load(source, source.file, call);
    session.count('requests', resources.length + problems.length, call.at);
    // What others depend on goes first.
    const rank = (node: MapNode): number =>
      Number(!/^(?:Namespace|CustomResourceDefinition)$/.test(textOf(get(node, 'kind'))));
    call.each(
      resources.map(({ node }) => node).sort((a, b) => rank(a) - rank(b)),
      (node) => restore(node, source.file, call),
    );
    for (const problem of problems) call.report(problem);
  };
  const parts = { session, at: wholeOf(source), flags: new Flags([]), operands: [], input: undefined };
  new Call(parts, { flags: '', run }).run();
}

function restore(written: MapNode, file: string, call: Call): void {
  const { session } = call;
  assumeKind(written, session);
  const manifest = manifestOf(written, file, call);
  requireName(manifest);
  const { target, node } = manifest;
  const namespace = { kind: session.server.kindOf('v1', 'Namespace') as Kind, namespace: '', name: target.namespace };
  if (target.namespace && !session.server.find(namespace)) {
    const body = fromPlain(
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace.name } },
      NOWHERE,
    ) as MapNode;
    session.server.create({ ...namespace, kind: { ...namespace.kind, validate: undefined } }, body, {
      manager: 'kubectl-create',
      fieldValidation: 'Ignore',
    });
  }
  // This is who owns the fields of an object that comes without `managedFields`.
  const manager = lastAppliedOf(node) ? 'kubectl-client-side-apply' : 'kubectl-create';
  call.send({ verb: 'restore', target, at: node, manifest: node, body: node }, { manager });
}

/** A cluster that holds a custom resource has its definition. Where that is not given, nothing about the kind is checked. */
function assumeKind(node: MapNode, session: Session): void {
  const [apiVersion, kind] = [textOf(get(node, 'apiVersion')), textOf(get(node, 'kind'))];
  const group = groupOf({ apiVersion });
  const isKnown = session.kinds().some((known) => groupOf(known) === group && known.kind === kind);
  if (isKnown || !group.includes('.') || goTypeOf(apiVersion, kind)) return;
  const plural = `${kind
    .toLowerCase()
    .replace(/(?<=[^aeiou])y$/, 'ie')
    .replace(/(?:s|x|ch)$/, '$&e')}s`;
  const namespaced = !getIn(node, ['metadata', 'uid']) || getIn(node, ['metadata', 'namespace']) !== undefined;
  session.assumedKinds.push(
    builtInKind({ apiVersion, kind, plural, namespaced, shortNames: [], categories: [], subresources: [] }),
  );
}
