// Reads what a patch or an apply did from the requests of a run on a cluster.
import type { FieldError } from '../cluster/api/field-error.ts';
import type { Conflict } from '../cluster/api/refusal.ts';
import { withoutServerMetadata } from '../cluster/api/server-metadata.ts';
import type { ClusterRun, Request } from '../cluster/records.ts';
import type { Written } from '../cluster/server/write.ts';
import { type Address, addressOf } from '../derive/address.ts';
import { placeName } from '../derive/address-words.ts';
import { mapOf } from '../derive/merge-patch.ts';
import { groupBy } from '../group.ts';
import type { FieldSchema } from '../schema/schema.ts';
import { code, listed } from '../words.ts';
import { entriesOf, itemsOf, listNode, type MapNode, type Node } from '../yaml/node.ts';

/** The cluster's side of a patch that it accepted. */
export interface Accepted {
  /** The resource as it is written, without the defaults that the cluster gave it. */
  readonly manifest: MapNode;
  /** The patched object, before the server dropped unknown fields, filled in defaults and respelled values. */
  readonly sent: Node;
  readonly written: Written;
  readonly schema: FieldSchema | undefined;
  /** What was wrong with the resource before the patch. */
  readonly faults: readonly FieldError[];
}

/** The stored object on either side of the command. An apply may take several requests. */
export function storedAround({
  start,
  commands,
}: ClusterRun): { before: MapNode; after: MapNode; accepted: Accepted } | undefined {
  const requests = commands.flatMap((command) => command.requests);
  const [first] = requests;
  const written = requests.findLast((request) => request.written)?.written;
  const manifest = start?.requests[0]?.manifest;
  if (!first?.before || !written || !manifest) return undefined;
  return {
    before: withoutServerMetadata(first.before.node),
    after: written.deleted ? mapOf([]) : withoutServerMetadata(written.after.node),
    accepted: {
      manifest: withoutDefaults(manifest),
      sent: written.sent,
      written,
      schema: first.target.kind.schema,
      faults: first.faults,
    },
  };
}

/** Whether the command wrote to another object than the one that the cluster started with, or to several. */
export function missesResource({ start, commands }: ClusterRun): boolean {
  const isElsewhere = ({ lineage }: Request): boolean => lineage !== start?.requests[0]?.lineage;
  return commands.some(({ requests }) => requests.some(isElsewhere));
}

/** A value that no text set is the server's own, except for a Secret's `data`, which it makes from `stringData`. */
export function isDefault(node: Node, address: Address): boolean {
  return !node.source && address[0] !== 'data';
}

export function withoutDefaults(resource: MapNode): MapNode {
  const kept = (node: Node, address: Address): Node[] => {
    const items = itemsOf(node).flatMap((item) => kept(item, address));
    const fields = entriesOf(node).flatMap(([{ text }, value]) =>
      kept(value, [...address, text]).map((inner) => [text, inner] as const),
    );
    if (items.length + fields.length === 0 && isDefault(node, address)) return [];
    return [node.kind === 'scalar' ? node : node.kind === 'list' ? listNode(items, node) : mapOf(fields)];
  };
  return (kept(resource, [])[0] as MapNode | undefined) ?? resource;
}

/** Why the server refused an apply, if it was for conflicts: "`helm` owns `image` of `app`". */
export function conflictsIn(cluster: ClusterRun | undefined): string | undefined {
  const { refusal, manifest } = cluster?.commands[0]?.requests[0] ?? {};
  if (refusal?.cause.kind !== 'conflicts' || !manifest) return undefined;
  const nameOf = ({ path }: Conflict): string => placeName(addressOf(manifest, path));
  const byOwner = groupBy(refusal.cause.conflicts, ({ owner }) => owner.manager ?? '');
  return listed([...byOwner].map(([owner, conflicts]) => `${code(owner)} owns ${listed(conflicts.map(nameOf))}`));
}
