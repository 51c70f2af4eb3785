// What lessons and exercises both ask of an answer: that the real tool prints the goal, and that no warning stands.
import type { Engine, Result } from '../engine/api.ts';
import { LAST_APPLIED, withoutServerMetadata } from '../engine/exports/cluster.ts';
import { attempt, Stop, valueText } from '../engine/exports/support.ts';
import type { Resource } from '../engine/exports/trace.ts';
import {
  type Difference,
  describe,
  differencesBetween,
  idOf,
  orderText,
  placeName,
  shortName,
  stepsOf,
} from '../engine/exports/trace.ts';
import {
  getIn,
  type MapNode,
  readDocuments,
  setIn,
  sourceOf,
  toJsonForm,
  withoutField,
} from '../engine/exports/yaml.ts';
import { resultOf } from '../workspace/run.ts';
import type { Workspace } from '../workspace/workspace.ts';

export function stockResultOf(engine: Engine, workspace: Workspace): Result {
  return resultOf(engine, { ...workspace, flags: { ...workspace.flags, stock: true } });
}

/** For an answer that the real tool refuses. */
export function failureOf(engine: Engine, answer: Workspace): string {
  // A cluster never takes `createParent`, so only `--local` shows that the answer counts on it.
  const { exit, trace } = resultOf(engine, { ...answer, server: false });
  const operations = stepsOf(trace).flatMap(({ step }) => step.changes.flatMap((change) => change.operations ?? []));
  return exit === 0 && operations.some(({ createdParent }) => createdParent)
    ? `The real ${trace.tool} ignores \`createParent\`, and fails. Do without it.`
    : `${answer.mode === 'cluster' ? 'A command' : trace.tool} fails. The reason is under Problems.`;
}

export function warningsOf(result: Result, allowedCode?: string): string[] {
  return result
    .explain()
    .filter(({ severity, code }) => severity !== 'note' && code !== allowedCode)
    .map(({ message }) => `A warning stands: ${message}`);
}

/** A printed text counts by what it says, not by its layout. Undefined where it is no list of resources. */
export function resourcesIn(text: string): Resource[] | undefined {
  const documents = attempt(() => readDocuments(sourceOf('output', text)).map((node) => toJsonForm(node)));
  return documents instanceof Stop || !documents.every((node) => node.kind === 'map')
    ? undefined
    : byIdentity(documents);
}

/** What a run leaves: the resources that it prints, or on a cluster those that are stored. */
export function resourcesOf({ stdout, trace }: Result): Resource[] {
  return trace.cluster ? storedAs(byIdentity(trace.output.map(({ node }) => node))) : (resourcesIn(stdout) ?? []);
}

/** Without the records of how an object came to be, which differ between two right answers. */
export function storedAs(resources: readonly Resource[]): Resource[] {
  return resources.map(({ node, lineage }) => {
    const annotations = getIn(node, ['metadata', 'annotations']);
    const own =
      annotations?.kind === 'map'
        ? setIn(node, ['metadata', 'annotations'], withoutField(annotations, LAST_APPLIED))
        : node;
    return { node: withoutServerMetadata(own as MapNode), lineage };
  });
}

/** Resources of separate runs share no lineage, so this gives them their identity as one. */
function byIdentity(nodes: readonly MapNode[]): Resource[] {
  return nodes.map((node) => {
    const { group, kind, name, namespace } = idOf(node);
    return { node, lineage: JSON.stringify([group, kind, name, namespace]) };
  });
}

/** How an output differs from its goal, in sentences. Both come from `resourcesIn`. */
export function shortfallsOf(output: readonly Resource[], goal: readonly Resource[], anyOrder = false): string[] {
  const index = (resources: readonly Resource[]): Map<string, Resource> =>
    new Map(resources.map((resource) => [resource.lineage, resource]));
  const [got, wanted] = [index(output), index(goal)];
  const unlike = [...wanted.values()].flatMap((resource) => {
    const printed = got.get(resource.lineage);
    if (!printed) return `${nameOf(resource)} is not in the output.`;
    return differencesBetween(printed.node, resource.node)
      .filter(({ kind }) => !anyOrder || kind !== 'reordered')
      .map((difference) => `${wanted.size > 1 ? `${nameOf(resource)}: ` : ''}${shortfall(difference)}.`);
  });
  const surplus = [...got.values()].filter(({ lineage }) => !wanted.has(lineage));
  return [...unlike, ...surplus.map((resource) => `${nameOf(resource)} should not be in the output.`)];
}

function nameOf({ node }: Resource): string {
  const id = idOf(node);
  return id.namespace ? `${describe(id)} in ${id.namespace}` : describe(id);
}

function shortfall(difference: Difference): string {
  const place = placeName(difference.address);
  switch (difference.kind) {
    case 'added':
      return `${place} is missing`;
    case 'removed':
      return `${place} should not be there`;
    case 'changed':
      return `${place} is ${valueText(difference.before)}, and should be ${valueText(difference.after)}`;
    case 'reordered':
      return `${shortName(difference.address)} should be in the order ${orderText(difference.after)}`;
  }
}
