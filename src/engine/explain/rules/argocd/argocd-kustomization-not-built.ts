import { chosenFiles } from '../../../gitops/argocd/directory.ts';
import { entryOf, spanOf } from '../../../kustomize/decoding/shape.ts';
import { idOf } from '../../../resource/identity.ts';
import type { MapNode } from '../../../yaml/node.ts';
import type { Entry } from '../../entry.ts';
import { candidate, type Finding, warning } from '../../finding.ts';
import { argoEvents } from '../../shared/argocd.ts';
import { remove, replaceValue } from '../../shared/edits.ts';
import { dirName, isKustomization, joinPath } from '../../shared/files.ts';
import { headOf } from '../../shared/spans.ts';
import type { Trace } from '../../shared/steps.ts';
import { code } from '../../shared/wording.ts';
import { application } from './examples.ts';

export const ARGOCD_KUSTOMIZATION_NOT_BUILT: Entry = {
  code: 'argocd-kustomization-not-built',
  title: 'Argo CD reads a kustomization as a manifest',
  explanation:
    '`directory` options turn kustomize off, for subfolders too. The kustomization is then sent to the cluster, which has no such kind. Remove the options, and point `path` at the kustomization.',
  messages: {
    argocd: [
      'could not find kustomize.config.k8s.io/Kustomization',
      'no matches for kind "Kustomization" in version "kustomize.config.k8s.io',
    ],
  },
  example: () => application('directory: {recurse: true}\n'),
};

export function unbuiltKustomizations(trace: Trace): Finding[] {
  return argoEvents(trace, 'argocd-source').flatMap(({ source, files, resources = [] }) => {
    if (!files) return [];
    const found = chosenFiles(files, source).filter(isKustomization);
    const file = found.find((path) => dirName(path) === '.') ?? found[0];
    const at = entryOf(source, 'directory')?.[0];
    if (!file || !at) return resources.flatMap(({ node }) => misnamed(node));
    const path = joinPath(source.path, dirName(file));
    return warning('argocd-kustomization-not-built', {
      message: `${code(joinPath(source.path, file))} is not built`,
      at,
      label: 'turns kustomize off',
      why: 'With `directory` options, Argo CD applies each file as it is. Nothing that a kustomization sets takes effect, and a cluster refuses the kustomization itself.',
      candidates() {
        if (dirName(file) === '.')
          return candidate('Remove `directory`, so that kustomize builds the folder', remove(at));
        return found.length > 1
          ? []
          : candidate(
              `Remove \`directory\`, and deploy only ${code(path)}`,
              remove(at),
              replaceValue(spanOf(source, 'path'), path),
            );
      },
    });
  });
}

function misnamed(resource: MapNode): Finding[] {
  const { source } = resource;
  if (!source || idOf(resource).group !== 'kustomize.config.k8s.io') return [];
  const file = joinPath(dirName(source.file), 'kustomization.yaml');
  return warning('argocd-kustomization-not-built', {
    message: `${code(source.file)} is not built`,
    at: headOf(resource),
    label: 'read as a manifest',
    why: 'Argo CD runs kustomize only for a file called `kustomization.yaml`, `kustomization.yml` or `Kustomization`.',
    candidates: () => ({
      title: 'Rename it to `kustomization.yaml`',
      changes: { [source.file]: null, [file]: source.text },
    }),
  });
}
