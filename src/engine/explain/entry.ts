// The entries of the catalogue, and what their examples are made of.
import type { Files, PatchType } from '../api.ts';
import { SCRIPT_FILE } from '../input.ts';
import type { ToolInput } from '../stages.ts';

export type Speaker = 'kustomize' | 'kubectl' | 'server' | 'flux' | 'argocd' | 'patchlab';

/** One cause of a diagnostic. A code may have several. Its texts put code between backticks. */
export interface Entry {
  readonly code: string;
  readonly title: string;
  /** The cause, then the way out. */
  readonly explanation: string;
  /** What each of them prints, with `…` for the parts that vary. */
  readonly messages?: Partial<Record<Speaker, readonly string[]>>;
  /**
   * A regular expression. Of the entries that share a message, those whose sign the pasted text shows come first. An
   * entry with a sign and no messages is a possible cause of any message that shows the sign.
   */
  readonly sign?: string;
  /** An input that draws this code. It is a function so that the engine's bundles can drop the entry. */
  readonly example: () => ToolInput;
}

export interface Section {
  readonly title: string;
  /** A code with several causes has a list. */
  readonly entries: readonly (Entry | readonly Entry[])[];
}

export const DEPLOYMENT = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  selector:
    matchLabels: {app: api}
  template:
    metadata:
      labels: {app: api}
    spec:
      containers:
      - name: api
        image: shop/api:1.4.0
        args: [--port=8080, --store=disk, --quiet]
        env:
        - {name: MODE, value: live}
        ports:
        - {name: http, containerPort: 8080}
`;

export const CONTAINER = '/spec/template/spec/containers/0';

export const QUEUE = `apiVersion: shop.example.com/v1
kind: Queue
metadata:
  name: orders
spec:
  consumers:
  - {name: billing, workers: 1}
  - {name: shipping, workers: 1}
`;

export function configMap(name: string, data = '  mode: live\n'): string {
  return `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n${data}`;
}

export function tree(files: Files, dir = '.'): ToolInput {
  return { tool: 'kustomize', files, dir };
}

/** A kustomization that lists `app.yaml`, and goes on with `fields`. */
export function building(fields: string, files: Files = {}): ToolInput {
  return tree({ 'kustomization.yaml': `resources:\n- app.yaml\n${fields}`, 'app.yaml': DEPLOYMENT, ...files });
}

/** An overlay in `prod`, on a base that lists `app.yaml`. */
export function layered(base: string, overlay: string, files: Files = {}): ToolInput {
  return tree(
    {
      'base/kustomization.yaml': `resources:\n- app.yaml\n${base}`,
      'base/app.yaml': DEPLOYMENT,
      'prod/kustomization.yaml': `resources:\n- ../base\n${overlay}`,
      ...files,
    },
    'prod',
  );
}

/** A kustomization that lists two copies of one base, and goes on with `fields`. */
export function twice(fields: string, files: Files): ToolInput {
  return tree({
    'kustomization.yaml': `resources:\n- blue\n- green\n${fields}`,
    'blue/kustomization.yaml': 'resources: [../base]\nnamePrefix: blue-\n',
    'green/kustomization.yaml': 'resources: [../base]\nnamePrefix: green-\n',
    'base/kustomization.yaml': 'resources: [app.yaml]\n',
    'base/app.yaml': DEPLOYMENT,
    ...files,
  });
}

/** A Flux Kustomization for the folder `shop`, whose `spec` goes on with `fields`, written from column 0. */
export function fluxApp(fields: string, files: Files = { 'shop/app.yaml': DEPLOYMENT }): ToolInput<'gitops'> {
  const spec = `interval: 10m\nprune: true\nsourceRef: {kind: GitRepository, name: flux-system}\npath: ./shop\n${fields}`;
  const head = 'apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata:\n  name: shop\nspec:\n';
  const object = head + spec.replace(/^(?=.)/gm, '  ');
  return { tool: 'gitops', via: ['cluster/shop.yaml#shop'], files: { 'cluster/shop.yaml': object, ...files } };
}

export function jsonPatch(operations: string, target = 'kind: Deployment'): ToolInput {
  return building(`patches:\n- path: patch.yaml\n  target: {${target}}\n`, { 'patch.yaml': operations });
}

export function operation(op: string, path: string, value?: string): string {
  return `- op: ${op}\n  path: ${path}\n${value === undefined ? '' : `  value: ${value}\n`}`;
}

const IDENTITY = 'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: api\n';

/** A strategic merge patch for the Deployment. Its pod spec is written from column 0. */
export function podPatch(spec: string): string {
  return `${IDENTITY}spec:\n  template:\n    spec:\n${spec.replace(/^(?=.)/gm, '      ')}`;
}

export function containerPatch(fields: string): string {
  return podPatch(`containers:\n- name: api\n${fields.replace(/^(?=.)/gm, '  ')}`);
}

export function mergePatch(patch: string, files: Files = {}, fields = ''): ToolInput {
  return building(`${fields}patches:\n- path: patch.yaml\n`, { 'patch.yaml': patch, ...files });
}

export function kubectl(type: PatchType, patch: string, resource = DEPLOYMENT): ToolInput {
  return { tool: 'kubectl', type, files: { 'resource.yaml': resource, 'patch.yaml': patch } };
}

/** kubectl commands, each without its first word, and the files that they read. */
export function script(commands: readonly string[], files: Files = { 'app.yaml': DEPLOYMENT }): ToolInput {
  return { tool: 'cluster', files: { ...files, [SCRIPT_FILE]: commands.map((one) => `kubectl ${one}\n`).join('') } };
}

/** All that a server says of any JSON patch that does not apply. */
export const REJECTED = ['the server rejected our request due to an error in our request'];

/** A Flux Kustomization with these lines under `postBuild`, for a ConfigMap with this one value. */
export function substituting(value: string, postBuild = 'substitute: {CITY: bergen}', files: Files = {}): ToolInput {
  return fluxApp(`postBuild:\n  ${postBuild}\n`, {
    'shop/app.yaml': configMap('shop', `  mode: ${value}\n`),
    ...files,
  });
}
