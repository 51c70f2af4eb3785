import type { Entry } from '../../engine/explain/entry.ts';
import { building, containerPatch } from '../../engine/explain/examples.ts';

const PATCH = { 'patch.yaml': containerPatch('image: shop/api:2.0.0\n') };

export const KUSTOMIZATIONS: { title: string; entries: Entry[] } = {
  title: 'Kustomizations and their files',
  entries: [
    {
      code: 'patches-entry-string',
      title: 'A patches entry is a bare string',
      explanation:
        'Unlike `patchesStrategicMerge`, `patches` takes maps. Put `path:` before a file name, and `patch:` before an inline patch.',
      messages: {
        kustomize: ['cannot unmarshal string into Go struct field Kustomization.patches of type types.Patch'],
      },
      example: () => building('patches:\n- patch.yaml\n', PATCH),
    },
    {
      code: 'kustomization-field-type',
      title: 'A field of the kustomization has the wrong type',
      explanation: 'Most often a list lacks its dash, or a tag or label that looks like a number lacks its quotes.',
      messages: {
        kustomize: [
          'invalid Kustomization: json: cannot unmarshal … into Go',
          'cannot unmarshal … into Go struct field Kustomization',
        ],
      },
      example: () => building('images:\n- name: shop/api\n  newTag: 2.10\n'),
    },
    {
      code: 'kustomization-unknown-field',
      title: 'The kustomization has an unknown field',
      explanation:
        'The field is misspelt, is indented under the wrong parent, or belongs to a newer kustomize. The Kustomization of Flux is another kind, with other fields.',
      messages: { kustomize: ['json: unknown field'] },
      example: () =>
        building('patches:\n- path: patch.yaml\n  target:\n    apiVersion: apps/v1\n    kind: Deployment\n', PATCH),
    },
    {
      code: 'deprecated-field',
      title: 'A field is deprecated',
      explanation:
        'The old fields still work. `kustomize edit fix` moves their entries to the end of `patches`, which can change the order in which they run. The fix here keeps comments, and says whether the output stays the same.',
      messages: { kustomize: ["Warning: '…' is deprecated. Please use"] },
      example: () => building('patchesStrategicMerge:\n# The next release\n- patch.yaml\n', PATCH),
    },
    {
      code: 'version-dependent',
      title: 'An older kustomize does something else',
      explanation:
        '`kubectl -k` 1.34 holds kustomize 5.7.1, where a regular expression in a replacement matches nothing, a replacement cannot edit YAML or JSON inside a string, and an empty patch without a target fails. 5.4.3 has no `sourceValue`, and crashes when another document follows a `$patch: delete` in one entry of `patches`.',
      messages: {
        kustomize: [
          'panic: runtime error: invalid memory address or nil pointer dereference',
          'illegally qualifies as both an SM and JSON patch',
          'json: unknown field "sourceValue"',
          'in replacement target: wrong node kind: expected MappingNode but got ScalarNode',
        ],
      },
      example: () =>
        building(
          'replacements:\n- source: {kind: Deployment}\n  targets:\n  - select: {name: "a.*"}\n    fieldPaths: [spec.template.spec.containers.0.env.0.value]\n',
        ),
    },
    {
      code: 'kustomization-invalid',
      title: 'The kustomization asks for nothing',
      explanation:
        'kustomize does not pick up the files beside a kustomization by itself. List them under `resources`.',
      messages: { kustomize: ['kustomization.yaml is empty'] },
      example: () => building('', { 'kustomization.yaml': 'kind: Kustomization\n' }),
    },
    {
      code: 'kustomization-invalid',
      title: 'A folder has two kustomizations',
      explanation:
        'A folder may have only one of `kustomization.yaml`, `kustomization.yml` and `Kustomization`. Remove or rename the others.',
      messages: { kustomize: ['Found multiple kustomization files under'] },
      example: () => building('', { 'kustomization.yml': 'resources:\n- app.yaml\n' }),
    },
    {
      code: 'kustomization-invalid',
      title: 'The kustomization has the wrong kind or version',
      explanation:
        'A `Kustomization` is `kustomize.config.k8s.io/v1beta1`, and a `Component` is `v1alpha1` of the same group. Either may leave `apiVersion` out.',
      messages: {
        kustomize: [
          'Failed to read kustomization file under',
          'kind should be Kustomization or Component',
          'apiVersion for … should be kustomize.config.k8s.io',
        ],
      },
      example: () => building('apiVersion: kustomize.config.k8s.io/v1\n'),
    },
    {
      code: 'kustomization-invalid',
      title: 'The sort order is not one that kustomize has',
      explanation: '`sortOptions.order` is `fifo` or `legacy`, and only `legacy` takes `legacySortOptions`.',
      messages: { kustomize: ["the field 'sortOptions."] },
      example: () => building('sortOptions:\n  order: FIFO\n'),
    },
    {
      code: 'openapi-invalid',
      title: 'The openapi field names no usable schema',
      explanation:
        '`openapi` takes either the `path` of an OpenAPI 2 document, or the one `version` that is built in, `v1.21.2`.',
      messages: {
        kustomize: [
          'builtin version and custom schema provided',
          'the specified OpenAPI version is not built in',
          'invalid schema file',
        ],
      },
      example: () => building('openapi:\n  version: v1.34.0\n'),
    },
    {
      code: 'plugin-invalid',
      title: 'A built-in plugin or a field spec is set up wrongly',
      explanation:
        'A config with `apiVersion: builtin` must have the kind of a built-in plugin, and stand under `generators` or `transformers` as that kind requires. Field specs for one path must agree on `create`.',
      messages: {
        kustomize: [
          'unable to load builtin',
          'conflicting fieldspecs',
          'fieldSpecs is not expected to be nil',
          "validator shouldn't modify the resource map",
          'for setRoleBindingSubjects: must be one of',
          'plugin … not a transformer',
          'plugin … not a generator',
        ],
      },
      example: () =>
        building('transformers:\n- labels.yaml\n', {
          'labels.yaml':
            'apiVersion: builtin\nkind: LabelsTransformer\nmetadata:\n  name: team\nlabels: {team: shop}\nfieldSpecs:\n- {path: metadata/labels, create: true}\n',
        }),
    },
  ],
};
