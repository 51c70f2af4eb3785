import type { Entry } from '../../engine/explain/entry.ts';
import {
  configMap,
  containerPatch,
  DEPLOYMENT,
  kubectl,
  mergePatch,
  podPatch,
  QUEUE,
} from '../../engine/explain/examples.ts';

const QUEUE_PATCH = QUEUE.replace(/ {2}- .*\n.*\n$/, '  - {name: billing, workers: 4}\n');

const SCHEMA = `definitions:
  Queue:
    x-kubernetes-group-version-kind:
    - {group: shop.example.com, version: v1, kind: Queue}
`;

export const MERGE_PATCHES: { title: string; entries: Entry[] } = {
  title: 'Strategic merge patches and merge patches',
  entries: [
    {
      code: 'list-replaced',
      title: 'A list is replaced, not merged',
      explanation:
        'Only lists with a merge key are merged. `args`, `command`, `envFrom`, `tolerations` and the `rules` of an Ingress have none, and `--type merge` replaces every list. Repeat the items that should stay, or append with a JSON patch.',
      example: () => mergePatch(containerPatch('args: [--debug]\n')),
    },
    {
      code: 'crd-list-replaced',
      title: 'A list in a custom resource is replaced',
      explanation:
        'kustomize has no schema for a custom kind, so it knows no merge keys there. Use a JSON patch, or describe the list in an `openapi` schema.',
      example: () => mergePatch(QUEUE_PATCH, { 'app.yaml': QUEUE }),
    },
    {
      code: 'openapi-replaces-built-in',
      title: 'A custom schema turns off the built-in one',
      explanation:
        'The file under `openapi` takes the place of the Kubernetes schema for the whole build, so even `containers` is replaced. Describe the built-in kinds in it too.',
      example: () =>
        mergePatch(
          podPatch('containers:\n- {name: proxy, image: shop/proxy:1.0.0}\n'),
          { 'schema.yaml': SCHEMA },
          'openapi:\n  path: schema.yaml\n',
        ),
    },
    {
      code: 'text-replaced',
      title: 'A file inside a resource is replaced whole',
      explanation:
        'To a merge, the text of a file in a ConfigMap is one string. Repeat the settings that should stay, or set one with a replacement.',
      example: () =>
        mergePatch(configMap('settings', '  app.ini: |\n    page=50\n'), {
          'app.yaml': configMap('settings', '  app.ini: |\n    currency=EUR\n    language=en\n    page=10\n'),
        }),
    },
    {
      code: 'merge-key-mismatch',
      title: 'An item matches none in the list, and is added',
      explanation:
        'Items are paired by their merge key, which for a container is `name`. A name that differs adds a second, incomplete item. Use the name that the resource has.',
      messages: { server: ['image: Required value'] },
      example: () => mergePatch(podPatch('containers:\n- name: app\n  resources:\n    limits: {memory: 1Gi}\n')),
    },
    {
      code: 'missing-merge-key',
      title: 'An item lacks its merge key',
      explanation:
        'Each item that a patch names must carry the key that its list is merged by, such as `name` or `containerPort`. Without it kubectl fails, and kustomize loses items.',
      messages: { kubectl: ['does not contain declared merge key'], server: ['containers: Required value'] },
      example: () => kubectl('strategic', podPatch('containers:\n- image: shop/api:2.0.0\n')),
    },
    {
      code: 'duplicate-merge-key',
      title: 'Two items share a merge key',
      explanation:
        'A merge takes items with the same key for the same item, so any patch leaves only one of them. Give each its own key, or use a JSON patch.',
      messages: { server: ['duplicate entries for key'] },
      example: () =>
        mergePatch(containerPatch('image: shop/api:2.0.0\n'), {
          'app.yaml': DEPLOYMENT.replace('        ports:', '        - {name: MODE, value: test}\n        ports:'),
        }),
    },
    {
      code: 'port-protocol-clash',
      title: 'Two ports share a number, and one is lost',
      explanation:
        'kubectl pairs ports by number alone, so TCP and UDP on one number collide: use a JSON patch. kustomize also goes by `protocol`, provided that every port states it.',
      example: () =>
        kubectl('strategic', containerPatch('ports:\n- {name: quic, containerPort: 8080, protocol: UDP}\n')),
    },
    {
      code: 'list-reordered',
      title: 'Patched items move to the front',
      explanation:
        'A merge puts the items that the patch names first. That matters for init containers, which run in order, and for a variable that uses an earlier one. Name the earlier items first in the patch.',
      example: () => mergePatch(containerPatch('env:\n- {name: LOG, value: /logs/$(MODE)}\n')),
    },
    {
      code: 'null-deletes',
      title: 'A key with no value deletes the field',
      explanation:
        'In YAML a key with nothing after it is null, and in a patch null means "remove". Write `""` for an empty string.',
      example: () => mergePatch(containerPatch('env:\n- name: MODE\n  value:\n')),
    },
    {
      code: 'directive-leaks',
      title: 'A directive ends up in the output',
      explanation:
        '`$patch` is carried out only in a list that is merged. A list that is replaced is copied as it is written. Write the list that you want, or give it a schema.',
      messages: { server: ['unknown field "…$patch"'] },
      example: () => mergePatch(QUEUE_PATCH.replace('workers: 4', '$patch: delete'), { 'app.yaml': QUEUE }),
    },
    {
      code: 'directive-misplaced',
      title: 'A directive applies to something else than was meant',
      explanation:
        "`$patch` acts on the map that it stands in. Beside an item's merge key it acts on that item, and as an item of its own on the whole list.",
      example: () => mergePatch(containerPatch('env:\n- name: MODE\n- $patch: delete\n')),
    },
    {
      code: 'directive-invalid',
      title: 'A directive is unknown or malformed',
      explanation:
        '`$patch` is `delete`, `replace` or `merge`. kubectl also has `$retainKeys`, `$setElementOrder` and `$deleteFromPrimitiveList`, each of which takes a list.',
      messages: {
        kustomize: ['unknown patch strategy'],
        kubectl: [
          'unknown patch type',
          'invalid patch format of',
          "doesn't match $setElementOrder list",
          'merging lists cannot yet be specified in the patch',
        ],
      },
      example: () => mergePatch(containerPatch('env:\n- name: MODE\n  $patch: remove\n')),
    },
    {
      code: 'delete-matches-nothing',
      title: 'A deletion finds no item',
      explanation:
        '`$patch: delete` on an item that is not in the list does nothing, and says nothing. Compare its merge key with the resource.',
      example: () => mergePatch(containerPatch('env:\n- name: MODES\n  $patch: delete\n')),
    },
    {
      code: 'node-type-mismatch',
      title: 'The patch has another shape than the resource',
      explanation:
        'A map cannot be merged into a list, nor a list into a map. Most often a dash is missing, or there is one too many.',
      messages: {
        kustomize: ['wrong node kind: expected', 'expected sequence or mapping node'],
        kubectl: [
          'expected a …, but received a',
          'list element types are not identical',
          'lists of lists are not supported',
          'expected slice or array type',
        ],
        server: ['cannot restore slice from map', 'cannot restore map from', 'cannot restore struct from'],
      },
      example: () => mergePatch(containerPatch('env:\n  name: DEBUG\n  value: "1"\n')),
    },
    {
      code: 'patch-change-discarded',
      title: 'kustomize undoes a change of name or kind',
      explanation:
        "After a strategic merge, kustomize puts the name, namespace and kind back. Set `allowNameChange` or `allowKindChange` in the entry's `options`, or use a JSON patch.",
      example: () =>
        mergePatch('', {
          'kustomization.yaml': 'resources:\n- app.yaml\npatches:\n- path: patch.yaml\n  target: {name: api}\n',
          'patch.yaml': DEPLOYMENT.slice(0, DEPLOYMENT.indexOf('spec:')).replace('name: api', 'name: gateway'),
        }),
    },
    {
      code: 'patch-change-discarded',
      title: 'replicas or namespace overwrites what a patch set',
      explanation:
        'The fields of a kustomization run in a fixed order, with `patches` before `namespace` and `replicas`. Change the field, or put the patch under `transformers`, which run last.',
      example: () =>
        mergePatch(
          `${DEPLOYMENT.slice(0, DEPLOYMENT.indexOf('spec:'))}spec:\n  replicas: 5\n`,
          {},
          'replicas:\n- {name: api, count: 2}\n',
        ),
    },
    {
      code: 'strategic-on-custom-resource',
      title: 'kubectl has no strategic merge for a custom resource',
      explanation:
        'The default patch type needs merge keys, which only built-in kinds have. Use `--type merge`, or `--type json` to change one item of a list.',
      messages: {
        kubectl: ['strategic merge patch is not supported for'],
        server: [
          'application/strategic-merge-patch+json is not supported by',
          'the body of the request was in an unknown format',
        ],
      },
      example: () => kubectl('strategic', 'spec:\n  paused: true\n', QUEUE),
    },
  ],
};
