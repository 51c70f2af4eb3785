// Resources of many kinds that refer to each other by name.

import type { Fields, Value } from '../plain-values.ts';
import type { Random } from '../random.ts';
import type { KnownResource, KustomizationBuilder } from './kustomization-builder.ts';
import { asJson, asYaml, damaged, IMAGES, NAMES, NAMESPACES, pairs, scalar, some, text } from './values.ts';

const RBAC = 'rbac.authorization.k8s.io';

const name = (random: Random): string => random.pick(NAMES.slice(0, 4));
const named = (random: Random): Fields => ({ name: name(random) });
const service = (random: Random): Fields => ({
  ...named(random),
  ...some(random, { namespace: random.pick(NAMESPACES) }),
});
const selector = (random: Random): Fields => ({ matchLabels: pairs(random) });

function container(random: Random, index: number): Fields {
  const image = random.pick(IMAGES) + random.pick(['', ':1.25', ':v1@sha256:abc', '@sha256:abc']);
  const env = (position: number): Fields => ({
    name: `VAR${position}`,
    ...random.pick<Fields>([
      { value: scalar(random) },
      { valueFrom: { [random.pick(['configMapKeyRef', 'secretKeyRef'])]: named(random) } },
    ]),
  });
  const optional = {
    args: random.several(0, 2, () => text(random)),
    env: random.several(1, 2, env),
    envFrom: [{ [random.pick(['configMapRef', 'secretRef'])]: named(random) }],
    ports: [{ containerPort: 80, ...some(random, { protocol: 'TCP' }) }],
  };
  return { name: index === 0 ? 'app' : 'app-helper', image, ...some(random, optional, 0.4) };
}

function podSpec(random: Random): Fields {
  const volume = (index: number): Fields => ({
    name: `volume${index}`,
    ...random.pick<Fields>([
      { configMap: named(random) },
      { secret: { secretName: name(random) } },
      { persistentVolumeClaim: { claimName: name(random) } },
      { projected: { sources: [{ configMap: named(random) }, { secret: named(random) }] } },
      { image: { reference: random.pick(IMAGES) } },
    ]),
  });
  const optional = {
    initContainers: random.chance(0.2) ? null : [container(random, 0)],
    volumes: random.several(1, 2, volume),
    serviceAccountName: name(random),
    priorityClassName: name(random),
    imagePullSecrets: [named(random)],
    topologySpreadConstraints: [
      { topologyKey: 'zone', whenUnsatisfiable: 'DoNotSchedule', labelSelector: selector(random) },
    ],
    affinity: {
      podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ labelSelector: selector(random) }] },
    },
  };
  return { containers: random.several(1, 2, (index) => container(random, index)), ...some(random, optional, 0.22) };
}

function workload(random: Random, more: Fields = {}): Fields {
  // Using one object in both places makes the YAML writer emit an anchor and an alias.
  const labels = pairs(random);
  const template = {
    ...some(random, { metadata: { labels, ...some(random, { annotations: pairs(random) }) } }),
    spec: podSpec(random),
  };
  return { spec: { ...some(random, { replicas: 2, selector: { matchLabels: labels }, ...more }), template } };
}

function binding(random: Random): Fields {
  const subject = (): Fields => ({
    kind: random.pick(['ServiceAccount', 'ServiceAccount', 'User']),
    ...service(random),
  });
  const roleRef = {
    ...some(random, { apiGroup: RBAC }, 0.9),
    kind: random.pick(['Role', 'ClusterRole']),
    ...named(random),
  };
  return { roleRef, subjects: random.several(1, 2, subject) };
}

function configMap(random: Random): Fields {
  const settings = { db: { host: scalar(random), port: 5432 }, hosts: [{ name: 'app', url: text(random) }] };
  const commented = asYaml(random, settings).replace(
    /^(.*port.*)$/m,
    random.pick(['$1', '$1 # usual', '\n  # The port\n$1']),
  );
  const embedded = { 'app.json': asJson(settings, random.pick([0, 2])), 'app.yaml': commented };
  return { data: { key: scalar(random), ...some(random, embedded, 0.4) } };
}

const role = (random: Random): Fields => ({ rules: [{ resourceNames: [name(random), name(random)] }] });
const nothing = (): Fields => ({});

const KINDS: Record<string, (random: Random) => Fields> = {
  'apps/v1 Deployment': workload,
  'v1 ConfigMap': configMap,
  'v1 Secret': (random) => ({ stringData: { key: text(random) } }),
  'v1 ServiceAccount': (random) => some(random, { imagePullSecrets: [named(random)] }),
  'v1 Service': (random) => ({
    spec: { ports: [{ name: 'http', port: 80 }], ...some(random, { selector: pairs(random) }) },
  }),
  'example.com/v1 Runner': (random) => ({
    spec: {
      image: random.pick(IMAGES),
      config: named(random),
      steps: random.several(1, 2, (index) => ({ name: `step${index}`, run: scalar(random) })),
      ...some(random, { pod: podSpec(random) }),
    },
  }),
  [`${RBAC}/v1 RoleBinding`]: binding,
  [`${RBAC}/v1 ClusterRoleBinding`]: binding,
  [`${RBAC}/v1 Role`]: role,
  [`${RBAC}/v1 ClusterRole`]: role,
  'apps/v1 StatefulSet': (random) =>
    workload(random, {
      serviceName: name(random),
      volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: { storageClassName: name(random) } }],
    }),
  'apps/v1 DaemonSet': workload,
  'apps/v1 ReplicaSet': workload,
  'v1 ReplicationController': (random) => workload(random, { selector: pairs(random) }),
  'batch/v1 Job': workload,
  'batch/v1 CronJob': (random) => ({ spec: { schedule: '*/5 * * * *', jobTemplate: workload(random) } }),
  'v1 Pod': (random) => ({ spec: podSpec(random) }),
  'v1 Namespace': nothing,
  'v1 PersistentVolume': (random) => ({ spec: { storageClassName: name(random) } }),
  'v1 PersistentVolumeClaim': (random) => ({ spec: { volumeName: name(random), storageClassName: name(random) } }),
  'storage.k8s.io/v1 StorageClass': (random) => ({ parameters: { secretName: name(random) } }),
  'scheduling.k8s.io/v1 PriorityClass': nothing,
  'autoscaling/v2 HorizontalPodAutoscaler': (random) => ({
    spec: { scaleTargetRef: { kind: 'Deployment', ...named(random) } },
  }),
  'policy/v1 PodDisruptionBudget': (random) => ({ spec: { selector: selector(random) } }),
  'networking.k8s.io/v1 NetworkPolicy': (random) => ({
    spec: { podSelector: {}, ingress: [{ from: [{ podSelector: selector(random) }] }] },
  }),
  'networking.k8s.io/v1 Ingress': (random) => ({
    spec: {
      tls: [{ secretName: name(random) }],
      rules: [{ host: text(random), http: { paths: [{ backend: { service: named(random) } }] } }],
    },
  }),
  'apiregistration.k8s.io/v1 APIService': (random) => ({ spec: { service: service(random) } }),
  'admissionregistration.k8s.io/v1 MutatingWebhookConfiguration': (random) => ({
    webhooks: [{ name: 'hook', clientConfig: { service: service(random) } }],
  }),
  'apiextensions.k8s.io/v1 CustomResourceDefinition': (random) => ({
    spec: { conversion: { webhook: { clientConfig: { service: service(random) } } } },
  }),
};

function randomResource(random: Random): KnownResource {
  const [type, body] = random.pick(Object.entries(KINDS).slice(0, random.pick([2, 8, Infinity])));
  const [apiVersion = '', kind = ''] = type.split(' ');
  const id = { name: random.pick(NAMES), ...(random.chance(0.25) && { namespace: random.pick(NAMESPACES) }) };
  const local = random.chance(0.04) && { 'config.kubernetes.io/local-config': random.pick(['true', 'true', 'false']) };
  const annotations = local || random.pick<Value>([pairs(random, scalar), pairs(random), {}, null]);
  const metadata = {
    ...id,
    ...some(random, { labels: pairs(random, scalar) }),
    ...some(random, { annotations }, local ? 1 : 0.3),
  };
  return { apiVersion, kind, ...id, value: { apiVersion, kind, metadata, ...body(random) } };
}

/** One file: YAML documents, JSON, or a List. */
export function addResources(builder: KustomizationBuilder): void {
  const { random } = builder;
  const resources = random
    .several(1, 4, () => randomResource(random))
    .filter(({ kind, name }) => builder.claim(`${kind} ${name}`));
  builder.known.push(...resources);
  const values = resources.map(({ value }) => damaged(random, value, 0.12));
  const documents = random.chance(0.12) ? [{ apiVersion: 'v1', kind: 'List', items: values }] : values;
  const texts = documents.map((document) =>
    random.chance(0.1) ? `${asJson(document, 2)}\n` : asYaml(random, document),
  );
  builder.add('resources', builder.file('resources', texts.join('---\n')));
}
