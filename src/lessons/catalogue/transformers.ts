import type { Entry } from '../../engine/explain/entry.ts';
import { building, configMap, layered, QUEUE } from '../../engine/explain/examples.ts';

const INTO_MODE =
  '  targets:\n  - select: {kind: Deployment}\n    fieldPaths: [spec.template.spec.containers.0.env.0.value]\n';

function variable(name: string): string {
  return `- name: API\n  objref: {apiVersion: apps/v1, kind: Deployment, name: ${name}}\n`;
}

export const TRANSFORMERS: { title: string; entries: Entry[] } = {
  title: 'Images, names, labels and replacements',
  entries: [
    {
      code: 'image-matches-nothing',
      title: 'An images entry changes no image',
      explanation:
        '`name` is the whole name of the image as it is at that step, after any `newName` in a base. Outside `containers` and `initContainers`, a field must be listed in `configurations`.',
      example: () =>
        layered(
          'images:\n- {name: shop/api, newName: registry.example.com/api}\n',
          'images:\n- {name: shop/api, newTag: 2.0.0}\n',
        ),
    },
    {
      code: 'image-invalid',
      title: 'An images entry makes an image with two tags',
      explanation:
        'kustomize joins the parts as they are given. `newName` takes no tag, and a `sha256:` value belongs in `digest`, not in `newTag`.',
      messages: { server: ['InvalidImageName', 'invalid reference format'] },
      example: () => building('images:\n- {name: shop/api, newName: "mirror/api:2.0.0"}\n'),
    },
    {
      code: 'image-suffix-doubled',
      title: 'tagSuffix is added twice',
      explanation:
        'kustomize visits the containers of a pod template twice, and adds the suffix each time. Write the whole tag in `newTag`.',
      example: () => building('images:\n- {name: shop/api, tagSuffix: -debug}\n'),
    },
    {
      code: 'replacement-not-found',
      title: 'A replacement finds no source or no field',
      explanation:
        'The source must select exactly one resource, and each field path must exist in every selected target. Correct the path, narrow `select`, or set `create: true` in its `options`. A key with dots goes in brackets: `[app.kubernetes.io/name]`.',
      messages: {
        kustomize: [
          'unable to find …field … in replacement target',
          'nothing selected by',
          'is missing for replacement source',
          'error looking up replacement source',
        ],
      },
      example: () =>
        building(
          'replacements:\n- source: {kind: Deployment}\n  targets:\n  - select: {kind: Deployment}\n    fieldPaths: [spec.template.spec.serviceAccountName]\n',
        ),
    },
    {
      code: 'name-reference-stale',
      title: 'A reference keeps a name that was changed',
      explanation:
        'After a prefix, suffix or hash, kustomize updates the references that it knows, within one namespace. Give the generator the namespace of its user, or list the field as a `nameReference` in `configurations`.',
      messages: { server: ['configmap "…" not found', 'secret "…" not found', 'CreateContainerConfigError'] },
      example: () =>
        building('configMapGenerator:\n- name: settings\n  literals: [mode=live]\n', {
          'app.yaml': `${QUEUE}  configMapName: settings\n`,
        }),
    },
    {
      code: 'selector-changed',
      title: 'A selector changes',
      explanation:
        '`commonLabels` and `includeSelectors` also write into selectors. The selector of a live workload, like most of a running Pod, cannot change: the object must be created anew. Use `labels` with `includeTemplates` instead.',
      messages: {
        server: [
          'field is immutable',
          '`selector` does not match template `labels`',
          'pod updates may not change fields',
          'updates to statefulset spec for fields other than',
        ],
      },
      example: () => layered('', 'commonLabels:\n  version: v7\n'),
    },
    {
      code: 'cluster-scoped-namespaced',
      title: 'A cluster-scoped resource gets a namespace',
      explanation:
        '`namespace` is set on every kind that kustomize does not know to be cluster-scoped, which includes all custom kinds. Remove it again in `transformers`, or list the resource in a kustomization without `namespace`.',
      example: () =>
        building('namespace: shop\n', {
          'app.yaml':
            'apiVersion: cert-manager.io/v1\nkind: ClusterIssuer\nmetadata:\n  name: internal\nspec:\n  selfSigned: {}\n',
        }),
    },
    {
      code: 'subject-moved',
      title: 'namespace moves a subject that is meant to be elsewhere',
      explanation:
        'In a RoleBinding or ClusterRoleBinding, `namespace` is also set on every subject called `default`, whatever namespace it names. Put it back with a patch under `transformers`.',
      example: () =>
        building('namespace: shop\n', {
          'app.yaml':
            'apiVersion: rbac.authorization.k8s.io/v1\nkind: RoleBinding\nmetadata:\n  name: scrape\nroleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}\nsubjects:\n- {kind: ServiceAccount, name: default, namespace: monitoring}\n',
        }),
    },
    {
      code: 'name-reference-ambiguous',
      title: 'A reference could mean several resources',
      explanation:
        'Several resources began with this name, and kustomize cannot tell which is meant. Refer to one by its current name.',
      messages: {
        kustomize: [
          'updating name reference in …found multiple possible referrals',
          'Too many possible referral targets to referrer',
        ],
      },
      example: () =>
        building(
          `configMapGenerator:\n${['blue', 'green'].map((colour) => `- {name: settings, namespace: ${colour}, literals: [colour=${colour}]}\n`).join('')}`,
          {
            'app.yaml':
              'apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata:\n  name: reader\nrules:\n- {apiGroups: [""], resources: [configmaps], resourceNames: [settings], verbs: [get]}\n',
          },
        ),
    },
    {
      code: 'replicas-match-nothing',
      title: 'A replicas entry names no workload',
      explanation:
        '`replicas` knows Deployments, StatefulSets, ReplicaSets and ReplicationControllers, by name. Another kind needs a patch, or an entry in `configurations`.',
      messages: { kustomize: ['does not match a config with the following GVK'] },
      example: () => building('replicas:\n- {name: apl, count: 2}\n'),
    },
    {
      code: 'replacement-invalid',
      title: 'The source of a replacement fits several resources',
      explanation: 'A source must select exactly one resource. Add its `kind`, `name` or `namespace`.',
      messages: { kustomize: ['multiple matches for selector'] },
      example: () =>
        building(`- settings.yaml\nreplacements:\n- source: {name: api}\n${INTO_MODE}`, {
          'settings.yaml': configMap('api'),
        }),
    },
    {
      code: 'replacement-invalid',
      title: 'A replacement is incomplete or contradicts itself',
      explanation:
        'A replacement has one `source` or `sourceValue`, and `targets` that each have a `select`. An entry with `path` has nothing else. `delimiter` and `index` work on a string only.',
      messages: {
        kustomize: [
          'replacements must specify a source and at least one target',
          'target must specify resources to select',
          'cannot specify both path and inline replacement',
          'value and resource selectors are mutually exclusive',
          'delimiter option can only be used with scalar nodes',
          'is out of bounds for value',
          'unsupported replacement type encountered',
        ],
      },
      example: () => building('replacements:\n- source: {kind: Deployment}\n'),
    },
    {
      code: 'replacement-invalid',
      title: 'A field path is malformed',
      explanation:
        'The path of a replacement has keys, positions and `[key=value]` selectors between dots. `*` stands for every item, but only in a target.',
      messages: {
        kustomize: [
          'wildcard is not supported in PathGetter',
          'list path element must contain fieldName=fieldValue',
          'cannot set or create an empty field name',
          'array index … cannot be negative',
        ],
      },
      example: () =>
        building(
          `replacements:\n- source: {kind: Deployment, fieldPath: spec.template.spec.containers.*.image}\n${INTO_MODE}`,
        ),
    },
    {
      code: 'replacement-runs-too-early',
      title: 'A replacement in a base misses the value of an overlay',
      explanation:
        'A replacement runs once, with the kustomization or component that lists it. Repeat it in the layer that changes its source, or move it there.',
      example: () =>
        layered(
          `replacements:\n- source: {kind: Deployment, fieldPath: spec.template.spec.containers.0.image}\n${INTO_MODE}`,
          'images:\n- {name: shop/api, newTag: 2.0.0}\n',
        ),
    },
    {
      code: 'var-not-replaced',
      title: 'A var is not filled in',
      explanation:
        'kustomize looks for `$(NAME)` only in certain fields, such as the arguments and variables of a container. List any other under `varReference` in a `configurations` file, or use a replacement.',
      messages: { kustomize: ['well-defined vars that were never replaced'] },
      example: () =>
        building(`- queue.yaml\nvars:\n${variable('api')}`, { 'queue.yaml': `${QUEUE}  producer: $(API)\n` }),
    },
    {
      code: 'var-invalid',
      title: 'A var finds no resource or field',
      explanation:
        '`objref` must name one resource of the build, with its API version and kind, and `fieldref` a field that it has. `vars` are deprecated in favour of `replacements`.',
      messages: {
        kustomize: [
          'cannot be mapped to a field in the set of known resources',
          'not found in corresponding resource',
          'resId matches for var',
        ],
      },
      example: () => building(`vars:\n${variable('apl')}`),
    },
    {
      code: 'var-invalid',
      title: 'A var is declared twice',
      explanation:
        'The names of vars are global to a build, so a base that declares one can be included only once. Replacements have no such limit.',
      messages: { kustomize: ["var '…' already encountered"] },
      example: () => layered(`vars:\n${variable('api')}`, `vars:\n${variable('api')}`),
    },
  ],
};
