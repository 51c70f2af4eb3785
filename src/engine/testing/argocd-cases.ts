// Argo CD inputs, in the form that the fixtures and their recorder share.
import { parseAllDocuments, stringify } from 'yaml';
import type { Files } from '../api.ts';

export const REPOSITORY = 'https://git.example.com/shop.git';

/** `spec` is of an Application, or with `generators` of an ApplicationSet. A `source` stands for a spec of just that. */
export interface ArgoCase {
  name: string;
  files: Record<string, string>;
  source?: object;
  spec?: { sources?: object[]; generators?: object[] };
  expect?: Answer;
}

// biome-ignore lint/suspicious/noExplicitAny: any JSON that a server prints
export type Manifest = Record<string, any>;

export type Answer = { objects: Manifest[] } | { error: string };

const DESTINATION = { server: 'https://kubernetes.default.svc', namespace: 'live' };

export function objectOf({ source, spec }: ArgoCase): Manifest {
  const inRepository = (given: object): object => ({ repoURL: REPOSITORY, targetRevision: 'HEAD', ...given });
  const head = { apiVersion: 'argoproj.io/v1alpha1', metadata: { name: 'shop', namespace: 'default' } };
  if (spec?.generators) return { ...head, kind: 'ApplicationSet', spec };
  const sources = source
    ? { source: inRepository({ path: 'shop', ...source }) }
    : { sources: spec?.sources?.map(inRepository) };
  return { ...head, kind: 'Application', spec: { project: 'default', destination: DESTINATION, ...spec, ...sources } };
}

export function inputOf(testCase: ArgoCase): { files: Files; via: string[] } {
  const text = stringify(objectOf(testCase), { version: '1.1', aliasDuplicateObjects: false });
  return { files: { ...testCase.files, 'argocd.yaml': text }, via: ['argocd.yaml#shop'] };
}

export function objectsIn(stdout: string): Manifest[] {
  return parseAllDocuments(stdout).map((document) => document.toJS());
}

/** The server adds its tracking annotation, and leaves the destination's namespace to the controller. */
export function comparable(objects: readonly Manifest[], destination = DESTINATION.namespace): Manifest[] {
  return structuredClone(objects).map(({ metadata, ...object }) => {
    const { annotations, namespace, ...rest } = metadata ?? {};
    const { 'argocd.argoproj.io/tracking-id': _, ...own } = annotations ?? {};
    const placed = namespace && namespace !== destination ? { namespace } : {};
    return { ...object, metadata: { ...rest, ...placed, ...(Object.keys(own).length > 0 && { annotations: own }) } };
  });
}
