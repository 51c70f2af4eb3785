import type { FieldSpec } from '../../field-paths/field-spec.ts';
import type { NameReference } from '../config.ts';
import { existing, gvk, inContainers, inPodSpecs } from './kinds.ts';

const RBAC = 'rbac.authorization.k8s.io';
const ADMISSION = 'admissionregistration.k8s.io';

const CONFIG_USERS = [
  'Pod.v1',
  'PodTemplate',
  'Deployment',
  'ReplicaSet',
  'DaemonSet',
  'StatefulSet',
  'Job',
  'CronJob',
] as const;
const POD_RUNNERS = [
  'Pod',
  'StatefulSet',
  'Deployment',
  'ReplicationController',
  'CronJob',
  'Job',
  'DaemonSet',
] as const;
const BINDINGS = [`RoleBinding..${RBAC}`, `ClusterRoleBinding..${RBAC}`];

function referent(name: string, ...referrers: FieldSpec[][]): NameReference {
  return { ...gvk(name), fieldSpecs: referrers.flat() };
}

function ingressAnnotations(...keys: string[]): FieldSpec[] {
  return existing(['Ingress'], ...keys.map((key) => `metadata/annotations/${key.replace('/', '\\/')}`));
}

export const NAME_REFERENCES: readonly NameReference[] = [
  ...['Deployment', 'ReplicationController', 'ReplicaSet', 'StatefulSet'].map((kind) =>
    referent(kind, existing(['HorizontalPodAutoscaler'], 'spec/scaleTargetRef/name')),
  ),
  referent(
    'ConfigMap.v1',
    inPodSpecs(
      CONFIG_USERS,
      'volumes/configMap/name',
      ...inContainers('env/valueFrom/configMapKeyRef/name', 'envFrom/configMapRef/name'),
      'volumes/projected/sources/configMap/name',
    ),
    existing(['Node'], 'spec/configSource/configMap'),
    existing(['Role', 'ClusterRole'], 'rules/resourceNames'),
    ingressAnnotations('nginx.ingress.kubernetes.io/fastcgi-params-configmap'),
  ),
  referent(
    'Secret.v1',
    inPodSpecs(
      CONFIG_USERS,
      'volumes/secret/secretName',
      ...inContainers('env/valueFrom/secretKeyRef/name', 'envFrom/secretRef/name'),
      'imagePullSecrets/name',
      'volumes/projected/sources/secret/name',
    ),
    // kustomize lists this field twice. So if one Secret takes another's old name, the reference is renamed twice
    // (kustomize: api/internal/konfig/builtinpluginconsts/namereference.go).
    existing(['Ingress'], 'spec/tls/secretName', 'spec/tls/secretName'),
    ingressAnnotations(
      'ingress.kubernetes.io/auth-secret',
      'nginx.ingress.kubernetes.io/auth-secret',
      'nginx.ingress.kubernetes.io/auth-tls-secret',
    ),
    existing(['ServiceAccount'], 'imagePullSecrets/name'),
    existing(
      ['StorageClass'],
      ...['secretName', 'adminSecretName', 'userSecretName', 'secretRef'].map((key) => `parameters/${key}`),
    ),
    existing(['Role', 'ClusterRole'], 'rules/resourceNames'),
    existing(['Service.v1.serving.knative.dev'], 'spec/template/spec/containers/env/valueFrom/secretKeyRef/name'),
    existing(['PersistentVolume'], 'spec/azureFile/secretName'),
  ),
  referent(
    'Service.v1',
    existing(['StatefulSet..apps'], 'spec/serviceName'),
    existing(
      ['Ingress'],
      'spec/rules/http/paths/backend/serviceName',
      'spec/backend/serviceName',
      'spec/rules/http/paths/backend/service/name',
      'spec/defaultBackend/service/name',
    ),
    existing(['APIService..apiregistration.k8s.io'], 'spec/service/name'),
    existing(
      [`ValidatingWebhookConfiguration..${ADMISSION}`, `MutatingWebhookConfiguration..${ADMISSION}`],
      'webhooks/clientConfig/service',
    ),
  ),
  referent(`Role..${RBAC}`, existing([`RoleBinding..${RBAC}`], 'roleRef/name')),
  referent(`ClusterRole..${RBAC}`, existing(BINDINGS, 'roleRef/name')),
  referent('ServiceAccount.v1', existing(BINDINGS, 'subjects'), inPodSpecs(POD_RUNNERS, 'serviceAccountName')),
  referent('PersistentVolumeClaim.v1', inPodSpecs(POD_RUNNERS, 'volumes/persistentVolumeClaim/claimName')),
  referent(
    'PersistentVolume.v1',
    existing(['PersistentVolumeClaim'], 'spec/volumeName'),
    existing(['ClusterRole'], 'rules/resourceNames'),
  ),
  referent(
    'StorageClass.v1.storage.k8s.io',
    existing(['PersistentVolume', 'PersistentVolumeClaim'], 'spec/storageClassName'),
    existing(['StatefulSet'], 'spec/volumeClaimTemplates/spec/storageClassName'),
  ),
  referent('PriorityClass.v1.scheduling.k8s.io', inPodSpecs(POD_RUNNERS, 'priorityClassName')),
  // kustomize's table has `/v1` in this group's name, so it matches nothing and the reference is never updated.
  referent('IngressClass.v1.networking.k8s.io/v1', existing(['Ingress'], 'spec/ingressClassName')),
  referent(
    `ValidatingAdmissionPolicy..${ADMISSION}`,
    existing([`ValidatingAdmissionPolicyBinding..${ADMISSION}`], 'spec/policyName'),
  ),
];
