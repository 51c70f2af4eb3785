// A repository laid out as `flux bootstrap` leaves it, with two clusters, and an Application for the same folder.
import { stringify } from 'yaml';

export function fluxObject(name: string, spec: object, source = 'flux-system'): string {
  return stringify({
    apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
    kind: 'Kustomization',
    metadata: { name, namespace: 'flux-system' },
    spec: { interval: '10m', prune: true, sourceRef: { kind: 'GitRepository', name: source }, ...spec },
  });
}

export function application(name: string, source: object): string {
  return stringify({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name, namespace: 'argocd' },
    spec: {
      project: 'default',
      source: { repoURL: 'https://git.example.com/shop.git', ...source },
      destination: { name: 'in-cluster', namespace: 'shop' },
    },
  });
}

export const WEB = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  template:
    spec:
      containers:
      - name: web
        image: shop/web:1
        args:
        - --host=\${HOST}
        - --partner=\${PARTNER}
`;

export const MORE_REPLICAS = {
  target: { kind: 'Deployment' },
  patch: '- op: replace\n  path: /spec/replicas\n  value: 3',
};

function cluster(name: string): Record<string, string> {
  const substituteFrom = [
    { kind: 'ConfigMap', name: 'settings' },
    { kind: 'Secret', name: 'private' },
  ];
  const spec = { path: './apps/web', targetNamespace: 'shop', postBuild: { substituteFrom } };
  return {
    [`clusters/${name}/flux-system/gotk-sync.yaml`]: fluxObject('flux-system', { path: `./clusters/${name}` }),
    [`clusters/${name}/web.yaml`]: fluxObject(
      'web',
      name === 'production' ? { ...spec, patches: [MORE_REPLICAS] } : spec,
    ),
    [`clusters/${name}/settings.yaml`]: `apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: flux-system}
data:
  HOST: ${name}.example.com
`,
    [`clusters/${name}/private.yaml`]: `apiVersion: v1
kind: Secret
metadata: {name: private, namespace: flux-system}
stringData:
  PARTNER: ENC[AES256_GCM,data:c2VjcmV0,iv:aXY=,tag:dGFn,type:str]
sops:
  mac: ENC[AES256_GCM,data:bWFj,iv:aXY=,tag:dGFn,type:str]
`,
  };
}

export const FLEET: Record<string, string> = {
  ...cluster('dev'),
  ...cluster('production'),
  'apps/web/kustomization.yaml': 'resources:\n- deployment.yaml\n',
  'apps/web/deployment.yaml': WEB,
  'notes.md': 'Read by no build.\n',
};

export const PRODUCTION_WEB = ['clusters/production/flux-system/gotk-sync.yaml#flux-system', 'web'];
