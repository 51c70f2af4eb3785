// The entries of `via`: `FILE#NAME` first, and then the name of an object that the build before prints.
import { fail } from '../failure.ts';
import { groupBy } from '../group.ts';
import { idOf } from '../resource/identity.ts';
import { readResources } from '../resource/read.ts';
import { NOWHERE, type Span, wholeOf } from '../yaml/node.ts';
import type { DeployObject, Repository } from './repository.ts';

export function idOfVia(via: readonly string[]): string {
  return via.join(' > ');
}

/** Each with the shortest entry that tells it from the others: `NAME`, or else `NAMESPACE/NAME`. */
export function byEntry(objects: readonly DeployObject[]): Map<string, DeployObject> {
  const namesakes = groupBy(objects, ({ node }) => idOf(node).name);
  return new Map(
    [...namesakes].flatMap(([name, group]) => group.map((one) => [group.length > 1 ? fullName(one) : name, one])),
  );
}

function fullName({ node }: DeployObject): string {
  return `${idOf(node).namespace}/${idOf(node).name}`;
}

export function objectNamed(wanted: string, objects: readonly DeployObject[], where: string, at: Span): DeployObject {
  const found = objects.filter((one) => idOf(one.node).name === wanted || fullName(one) === wanted);
  const known = (among: readonly DeployObject[]): string[] => [...byEntry(among).keys()];
  if (known(found).length > 1) fail({ kind: 'via-ambiguous', at, wanted, where, known: known(found) });
  return found[0] ?? fail({ kind: 'via-not-found', at, wanted, where, known: known(objects) });
}

export function writtenObject(entry: string, repository: Repository): DeployObject {
  const cut = entry.includes('#') ? entry.lastIndexOf('#') : entry.length;
  const file = repository.tree.resolve('.', entry.slice(0, cut));
  const found = repository.tree.entry(file);
  const nodes = typeof found === 'object' ? readResources(found.source) : [];
  const objects = repository.objectsAmong(nodes.map((node) => ({ node, lineage: '' })));
  const at = typeof found === 'object' ? wholeOf(found.source) : NOWHERE;
  return objectNamed(entry.slice(cut + 1), objects, file, at);
}
