// A source without a tool: the manifests in a folder (argo-cd: reposerver/repository/repository.go, findManifests).
import { attempt, fail, Stop, within } from '../../failure.ts';
import { goJsonType, goQuote } from '../../go-format.ts';
import { documentsOf, withLastLineEnded } from '../../kubectl/documents.ts';
import { baseName, joinPath } from '../../kustomize/files/paths.ts';
import { LIMITS } from '../../limits.ts';
import { memoize } from '../../memoize.ts';
import { idOf } from '../../resource/identity.ts';
import type { Resource } from '../../resource/resource.ts';
import { jsonText } from '../../yaml/json-form.ts';
import { get, isNull, itemsOf, type MapNode, type Node, type Source, type Span, stringNode } from '../../yaml/node.ts';
import { reader } from '../../yaml/read.ts';
import { readJson } from '../../yaml/read-json.ts';
import type { Rendering } from '../rendering.ts';
import type { Repository } from '../repository.ts';
import type { AppSource } from './application.ts';
import { fileGlob } from './glob.ts';

const MANIFEST = /\.(?:ya?ml|json|jsonnet)$/;

export const SKIP_MARKER = '+argocd:skip-file-rendering';

/** By their paths from `dir`, in the order of reading. */
export function manifestFiles(dir: string, recurse: boolean, repository: Repository): string[] {
  const { tree } = repository;
  return repository.list(dir).flatMap((name) => {
    const path = joinPath(dir, name);
    if (tree.entry(path) !== 'folder') return MANIFEST.test(name) ? name : [];
    // Go's walk does not follow a link to a folder.
    const enters = recurse && tree.real(path) === joinPath(tree.real(dir), name);
    return enters ? manifestFiles(path, true, repository).map((file) => `${name}/${file}`) : [];
  });
}

export function chosenFiles(files: readonly string[], { directory }: AppSource): string[] {
  const [include, exclude] = [directory?.include, directory?.exclude].map((glob) =>
    glob ? fileGlob(glob) : undefined,
  );
  return files.filter((file) => !exclude?.test(file) && (include?.test(file) ?? true));
}

/** `key` tells the source from the Application's others. */
export function loadFiles(
  files: readonly string[],
  dir: string,
  at: Span,
  key: string,
  rendering: Rendering,
): Resource[] {
  const resources: Resource[] = [];
  for (const file of files) {
    rendering.step({ action: 'load', title: `load ${file}`, at }, (changes) => {
      const { source: text } = rendering.loader.read(stringNode(joinPath(dir, file), at));
      const seen = new Map<string, number>();
      for (const node of text.text.includes(SKIP_MARKER) ? [] : readManifests(text)) {
        const { kind, group, namespace, name } = idOf(node);
        const id = [key, file, kind, group, namespace, name].join('\n');
        seen.set(id, (seen.get(id) ?? 0) + 1);
        const after: Resource = { node, lineage: `${id}\n${seen.get(id)}`, verbatim: true };
        changes.push({ before: null, after });
        if (resources.push(after) > LIMITS.resources) fail({ kind: 'limit-exceeded', at: node, limit: 'resources' });
      }
    });
  }
  return resources;
}

const readManifests = reader((source): readonly MapNode[] => {
  const name = goQuote(baseName(source.file));
  const objects = source.file.endsWith('.json') ? [jsonObject(source, name)] : yamlObjects(source, name);
  return objects.flatMap(itemsOrSelf);
});

/** A file that fails before it gives an object is skipped, unless it has the three words of a manifest. */
function yamlObjects(source: Source, name: string): MapNode[] {
  const objects: MapNode[] = [];
  const stop = attempt(() =>
    within(`Failed to unmarshal ${name}: failed to unmarshal manifest`, () => {
      for (const document of documentsOf(withEndedLine(source)))
        if (!isNull(document))
          objects.push(within('error unmarshaling JSON: while decoding JSON', () => withKind(document)));
    }),
  );
  if (!(stop instanceof Stop)) return objects;
  const looksLikeManifest = ['apiVersion:', 'kind:', 'metadata:'].every((word) => source.text.includes(word));
  if (objects.length > 0 || looksLikeManifest || stop.failure.kind === 'limit-exceeded') throw stop;
  return [];
}

const withEndedLine = memoize((source: Source): Source => {
  const text = withLastLineEnded(source.text);
  return text === source.text ? source : { ...source, text };
});

function jsonObject(source: Source, name: string): MapNode {
  const value = attempt(() => readJson(source, source.text.startsWith('\ufeff') ? 1 : 0));
  if (!(value instanceof Stop)) {
    const prefix =
      value.kind === 'map' ? 'error unmarshaling manifest into unstructured' : `Failed to unmarshal ${name}`;
    return within(prefix, () => withKind(value));
  }
  const { failure } = value;
  if (failure.kind !== 'json-syntax' || !failure.problem.endsWith('after top-level value'))
    throw value.wrapped(
      (message) =>
        `Failed to unmarshal ${name}: ${message.replace('unexpected end of JSON input', source.text.trim() ? 'unexpected EOF' : 'EOF')}`,
    );
  const problem = `Found multiple objects in ${name}. Only single objects are allowed in JSON files.`;
  return fail({ kind: 'argocd-not-a-manifest', at: failure.at, problem, isSecond: true });
}

function withKind(node: Node): MapNode {
  const kind = get(node, 'kind');
  // An `apiVersion` that cannot be read hides the kind too.
  const hasKind =
    kind?.kind === 'scalar' && kind.tag === 'str' && kind.text !== '' && !idOf(node).version.includes('/');
  if (node.kind === 'map' && hasKind) return node;
  const problem =
    node.kind === 'map'
      ? `Object 'Kind' is missing in '${jsonText(node)}'`
      : `json: cannot unmarshal ${goJsonType(node)} into Go value of type map[string]interface {}`;
  return fail({ kind: 'argocd-not-a-manifest', at: node, problem });
}

/** Any object with a list under `items` is a List, whatever its kind. */
function itemsOrSelf(node: MapNode): readonly MapNode[] {
  const items = get(node, 'items');
  if (items?.kind === 'list')
    return within('error unmarshaling manifest into unstructured', () => itemsOf(items).map(withKind));
  return isNull(items) && !get(node, 'spec') && !get(node, 'status') ? [] : [node];
}
