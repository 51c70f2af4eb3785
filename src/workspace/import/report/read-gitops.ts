// One attempt for each Flux Kustomization or Argo CD Application that is pasted together with what it deploys.

import { baseName, dirName, isKustomization, isWithin, joinPath } from '../../../engine/exports/files.ts';
import { objectsWrittenIn, type WrittenObject } from '../../../engine/exports/project.ts';
import { code } from '../../../engine/exports/support.ts';
import { DEFAULTS } from '../../workspace.ts';
import { resourcesField } from '../classify.ts';
import { arrange } from './arrange.ts';
import { type Attempt, type Block, type Layout, type Report, textOf } from './block.ts';
import { resourcesAmong, traitsOf, withFileNames } from './fit.ts';
import { readKustomize } from './read-kustomize.ts';

/** Flux's sources, and the ConfigMaps and Secrets of `substituteFrom`, are in the cluster and are not deployed by it. */
const SOURCE_KIND = /^(gitrepository|ocirepository|bucket|appproject)$/;
const KUSTOMIZATION_MADE = 'The text shows no kustomization, so one was made that lists them.';
const MOST_OBJECTS = 20;

/** One document of a block, which may have held several. */
interface Part extends Block {
  readonly whole: Block;
}

export function readGitops(report: Report): Attempt[] {
  const objectsOf = (block: Block): WrittenObject[] =>
    block.sort === 'manifest' && block.isOutput !== 'yes' ? objectsWrittenIn(textOf(block)) : [];
  const holders = new Set(report.blocks.filter((block) => objectsOf(block).length > 0));
  if (holders.size === 0) return [];
  const parts = report.blocks.flatMap((block) =>
    holders.has(block) ? documentsOf(block) : { ...block, whole: block },
  );
  const objects = parts.flatMap((part) => objectsOf(part).map((object) => ({ part, object })));
  const others = parts.filter((part) => !objects.some((one) => one.part === part));
  // A kustomization that lacks a file without the object is one that lists it, or patches it.
  if (fewestMissing({ ...report, blocks: others }) > fewestMissing(report)) return [];
  return objects.slice(0, MOST_OBJECTS).map(({ part, object }) => layoutsOf(object, part, others));
}

function documentsOf(whole: Block): Part[] {
  const documents = textOf(whole)
    .split(/^--- *\r?\n/m)
    .filter((text) => /^[^#\s]/m.test(text));
  return documents.map((content) => ({
    ...whole,
    content,
    whole,
    ...(documents.length > 1 && { path: undefined, namedBy: undefined }),
  }));
}

function firstLayouts(report: Report): Layout[] {
  return readKustomize(report).flatMap(([first]) => first ?? []);
}

function fewestMissing(report: Report): number {
  return Math.min(...firstLayouts(report).map(({ missing }) => missing.length));
}

function layoutsOf(object: WrittenObject, part: Part, others: readonly Part[]): Layout[] {
  const isInCluster = (other: Part): boolean => {
    const { kinds } = traitsOf(other);
    const name = /\bname"?: *["']?([\w.-]+)/.exec(textOf(other))?.[1] ?? '';
    const holdsVariables = /^(configmap|secret)$/.test(kinds[0] ?? '') && object.variablesFrom.includes(name);
    return kinds.length === 1 && (holdsVariables || SOURCE_KIND.test(kinds[0] ?? ''));
  };
  const wanted = part.path ?? `${object.name.replace(/[^\w.-]/g, '-')}.yaml`;
  const file = dirName(wanted) === '.' ? `cluster/${wanted}` : wanted;
  // An object that deploys its own folder would print itself, so then the repository gets a folder of its own.
  const root = object.dir === '.' || isWithin(file, object.dir) ? 'repository' : '.';
  const dir = joinPath(root, object.dir);
  const deployed = deployedIn(
    dir,
    others.filter((other) => !isInCluster(other)),
  );
  if (!deployed) return [];
  const made = object.needsKustomization && ![...deployed.sources.keys()].some(isKustomization);
  const listed = [...deployed.sources.keys()].map(baseName);

  const beside = withFileNames(others.filter(isInCluster), (name) => joinPath(dirName(file), name) === file);
  const cluster = [
    [file, part] as const,
    ...[...beside].map(([name, block]) => [joinPath(dirName(file), name), block] as const),
  ];
  const workspace = {
    ...DEFAULTS,
    dir,
    via: [`${file}#${object.name}`],
    sources: Object.fromEntries(object.sources.map((id) => [id, root])),
    files: {
      ...deployed.workspace.files,
      ...(made && { [joinPath(dir, 'kustomization.yaml')]: resourcesField(listed) }),
      ...Object.fromEntries(cluster.map(([path, { content }]) => [path, content])),
    },
  };
  const sources = new Map(
    [...deployed.sources, ...cluster].map(([path, block]) => [path, (block as Part).whole ?? block]),
  );
  const note = `The manifests are taken to be those in ${code(dir)}, which ${object.kind} "${object.name}" deploys.`;
  return [
    {
      workspace,
      sources,
      missing: deployed.missing,
      notes: [...deployed.notes, note, ...(made ? [KUSTOMIZATION_MADE] : [])],
    },
  ];
}

/** The top kustomization with its files, or else the bare manifests, which both tools deploy as they are. */
function deployedIn(dir: string, blocks: readonly Block[]): Layout | undefined {
  const layouts = firstLayouts({ blocks, calls: [] });
  const top = layouts.find(({ workspace }) => workspace.dir === dir) ?? layouts[0];
  const [, root] =
    [...(top?.sources ?? [])].find(
      ([path, { sort }]) => sort === 'kustomization' && dirName(path) === top?.workspace.dir,
    ) ?? [];
  if (root) return arrange(root, dir, blocks);
  const named = withFileNames(resourcesAmong(blocks), (name) => name === 'kustomization.yaml');
  const sources = new Map([...named].map(([name, block]) => [joinPath(dir, name), block]));
  const files = Object.fromEntries([...sources].map(([path, { content }]) => [path, content]));
  return sources.size > 0 ? { workspace: { ...DEFAULTS, dir, files }, sources, missing: [], notes: [] } : undefined;
}
