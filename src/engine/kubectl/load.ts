import { attempt, fail, Stop, within } from '../failure.ts';
import { LIMITS } from '../limits.ts';
import { idOf } from '../resource/identity.ts';
import type { Resource } from '../resource/resource.ts';
import { entriesOf, get, isNull, itemsOf, type MapNode, type Node } from '../yaml/node.ts';
import { reader } from '../yaml/read.ts';
import { documentsOf, isJsonFile } from './documents.ts';
import { checkMetadata } from './metadata.ts';
import { decodeObject, gvkOf, withoutEmptyNamespace } from './object.ts';

/** An error from loading. The errors for the items of one List form a group, which kubectl prints differently. */
export type Problem = Stop | readonly Problem[];

export interface Loaded {
  readonly resources: readonly Resource[];
  readonly problems: readonly Problem[];
}

export const loadResources = reader((source) => loadDocuments(documentsOf(source), source.file));

/**
 * Loads what `-f` or `-k` gives, which messages call `name`. kubectl skips a document that it cannot use, and reports
 * the error at the end. A failure of `validate` ends the file.
 */
export function loadDocuments(documents: Iterable<Node>, name: string, validate?: (document: Node) => void): Loaded {
  const objects: MapNode[] = [];
  const problems: Problem[] = [];
  const end = attempt(() => {
    for (const document of documents) {
      if (isNull(document)) continue;
      const invalid = attempt(() => validate?.(document));
      if (invalid instanceof Stop) {
        problems.push(invalid);
        return;
      }
      const outcome = attempt(() => objectsIn(document, name));
      const results = outcome instanceof Stop ? [] : outcome;
      const stops = results.filter((result) => result instanceof Stop);
      if (outcome instanceof Stop || stops.length > 0) problems.push(outcome instanceof Stop ? outcome : stops);
      for (const result of results) if (!(result instanceof Stop)) objects.push(result);
      if (objects.length + problems.length > LIMITS.resources) {
        fail({ kind: 'limit-exceeded', at: document, limit: 'resources' });
      }
    }
  });
  if (end instanceof Stop) {
    if (end.failure.kind === 'limit-exceeded') throw end;
    problems.push(end.wrapped((message) => `error parsing ${name}: ${message}`));
  }
  return { resources: withLineages(objects.map(withoutEmptyNamespace)), problems };
}

/** The document itself, or the items of a list. */
function objectsIn(document: Node, file: string): (MapNode | Stop)[] {
  const text = document.source?.text ?? '';
  // A file that starts with a brace can still be YAML.
  const isJson = isJsonFile(text) && entriesOf(document).every(([key]) => key.style === 'double');
  const object = within(`unable to decode "${file}"`, () => {
    const decoded = decodeObject(document, isJson ? text.slice(document.start, document.end) : undefined);
    checkMetadata(document, isJson);
    return decoded;
  });
  const list = get(object, 'items');
  if (!list) return [object];
  const items = itemsOf(list) as readonly MapNode[];
  const nested = items.find((item) => get(item, 'items')?.kind === 'list');
  if (nested) fail({ kind: 'kubectl-list-nested', at: nested });
  return items.map((item) => {
    const { kind, version } = gvkOf(item);
    const missing = kind ? 'apiVersion' : 'kind';
    return kind && version ? item : new Stop({ kind: 'kubectl-list-item-untyped', at: item, item, missing });
  });
}

/** Gives each object a lineage. The count keeps them unique, since a file may hold the same object twice. */
function withLineages(nodes: readonly MapNode[]): Resource[] {
  const counts = new Map<string, number>();
  return nodes.map((node) => {
    const id = Object.values(idOf(node)).join('\n');
    const count = (counts.get(id) ?? 0) + 1;
    counts.set(id, count);
    return { node, lineage: `${id}\n${count}`, verbatim: true };
  });
}
