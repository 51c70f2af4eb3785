import type { PatchType } from '../../engine/api.ts';
import { baseName, PATCH_FILE, RESOURCE_FILE } from '../../engine/exports/files.ts';
import { capitalised } from '../../engine/exports/support.ts';
import { DEFAULTS, type Workspace } from '../workspace.ts';
import { sortOf } from './classify.ts';
import type { Block, Call } from './scan.ts';
import { readArguments } from './shell.ts';

const VALUED =
  '-p --patch --patch-file --type -f --filename -n --namespace -o --output --context --kubeconfig --subresource'.split(
    ' ',
  );

/** The kinds that people patch most, with their short names, by apiVersion. */
const KINDS = Object.entries({
  v1: 'Pod:po Service:svc ConfigMap:cm Secret Namespace:ns Node:no ServiceAccount:sa PersistentVolume:pv PersistentVolumeClaim:pvc',
  'apps/v1': 'Deployment:deploy StatefulSet:sts DaemonSet:ds ReplicaSet:rs',
  'batch/v1': 'Job CronJob:cj',
  'autoscaling/v2': 'HorizontalPodAutoscaler:hpa',
  'networking.k8s.io/v1': 'Ingress:ing NetworkPolicy:netpol',
  'rbac.authorization.k8s.io/v1': 'Role RoleBinding ClusterRole ClusterRoleBinding',
  'storage.k8s.io/v1': 'StorageClass:sc',
  'apiextensions.k8s.io/v1': 'CustomResourceDefinition:crd',
}).flatMap(([apiVersion, kinds]) =>
  kinds.split(' ').map((names) => {
    const [kind = '', short] = names.split(':');
    return { apiVersion, kind, short };
  }),
);

export function kubectlWorkspace(resource: string, patchType: PatchType, patch: string): Workspace {
  return { ...DEFAULTS, mode: 'kubectl', patchType, files: { [RESOURCE_FILE]: resource, [PATCH_FILE]: patch } };
}

/** The workspace for a `kubectl patch` command. A resource that the report does not show starts as a bare one. */
export function readKubectlCall({ words, input, after }: Call, blocks: readonly Block[]): Workspace | undefined {
  const { operands, options } = readArguments(words.slice(1), VALUED);
  if (operands[0] !== 'patch') return undefined;
  const nearestFirst = [...blocks.slice(0, after).reverse(), ...blocks.slice(after)];
  const named = (path: string | undefined): string | undefined =>
    path === '/dev/stdin'
      ? input
      : path && nearestFirst.find((block) => baseName(block.path ?? '') === baseName(path))?.content.toString();
  const patch = options.get('-p') ?? options.get('--patch') ?? named(options.get('--patch-file'));
  if (patch === undefined) return undefined;

  const [type = '', name = 'example'] = operands.slice(1).flatMap((operand) => operand.split('/'));
  const { apiVersion, kind } = kindCalled(type);
  const documents = nearestFirst
    .flatMap(({ content }) => content.toString().split(/^---\s*\n/m))
    .filter((text) => sortOf(text) === 'manifest' && text !== patch);
  const ofKind = documents.filter((text) => type === '' || kindOf(text).toLowerCase() === kind.toLowerCase());
  const resource =
    named(options.get('-f') ?? options.get('--filename')) ??
    ofKind.find((text) => text.includes(name)) ??
    ofKind[0] ??
    `# Paste the resource here: kubectl get ${`${type} ${name}`.replace(/\s+/g, ' ')} -o yaml\napiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${JSON.stringify(name).replace(/^"([a-z][\w.-]*)"$/, '$1')}\n`;
  const patchType = (['json', 'merge'] as const).find((known) => known === options.get('--type')?.toLowerCase());
  return kubectlWorkspace(resource, patchType ?? 'strategic', patch.endsWith('\n') ? patch : `${patch}\n`);
}

function kindOf(manifest: string): string {
  return /^kind: *["']?(\w+)|"kind": *"(\w+)/m.exec(manifest)?.slice(1).join('') ?? '';
}

function kindCalled(type: string): { apiVersion: string; kind: string } {
  const [name = '', ...group] = type.toLowerCase().split('.');
  const singulars = [name, name.replace(/s$/, ''), name.replace(/es$/, ''), name.replace(/ies$/, 'y')];
  const known = KINDS.find(({ kind, short }) => short === name || singulars.includes(kind.toLowerCase()));
  const kind = capitalised(singulars[1] || 'example');
  return known ?? { apiVersion: `${group.join('.') || 'example.com'}/v1`, kind };
}
