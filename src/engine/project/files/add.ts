// Adds a file with starter content that builds, and lists it in the nearest kustomization above it.
import { attempt, Stop } from '../../failure.ts';
import { textIn } from '../../input.ts';
import { isKustomization } from '../../kustomize/files/file-names.ts';
import { baseName, dirName, relativePath } from '../../kustomize/files/paths.ts';
import type { KustomizeInput } from '../../kustomize/stage.ts';
import { apiVersionOf, idOf } from '../../resource/identity.ts';
import { readResources } from '../../resource/read.ts';
import { baseResources } from '../../trace/steps.ts';
import type { Runner } from '../../trace/trace.ts';
import { code, listed } from '../../words.ts';
import { changesOf, renderYaml, setAt, type Value } from '../../yaml/edit/index.ts';
import { get, itemsOf } from '../../yaml/node.ts';
import { readDocuments } from '../../yaml/read.ts';
import { sourceOf } from '../../yaml/source.ts';
import { projectOf } from '../cache.ts';
import type { Project } from '../project.ts';
import { type FileChange, isAtOrBelow, outcomeOf, withContents } from './file-change.ts';
import { buildShowing, enclosingBuild } from './readers.ts';

export type NewFile = 'kustomization' | 'resources' | 'patches';

/** At most this many starter texts are tried, since each one rebuilds every build that reads the file. */
const MOST_TRIES = 4;

/** `path` must be clean, and accepted by `objectionToPath`. */
export function addFile(input: KustomizeInput, path: string, kind: NewFile, runner: Runner): FileChange {
  const project = projectOf(input, runner);
  if (kind === 'kustomization' || isKustomization(path)) return addKustomization(input, path, runner);

  if (holdsData(project, path)) return addDataFile(input, path, runner);

  const mayBeOutside = input.loadRestrictor === 'LoadRestrictionsNone';
  const owner =
    enclosingBuild(project.builds, path) ??
    project.builds.find(({ id }) => mayBeOutside && id === project.idOf(input.dir));
  const folder = owner && project.foldersOf(owner.dir)[0];
  const file = folder?.kustomizations[0];
  const isListed = project.references.some(({ target }) => target === path);
  const listing = file === undefined || isListed ? {} : listingIn(input, file, kind, path);
  const edited = Object.keys(listing);
  const why = file === undefined ? 'no kustomization is in its folder or above it' : `${code(file)} cannot be read`;
  const notes = isListed || edited.length > 0 ? [] : [`Nothing lists it, since ${why}.`];

  const withEntry = projectOf({ ...input, files: withContents(input.files, { ...listing, [path]: '' }) }, runner);
  const dir = buildShowing(withEntry, path, input.dir)?.dir ?? project.idOf(input.dir);
  const texts = kind === 'resources' ? configMapsFor(path) : emptyPatchesFor([owner?.dir ?? dir, dir], input, runner);
  const outcomeWith = (text: string) => outcomeOf({ ...listing, [path]: text }, input, runner);
  const builds = (text: string): boolean => outcomeWith(text).effects.every(({ outcome }) => outcome !== 'fails');
  return { ...outcomeWith(texts.find(builds) ?? texts[0] ?? ''), dir, edited, notes };
}

/** Whether the file is a generator's input, such as `app.env`, as opposed to a manifest or a patch. */
function holdsData({ references }: Project, path: string): boolean {
  const entries = references.filter(({ target }) => target === path);
  if (entries.length > 0) return entries.every(({ field }) => /^(configmap|secret)generator$/.test(field));
  return /\.\w+$/.test(path) && !/\.(ya?ml|json|patch)$/i.test(path);
}

function addDataFile(input: KustomizeInput, path: string, runner: Runner): FileChange {
  const project = projectOf(input, runner);
  const change = outcomeOf({ [path]: '' }, input, runner);
  const reader = buildShowing(project, path, input.dir);
  const notes = reader
    ? []
    : ['It is not a manifest, so nothing lists it. Name it in a generator’s `files` or `envs`.'];
  return { ...change, dir: reader?.dir ?? change.dir, notes };
}

/** Adds the file to a kustomization's list. Returns no changes if the kustomization is not a valid YAML map. */
function listingIn(input: KustomizeInput, file: string, field: NewFile, path: string): Record<string, string | null> {
  const relative = relativePath(dirName(file), path);
  const entry = field === 'patches' ? { path: relative } : relative;
  const text = textIn(input.files, file);
  if (text.replace(/#.*/g, '').trim() === '')
    return { [file]: text.replace(/.$/, '$&\n') + textOf({ [field]: [entry] }) };
  const documents = attempt(() => readDocuments(sourceOf(file, text)));
  const root = documents instanceof Stop ? undefined : documents[0];
  return root?.kind === 'map' ? changesOf([setAt(root, [field, itemsOf(get(root, field)).length], entry)]) : {};
}

/** Starter ConfigMaps named after the file. The later ones are numbered, in case the name is taken. */
function configMapsFor(path: string): string[] {
  const words = baseName(path)
    .replace(/\.\w+$/, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const name = words?.join('-') ?? 'new';
  return Array.from({ length: MOST_TRIES }, (_, index) =>
    textOf({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: index === 0 ? name : `${name}-${index + 1}` } }),
  );
}

/** Starter patches that name a resource and change nothing. They come from the first of these builds with resources. */
function emptyPatchesFor(dirs: readonly string[], input: KustomizeInput, runner: Runner): string[] {
  for (const dir of dirs) {
    const { trace } = runner({ ...input, dir });
    const printed = new Set(trace.output.map(({ lineage }) => lineage));
    const nodes = baseResources(trace).flatMap(({ lineage, node }) => (printed.has(lineage) ? [node] : []));
    const withSpecFirst = nodes.toSorted((a, b) => Number(!get(a, 'spec')) - Number(!get(b, 'spec')));
    const texts = withSpecFirst.slice(0, MOST_TRIES).map((node) => {
      const id = idOf(node);
      const metadata = { name: id.name, ...(id.namespace && { namespace: id.namespace }) };
      return textOf({ apiVersion: apiVersionOf(id), kind: id.kind, metadata });
    });
    if (texts.length > 0) return texts;
  }
  return [];
}

function addKustomization(input: KustomizeInput, path: string, runner: Runner): FileChange {
  const project = projectOf(input, runner);
  const dir = dirName(path);
  const beside = resourcesIn(project, input, dir);
  const bases = beside.length > 0 ? [] : basesFor(project, project.idOf(input.dir), dir);
  // A kustomization cannot list a folder that contains it: kustomize reports a cycle.
  const above = bases.find((base) => isAtOrBelow(dir, base));
  const resources = [...beside, ...bases.filter((base) => !isAtOrBelow(dir, base))].map((to) => relativePath(dir, to));
  const notes = resources.length > 0 ? [`It lists ${listed(resources.map(code))}.`] : [];
  if (above !== undefined) {
    const advice = 'To use that as a base, move its kustomization to a folder of its own, such as `base/`.';
    notes.push(`It cannot list ${code(relativePath(dir, above))}, since it lies in that folder. ${advice}`);
  }
  return { ...outcomeOf({ [path]: textOf({ resources }) }, input, runner), dir, notes };
}

/** The manifests in a folder, except those that some kustomization reads as a patch or as anything else but resources. */
function resourcesIn({ references }: Project, { files }: KustomizeInput, dir: string): string[] {
  const usedOtherwise = new Set(references.filter(({ field }) => field !== 'resources').map(({ target }) => target));
  const holdsResources = (path: string): boolean => {
    const resources = attempt(() => readResources(sourceOf(path, textIn(files, path))));
    return !(resources instanceof Stop) && resources.length > 0;
  };
  return Object.keys(files)
    .filter((path) => dirName(path) === dir && /\.ya?ml$/.test(path) && !usedOtherwise.has(path))
    .filter(holdsResources)
    .sort();
}

/**
 * The bases for a new kustomization. Next to the built overlay, it gets that overlay's bases. Anywhere else, it gets
 * the built folder itself.
 */
function basesFor(project: Project, built: string, dir: string): string[] {
  const folder = project.foldersOf(built)[0];
  if (!folder || folder.kustomizations.length === 0 || built === dir) return [];
  const bases = folder.references.filter(({ names, found }) => names === 'resource' && found === 'folder');
  const isBeside = built !== '.' && dirName(built) === dirName(dir);
  return isBeside && bases.length > 0 ? bases.map(({ target }) => target) : [built];
}

function textOf(value: Value): string {
  return `${renderYaml(value).trimEnd()}\n`;
}
