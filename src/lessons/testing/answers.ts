// Answers that learners might give, besides each lesson's own solution.
import type { PatchType } from '../../engine/api.ts';
import { findLesson } from '../course.ts';
import type { Texts } from '../lesson.ts';

export interface Answer {
  readonly lesson: string;
  readonly name: string;
  readonly files: Texts;
  readonly patchType?: PatchType;
}

const patch = (text: string): Texts => ({ 'patch.yaml': text });
const webPatch = (podSpec: string): Texts =>
  patch(`{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: ${podSpec}}`);

/** An answer that is a lesson's start with one edit to one file. */
function editing(lesson: string, path: string, from: string | RegExp, to: string): Pick<Answer, 'lesson' | 'files'> {
  const { given, start } = findLesson(lesson) ?? {};
  return { lesson, files: { [path]: ({ ...given, ...start }[path] ?? '').replace(from, to) } };
}

export const RIGHT_ANSWERS: readonly Answer[] = [
  {
    lesson: 'defaults',
    name: '$retainKeys',
    files: patch('spec: {strategy: {$retainKeys: [type], type: Recreate}}'),
  },
  {
    lesson: 'defaults',
    name: 'replacing the map',
    files: patch('spec: {strategy: {$patch: replace, type: Recreate}}'),
  },
  {
    name: 'only what it owns',
    ...editing('field-ownership', 'v2.yaml', '  replicas: 2\n', '  # The autoscaler owns replicas.\n'),
  },
  {
    lesson: 'transformer-order',
    name: 'a value from a resource that is not printed',
    files: {
      'kustomization.yaml': `namePrefix: prod-
resources: [base, patch.yaml]
replacements:
  - source: {kind: Sizes, fieldPath: web}
    targets: [{select: {kind: Deployment}, fieldPaths: [spec.replicas]}]`,
      ...patch(`apiVersion: example.com/v1
kind: Sizes
metadata: {name: sizes, annotations: {config.kubernetes.io/local-config: "true"}}
web: 5`),
    },
  },
  {
    lesson: 'pointers',
    name: 'add, as JSON',
    files: patch('[{"op": "add", "path": "/spec/containers/1/image", "value": "envoy:1.31"}]'),
  },
  {
    lesson: 'add-overwrites',
    name: 'the whole map',
    files: patch('- {op: add, path: /metadata/annotations, value: {owner: payments, tier: frontend, oncall: alice}}'),
  },
  {
    lesson: 'missing-parents',
    name: 'an empty map first',
    files: patch(`- {op: add, path: /spec/template/spec/containers/0/resources/limits, value: {}}
- {op: add, path: /spec/template/spec/containers/0/resources/limits/memory, value: 256Mi}`),
  },
  {
    lesson: 'annotations-puzzle',
    name: 'a strategic merge',
    files: patch(`kind: Deployment
metadata: {name: web, annotations: {team: payments}}
spec: {template: {metadata: {annotations: {team: payments}}}}`),
  },
  {
    lesson: 'appending',
    name: 'by position',
    files: patch('- {op: add, path: /spec/template/spec/containers/0/args/2, value: --verbose}'),
  },
  {
    lesson: 'shifting-indexes',
    name: 'position 0 twice',
    files: patch('- {op: remove, path: /spec/template/spec/containers/0/env/0}\n'.repeat(2)),
  },
  {
    lesson: 'test-guards',
    name: 'a test of the image',
    files: patch(`- {op: test, path: /spec/template/spec/containers/1/image, value: "busybox:1.36"}
- {op: remove, path: /spec/template/spec/containers/1}`),
  },
  {
    lesson: 'merge-keys',
    name: 'in another order',
    files: patch(`spec:
  template:
    spec:
      containers:
        - {name: proxy, image: "envoy:1.31"}
        - {name: app, env: [{name: MODE}, {name: REGION, value: eu-west}]}`),
  },
  {
    lesson: 'unkeyed-lists',
    name: 'the Secret first',
    files: patch(
      'spec: {template: {spec: {containers: [{name: app, envFrom: [secretRef: {name: credentials}, configMapRef: {name: settings}]}]}}}',
    ),
  },
  {
    lesson: 'patch-delete',
    name: 'replacing the list',
    files: webPatch('{containers: [$patch: replace, {name: app, image: "shop:1.4"}]}'),
  },
  {
    lesson: 'patch-replace',
    name: 'deleting one by one',
    files: webPatch(`{nodeSelector: {pool: spot, disk: null, zone: null},
  imagePullSecrets: [name: mirror, {name: hub, $patch: delete}, {name: legacy, $patch: delete}]}`),
  },
  {
    lesson: 'custom-resources',
    name: 'a JSON patch',
    files: {
      'kustomization.yaml': 'resources: [broker.yaml]\npatches: [{path: patch.yaml, target: {kind: Broker}}]',
      ...patch('- {op: replace, path: /spec/queues/0/size, value: 500}'),
    },
  },
  {
    lesson: 'targets',
    name: 'a regular expression',
    files: {
      'kustomization.yaml':
        'resources: [deployments.yaml]\npatches: [{path: patch.yaml, target: {name: shop-(api|web)}}]',
    },
  },
  {
    lesson: 'transformer-order',
    name: 'the original name',
    files: patch('{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 5}}'),
  },
];

/** Each with a part of what the check should say. */
export const WRONG_ANSWERS: readonly (Answer & { readonly told: string })[] = [
  { name: 'an empty value', told: '`debug`', ...editing('three-way-merge', 'v2.yaml', /$/, '  debug: ""\n') },
  {
    name: 'deleting all the data',
    told: 'missing',
    ...editing('three-way-merge', 'v2.yaml', /data:\n +region.*/, 'data: null'),
  },
  {
    name: 'skipping the patch',
    told: '`commands.sh` is given',
    ...editing('three-way-merge', 'commands.sh', /kubectl patch.*\n/, ''),
  },
  {
    lesson: 'defaults',
    name: 'an empty map',
    told: 'A command fails',
    files: patch('spec: {strategy: {type: Recreate, rollingUpdate: {}}}'),
  },
  {
    lesson: 'defaults',
    name: 'deleting the strategy',
    told: 'should be `Recreate`',
    files: patch('spec: {strategy: null}'),
  },
  {
    name: 'no selector',
    told: 'A command fails',
    ...editing('immutable-fields', 'v2.yaml', / {2}selector:.*?(?= {2}template)/s, ''),
  },
  {
    name: 'another name',
    told: 'should not be in the output',
    ...editing('immutable-fields', 'v2.yaml', 'name: web', 'name: web2'),
  },
  {
    name: 'the label only in the selector',
    told: 'A command fails',
    ...editing('immutable-fields', 'v2.yaml', '        tier: frontend\n', ''),
  },
  {
    name: "today's number",
    told: 'right today',
    ...editing('field-ownership', 'v2.yaml', 'replicas: 2', 'replicas: 5'),
  },
  {
    name: 'force',
    told: '`commands.sh` is given',
    ...editing('field-ownership', 'commands.sh', 'v2.yaml', 'v2.yaml --force-conflicts'),
  },
  {
    lesson: 'missing-parents',
    name: 'too short a path',
    told: '`requests`',
    files: patch('- {op: add, path: /spec/template/spec/containers/0/resources, value: {limits: {memory: 256Mi}}}'),
  },
  {
    lesson: 'appending',
    name: 'at the front',
    told: 'order',
    files: patch('- {op: add, path: /spec/template/spec/containers/0/args/0, value: --verbose}'),
  },
  {
    lesson: 'missing-lists',
    name: 'the whole list',
    told: 'relay-settings',
    files: patch('- {op: add, path: /spec/containers/0/envFrom, value: [configMapRef: {name: shared}]}'),
  },
  {
    lesson: 'test-guards',
    name: 'a test of something else',
    told: 'should fail',
    files: patch(`- {op: test, path: /spec/template/spec/containers/0/name, value: app}
- {op: remove, path: /spec/template/spec/containers/1}`),
  },
  {
    lesson: 'merge-patch',
    name: 'another type of patch',
    told: 'merge patch',
    patchType: 'strategic',
    files: patch('data: {debug: null, logLevel: warn}'),
  },
  {
    lesson: 'merge-patch',
    name: 'editing the resource',
    told: '`resource.yaml`',
    files: {
      'resource.yaml': '{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {region: eu-west}}',
    },
  },
  {
    lesson: 'transformer-order',
    name: 'editing the base',
    told: '`base/kustomization.yaml`',
    files: {
      'kustomization.yaml': 'resources: [base]\npatches: [path: patch.yaml]',
      'base/kustomization.yaml': 'resources: [deployment.yaml]\nnamePrefix: prod-shop-',
    },
  },
  {
    lesson: 'transformer-order',
    name: 'loading the wanted output',
    told: '`patch.yaml`',
    files: { 'kustomization.yaml': 'resources: [patch.yaml]' },
  },
  {
    lesson: 'generated-names',
    name: "today's hash",
    told: 'right today',
    files: webPatch('{containers: [{name: app, envFrom: [configMapRef: {name: settings-dfk4bdbtkk}]}]}'),
  },
  {
    lesson: 'targets',
    name: 'every Deployment',
    told: 'shop-worker',
    files: {
      'kustomization.yaml': 'resources: [deployments.yaml]\npatches: [{path: patch.yaml, target: {name: shop-.*}}]',
    },
  },
  {
    lesson: 'escaping',
    name: 'a number for an annotation',
    files: patch('- {op: replace, path: /metadata/annotations/prometheus.io~1port, value: 9102}'),
    told: 'kubectl fails',
  },
  {
    lesson: 'missing-parents',
    name: 'createParent',
    files: patch(
      '- {op: add, path: /spec/template/spec/containers/0/resources/limits/memory, value: 256Mi, createParent: true}',
    ),
    told: 'The real kubectl ignores `createParent`',
  },
  {
    lesson: 'merge-patch',
    name: 'a key with no value',
    files: patch('data:\n  debug:\n  logLevel: warn\n'),
    told: 'A warning stands',
  },
];
