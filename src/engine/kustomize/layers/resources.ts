// Loads the entries of `resources`. kustomize tries each as a file and then as a folder, so its errors describe both
// attempts (kustomize: api/internal/target/kusttarget.go).

import { attempt, fail, Stop, within } from '../../failure.ts';
import { idKey, idOf } from '../../resource/identity.ts';
import { readResources } from '../../resource/read.ts';
import type { Schema } from '../../schema/schema.ts';
import { MALFORMED, namingFile } from '../../yaml/failures.ts';
import type { MapNode, Scalar, Source } from '../../yaml/node.ts';
import { expandedBytesOf } from '../../yaml/read.ts';
import { isRemote, remoteResources } from '../files/remote.ts';
import { kustomizeMessage } from '../messages.ts';
import { addBase } from './layer.ts';
import { withFileOrigin } from './provenance.ts';
import { addResource, runStep, type Scope, schemaOf } from './scope.ts';
import { addUsage } from './usage.ts';

export function addResources(scope: Scope, entries: readonly Scalar[]): void {
  for (const entry of entries) {
    const found = scope.loader.probe(entry.text);
    if (typeof found === 'string' && isRemote(entry.text)) addRemote(scope, entry);
    else if (found === 'folder') addFolder(scope, entry);
    else addFile(scope, entry);
  }
}

/** The resources of one text, no two of which may share an id. */
export function readDistinctResources(source: Source, schema: Schema): readonly MapNode[] {
  const nodes = readResources(source);
  const seen = new Map<string, MapNode>();
  for (const node of nodes.length > 1 ? nodes : []) {
    const key = idKey(idOf(node), schema);
    const earlier = seen.get(key);
    if (earlier) {
      fail({
        kind: 'duplicate-resource-id',
        at: node,
        resource: { node, lineage: '' },
        earlier: { node: earlier, lineage: '' },
      });
    }
    seen.set(key, node);
  }
  return nodes;
}

function addRemote(scope: Scope, entry: Scalar): void {
  runStep(scope, {
    action: 'stand-in',
    title: `stand-in for ${entry.text}`,
    at: entry,
    apply() {
      for (const node of remoteResources(entry, scope.loader)) addResource(scope, node, entry);
    },
  });
}

function addFolder(scope: Scope, entry: Scalar): void {
  const { loader } = scope;
  const result = attempt(() => addBase(scope, entry, loader.enter(entry)));
  if (!(result instanceof Stop)) return;
  const asFile = kustomizeMessage(attempt(() => loader.read(entry)) as Stop);
  throw result.wrapped(
    (message) => `accumulation err='accumulating resources from '${entry.text}': ${asFile}': ${message}`,
  );
}

function addFile(scope: Scope, entry: Scalar): void {
  const path = entry.text;
  const apply = (): void => {
    const nodes = within(`accumulating resources from '${path}'`, () => {
      const { source } = scope.loader.read(entry);
      const read = within(
        (message) => namingFile(message, path),
        () => readDistinctResources(source, schemaOf(scope)),
      );
      addUsage(scope.build.usage, 'totalBytes', expandedBytesOf(source), entry);
      return read;
    });
    const marked = within(`cannot add path annotation for '${path}'`, () =>
      nodes.map((node) => withFileOrigin(node, scope, entry)),
    );
    within(`merging resources from '${path}'`, () => {
      for (const node of marked) addResource(scope, node, entry);
    });
  };
  const result = attempt(() => runStep(scope, { action: 'load', title: `load ${path}`, at: entry, apply }));
  if (!(result instanceof Stop)) return;
  if (kustomizeMessage(result).includes(MALFORMED)) throw result;
  const asFolder = kustomizeMessage(attempt(() => scope.loader.enter(entry)) as Stop);
  throw result.wrapped((message) => `accumulation err='${message}': ${asFolder}`);
}
