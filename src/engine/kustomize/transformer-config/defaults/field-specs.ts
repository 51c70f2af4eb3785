import { created, existing, inContainers, inPodSpecs } from './kinds.ts';

const ANY = [''];

export const NAME = existing(ANY, 'metadata/name');

export const NAMESPACE = [
  ...created(['Namespace'], 'metadata/name'),
  ...created(['APIService..apiregistration.k8s.io'], 'spec/service/namespace'),
  ...existing(
    ['CustomResourceDefinition..apiextensions.k8s.io'],
    'spec/conversion/webhook/clientConfig/service/namespace',
  ),
];

const TEMPLATED = ['ReplicationController.v1', 'Deployment', 'ReplicaSet', 'DaemonSet', 'Job..batch'];

export const ANNOTATIONS = [
  ...created(ANY, 'metadata/annotations'),
  ...created([...TEMPLATED, 'StatefulSet'], 'spec/template/metadata/annotations'),
  ...created(
    ['CronJob..batch'],
    'spec/jobTemplate/metadata/annotations',
    'spec/jobTemplate/spec/template/metadata/annotations',
  ),
];

export const TEMPLATE_LABELS = [
  ...created(ANY, 'metadata/labels'),
  ...created([...TEMPLATED, 'StatefulSet..apps'], 'spec/template/metadata/labels'),
  ...created(['StatefulSet..apps'], 'spec/volumeClaimTemplates[]/metadata/labels'),
  ...created(['CronJob..batch'], 'spec/jobTemplate/metadata/labels', 'spec/jobTemplate/spec/template/metadata/labels'),
];

const SCHEDULING_SELECTORS = [
  ...['podAffinity', 'podAntiAffinity'].flatMap((rule) => [
    `affinity/${rule}/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm`,
    `affinity/${rule}/requiredDuringSchedulingIgnoredDuringExecution`,
  ]),
  'topologySpreadConstraints',
].map((path) => `${path}/labelSelector/matchLabels`);

export const COMMON_LABELS = [
  ...created(['Service.v1', 'ReplicationController.v1'], 'spec/selector'),
  ...created(['Deployment', 'ReplicaSet', 'DaemonSet', 'StatefulSet..apps'], 'spec/selector/matchLabels'),
  ...inPodSpecs(['Deployment..apps', 'StatefulSet..apps'], ...SCHEDULING_SELECTORS),
  ...existing(['Job..batch', 'PodDisruptionBudget..policy'], 'spec/selector/matchLabels'),
  ...existing(['CronJob..batch'], 'spec/jobTemplate/spec/selector/matchLabels'),
  ...existing(
    ['NetworkPolicy..networking.k8s.io'],
    ...['spec', 'spec/ingress/from', 'spec/egress/to'].map((path) => `${path}/podSelector/matchLabels`),
  ),
  ...TEMPLATE_LABELS,
];

export const IMAGES = ['spec', 'spec/template/spec'].flatMap((pod) =>
  created(ANY, `${pod}/containers[]/image`, `${pod}/initContainers[]/image`, `${pod}/volumes[]/image/reference`),
);

export const REPLICAS = created(['Deployment', 'ReplicationController', 'ReplicaSet', 'StatefulSet'], 'spec/replicas');

export const VARS = [
  ...inPodSpecs(
    ['CronJob', 'DaemonSet', 'Deployment', 'Job', 'Pod', 'ReplicaSet', 'StatefulSet'],
    ...inContainers('args', 'command', 'env/value', 'volumeMounts/mountPath'),
  ),
  ...inPodSpecs(['DaemonSet', 'Deployment', 'Job', 'Pod', 'ReplicaSet'], 'volumes/nfs/server'),
  // This path matches no real CronJob, because kustomize's table omits a `spec`
  // (kustomize: api/internal/konfig/builtinpluginconsts/varreference.go).
  ...existing(['CronJob'], 'spec/jobTemplate/spec/template/volumes/nfs/server'),
  ...existing(['StatefulSet'], 'spec/volumeClaimTemplates/spec/nfs/server'),
  ...existing(['PersistentVolume'], 'spec/nfs/server'),
  ...existing(['Deployment'], 'spec/template/metadata/annotations'),
  ...existing(['Ingress'], 'spec/rules/host', 'spec/tls/hosts', 'spec/tls/secretName'),
  ...existing(['Service'], 'spec/ports/port', 'spec/ports/targetPort'),
  ...existing(ANY, 'metadata/labels', 'metadata/annotations'),
];
