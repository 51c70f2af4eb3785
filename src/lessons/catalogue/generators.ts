import type { Entry } from '../../engine/explain/entry.ts';
import { building, layered } from '../../engine/explain/examples.ts';

export const GENERATORS: { title: string; entries: Entry[] } = {
  title: 'Generators',
  entries: [
    {
      code: 'generator-behavior',
      title: 'A generator has nothing to merge into, or finds its name taken',
      explanation:
        '`behavior: merge` and `replace` need a resource of that name and namespace among those that this kustomization lists. A folder that adds to its parent must be a component. Without `behavior`, the name must be free.',
      messages: {
        kustomize: [
          'does not exist; cannot merge or replace',
          'behavior must be merge or replace',
          'that could accept merge of',
        ],
      },
      example: () =>
        layered(
          'configMapGenerator:\n- name: settings\n  namespace: shop\n  literals: [mode=test]\n',
          'configMapGenerator:\n- name: settings\n  behavior: merge\n  literals: [mode=live]\n',
        ),
    },
    {
      code: 'generator-file-replaced',
      title: 'behavior: merge replaces a file whole',
      explanation:
        'Generators merge key by key, and a file is one key. Repeat the lines that should stay, or list `KEY=value` files under `envs`, where each line is a key.',
      example: () =>
        layered(
          'configMapGenerator:\n- name: settings\n  files: [app.ini]\n',
          'configMapGenerator:\n- name: settings\n  behavior: merge\n  files: [app.ini]\n',
          { 'base/app.ini': 'currency=EUR\npage=10\n', 'prod/app.ini': 'page=50\n' },
        ),
    },
    {
      code: 'generator-type-lost',
      title: 'behavior: merge drops the type of a Secret',
      explanation:
        'A merge keeps the earlier data, but takes the `type` of the last generator, which is `Opaque` unless it says otherwise. Repeat the type.',
      messages: { server: ['type: Invalid value: "Opaque": field is immutable'] },
      example: () =>
        layered(
          'secretGenerator:\n- name: login\n  type: kubernetes.io/basic-auth\n  literals: [username=shop]\n',
          'secretGenerator:\n- name: login\n  behavior: merge\n  literals: [password=example]\n',
        ),
    },
    {
      code: 'env-file-literal',
      title: 'An env file is not read as a shell reads it',
      explanation:
        'Each line is cut at its first `=`, and both sides are taken as they are. `export`, quotes, spaces and a comment after the value all become part of the data.',
      messages: { server: ['a valid config key must consist of alphanumeric characters'] },
      example: () =>
        building('configMapGenerator:\n- name: settings\n  envs: [app.env]\n', {
          'app.env': 'export MODE=live\nGREETING="Good day"\n',
        }),
    },
    {
      code: 'generator-invalid',
      title: 'An entry of a generator is malformed',
      explanation:
        'A generator needs a `name`. A literal is `KEY=value`, a file is `path` or `key=path`, and an env file must be UTF-8.',
      messages: {
        kustomize: [
          'invalid literal source',
          'a configmap must have a name',
          "key name or file path contains '='",
          'missing key name for file path',
          'missing file path for key name',
          'has invalid utf8 bytes',
        ],
      },
      example: () => building('configMapGenerator:\n- name: settings\n  literals:\n  - MODE live\n'),
    },
  ],
};
