// The simple transformers, as fields of a kustomization and as plugin configs.

import type { Fields } from '../plain-values.ts';
import type { Random } from '../random.ts';
import type { KustomizationBuilder } from './kustomization-builder.ts';
import { jsonPatch, mergePatch } from './patches.ts';
import { replacement } from './replacements.ts';
import { selectorFor } from './selectors.ts';
import { asYaml, IMAGES, NAMESPACES, pairs, some, text } from './values.ts';

export function image(random: Random): Fields {
  const changes = {
    newName: random.pick(IMAGES),
    newTag: random.pick(['2', '1.10', 'latest']),
    digest: 'sha256:def',
    tagSuffix: '-rc',
  };
  return { name: random.pick([...IMAGES, '.*app']), ...some(random, changes, 0.4) };
}

export function labels(random: Random): Fields {
  const fields = [{ kind: random.pick(['Service', 'Runner']), path: 'spec/extra', create: true }];
  return {
    pairs: pairs(random),
    ...some(random, { includeSelectors: true, includeTemplates: true }, 0.4),
    ...some(random, { fields }, 0.1),
  };
}

export function addReplicas(builder: KustomizationBuilder): void {
  const known = builder.pick(({ kind }) => /^(Deployment|StatefulSet|Replica)/.test(kind));
  if (known) builder.add('replicas', { name: known.name, count: builder.random.int(0, 5) });
}

const spec = (path: string, kind = ''): Fields => ({ path, create: true, ...(kind && { kind }) });

function pluginConfig(builder: KustomizationBuilder): Fields {
  const { random } = builder;
  const known = builder.pick();
  const names = [{ path: 'metadata/name', ...some(random, { kind: 'ConfigMap' }) }];
  const subjects = random.pick(['defaultOnly', 'allServiceAccounts', 'none']);
  const metadata = { name: 'namespace', namespace: random.pick(NAMESPACES) };
  const anywhere: Fields[] = [
    { kind: 'PrefixTransformer', prefix: 'plugin-', fieldSpecs: names },
    { kind: 'SuffixTransformer', suffix: '-plugin', fieldSpecs: names },
    { kind: 'PrefixSuffixTransformer', prefix: 'p-', suffix: '-s', fieldSpecs: names },
    {
      kind: 'NamespaceTransformer',
      metadata,
      ...some(random, {
        unsetOnly: true,
        setRoleBindingSubjects: subjects,
        fieldSpecs: [spec('metadata/name', 'Namespace')],
      }),
    },
    {
      kind: 'LabelTransformer',
      labels: pairs(random),
      fieldSpecs: [spec('metadata/labels'), spec('spec/template/metadata/labels', 'Deployment')],
    },
    { kind: 'AnnotationsTransformer', annotations: pairs(random), fieldSpecs: [spec('metadata/annotations')] },
    {
      kind: 'ImageTagTransformer',
      imageTag: image(random),
      ...some(random, { fieldSpecs: [spec('spec/image', 'Runner')] }),
    },
    { kind: 'HashTransformer' },
  ];
  if (!known || random.chance(0.55)) return random.pick(anywhere);
  const target = { kind: known.kind, name: known.name };
  const valueTarget = {
    selector: selectorFor(random, known),
    fieldPath: random.pick(['metadata/namespace', 'data/key', 'spec/added']),
    filePathPosition: random.int(0, 2),
  };
  return random.pick<Fields>([
    { kind: 'ReplicaCountTransformer', replica: { name: known.name, count: 3 }, fieldSpecs: [spec('spec/replicas')] },
    { kind: 'ValueAddTransformer', value: text(random).trim() || 'value', targets: [valueTarget] },
    { kind: 'ReplacementTransformer', replacements: [replacement(builder) ?? {}] },
    { kind: 'PatchTransformer', patch: asYaml(random, mergePatch(random, known)), ...some(random, { target }) },
    { kind: 'PatchStrategicMergeTransformer', patches: asYaml(random, mergePatch(random, known)) },
    { kind: 'PatchJson6902Transformer', target, jsonOp: asYaml(random, jsonPatch(random, known)) },
  ]);
}

export function addPlugin(builder: KustomizationBuilder): void {
  const { random } = builder;
  const config = { apiVersion: 'builtin', metadata: { name: `plugin${random.int(1, 999)}` }, ...pluginConfig(builder) };
  builder.add(
    random.chance(0.97) ? 'transformers' : 'validators',
    random.chance(0.7) ? builder.configFile('plugin', config) : asYaml(random, config, true),
  );
}
