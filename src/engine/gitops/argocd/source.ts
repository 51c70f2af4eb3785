// What a source amounts to in its folder: its settings, and the tool that renders it.
import { fail, within } from '../../failure.ts';
import { decode, decodedOver } from '../../kustomize/decoding/decode.ts';
import { entryOf, scalarOf } from '../../kustomize/decoding/shape.ts';
import { isKustomization } from '../../kustomize/files/file-names.ts';
import { joinPath } from '../../kustomize/files/paths.ts';
import { applyMergePatch } from '../../patch/merge-patch.ts';
import { childrenOf, get, isNull, type Node, withoutField } from '../../yaml/node.ts';
import { readYamlAsJson } from '../../yaml/read-json.ts';
import type { Rendering } from '../rendering.ts';
import { type AppSource, deployedSource, SOURCE } from './application.ts';
import { SOURCE_TYPES, type SourceType } from './failures.ts';

/** argo-cd: util/app/path/path.go */
export function folderOf(source: AppSource, rendering: Rendering): string {
  const deployed = deployedSource(source.node);
  const root = rendering.rootOf(deployed);
  const at = scalarOf(source, 'path');
  if (at.text.startsWith('/')) fail({ kind: 'argocd-path-invalid', at, problem: 'absolute' });
  if (/^\.\.(?:\/|$)/.test(joinPath(at.text))) fail({ kind: 'argocd-path-invalid', at, problem: 'outside' });
  const dir = joinPath(root, at.text);
  const entry = rendering.loader.probe(dir);
  if (entry !== 'folder')
    fail({ kind: 'argocd-path-invalid', at, problem: entry === 'missing' ? entry : 'file', source: deployed });
  return dir;
}

const SWITCHES = /^(?:force|label|commonAnnotationsEnvsubst)/;

/**
 * The controller takes options that set nothing, such as `directory: {recurse: false}`, out of a lone source, so they
 * do not choose its tool. It leaves those of `sources` in (argo-cd: util/argo/argo.go, NormalizeApplicationSpec).
 */
export function normalised(source: AppSource): AppSource {
  const idle = (['kustomize', 'helm', 'directory'] as const).filter((type) => {
    const options = get(source.node, type);
    return (
      options?.kind === 'map' && options.keys.every(({ text }) => SWITCHES.test(text) || isZero(get(options, text)))
    );
  });
  return idle.length > 0 ? decode(SOURCE, idle.reduce(withoutField, source.node), 'yaml') : source;
}

function isZero(node: Node | undefined): boolean {
  if (node?.kind === 'scalar') return isNull(node) || node.text === (node.tag === 'bool' ? 'false' : '');
  return node?.kind === 'map' ? node.values.every(isZero) : !node || childrenOf(node).length === 0;
}

/** Files in the folder are merged over the source, and win. Argo CD Image Updater writes its changes back this way. */
export function withSourceFiles(
  source: AppSource,
  dir: string,
  name: string,
  { loader, events }: Rendering,
): AppSource {
  const { repoURL, path, targetRevision, chart } = source;
  return ['.argocd-source.yaml', `.argocd-source-${name}.yaml`].reduce((before, fileName) => {
    const file = loader.probe(joinPath(dir, fileName));
    if (typeof file !== 'object') return before;
    const shown = loader.tree.absolute(file.source.file);
    return within(`error getting app source type: error while parsing source parameters: ${shown}`, () => {
      const patch = readYamlAsJson(file.source);
      if (isNull(patch)) fail({ kind: 'argocd-source-file-empty', at: { source: file.source, start: 0, end: 0 } });
      events.push({ kind: 'argocd-source-file', document: patch });
      // The result is decoded into the old source, so `null` removes nothing, and list items merge by position.
      const merged = decode(SOURCE, decodedOver(before.node, applyMergePatch(before.node, patch).after), 'yaml');
      return { ...merged, repoURL, path, targetRevision, chart };
    });
  }, source);
}

/** Options name the tool. Without any, the last of the folder's telling files does (argo-cd: util/app/discovery/discovery.go). */
export function typeOf(source: AppSource, names: readonly string[]): SourceType {
  const types = SOURCE_TYPES.filter((type) => source[type]);
  if (types[1]) fail({ kind: 'argocd-source-types', at: entryOf(source, types[1])?.[0] ?? source.node, source, types });
  const telling = names.findLast((name) => name.endsWith('Chart.yaml') || isKustomization(name));
  return types[0] ?? (telling ? (isKustomization(telling) ? 'kustomize' : 'helm') : 'directory');
}
