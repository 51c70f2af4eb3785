// What the examples of this folder's entries are made of.
import type { Files } from '../../../api.ts';
import type { ToolInput } from '../../../stages.ts';
import { DEPLOYMENT } from '../../entry.ts';

const HEAD = 'apiVersion: argoproj.io/v1alpha1\nkind: KIND\nmetadata:\n  name: shop\nspec:\n';

export const PLAIN_FOLDER: Files = { 'shop/app.yaml': DEPLOYMENT };

/** A kustomization in `shop` that lists `app.yaml`, and goes on with `fields`. */
export function kustomized(fields = ''): Files {
  return { ...PLAIN_FOLDER, 'shop/kustomization.yaml': `resources:\n- app.yaml\n${fields}` };
}

function object(kind: string, spec: string, files: Files): ToolInput<'gitops'> {
  const text = HEAD.replace('KIND', kind) + indented(spec);
  return { tool: 'gitops', via: ['argocd/shop.yaml#shop'], files: { 'argocd/shop.yaml': text, ...files } };
}

function indented(text: string): string {
  return text.replace(/^(?=.)/gm, '  ');
}

function specOf(path: string, fields: string): string {
  const source = `repoURL: https://git.example.com/shop.git\npath: ${path}\n${fields}`;
  return `project: default\ndestination: {name: in-cluster, namespace: shop}\nsource:\n${indented(source)}`;
}

/** An Application whose source goes on with `fields`, written from column 0. */
export function application(fields: string, files = kustomized(), path = 'shop'): ToolInput<'gitops'> {
  return object('Application', specOf(path, fields), files);
}

/** An ApplicationSet whose `spec` starts with `fields`, and whose Applications are called `name`. */
export function applicationSet(fields: string, name: string): ToolInput<'gitops'> {
  const template = `metadata:\n  name: '${name}'\nspec:\n${indented(specOf('shop', ''))}`;
  return object('ApplicationSet', `${fields}template:\n${indented(template)}`, kustomized());
}
