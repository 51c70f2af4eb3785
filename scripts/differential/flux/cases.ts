import type { BuildCase } from '../../../src/engine/testing/cases.ts';
import type { Fields, Value } from '../plain-values.ts';
import type { Random } from '../random.ts';
import { type KnownResource, KustomizationBuilder, type Tree } from '../trees/kustomization-builder.ts';
import { jsonPatch, mergePatch } from '../trees/patches.ts';
import { addResources } from '../trees/resources.ts';
import { selectorFor } from '../trees/selectors.ts';
import { image } from '../trees/transformers.ts';
import { addLayer } from '../trees/tree.ts';
import { asSaved, asYaml, NAMESPACES, pairs, some } from '../trees/values.ts';
import { template, variables } from './variables.ts';

const DIR = 'app';
const IGNORED = [
  '*.yml',
  'deep/',
  '/deep/er',
  '!extra*',
  'extra*',
  '**/er/*',
  '# no',
  '*',
  '!*.yaml',
  'values.yaml',
  'de?p',
];
const ENCRYPTED = 'ENC[AES256_GCM,data:dA==,type:str]';

/** A Flux Kustomization for a folder with or without a kustomization, sometimes as a parent delivers it. */
export function fluxCase(random: Random): BuildCase {
  const tree: Tree = { random, files: {}, taken: new Set() };
  const known = random.chance(0.4) ? addLayer(tree, DIR, random.int(0, 1)) : addScanned(tree);
  if (random.chance(0.2))
    tree.files[`${DIR}/${random.pick(['', '', 'deep/'])}.sourceignore`] = asSaved(
      random,
      `${random.subset(IGNORED, 0.25).join('\n')}\n`,
    );
  tree.files['extras/kustomization.yaml'] =
    'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\ncommonAnnotations: {extra: "${A}"}\n';
  tree.files['fleet/app.yaml'] = asYaml(random, kustomization('app', specFor(random, known)), true);
  if (random.chance(0.8)) return { files: tree.files, via: ['fleet/app.yaml#app'] };
  const inherited = kustomization(
    'any',
    some(random, { namePrefix: 'p-', postBuild: { substitute: variables(random) } }),
  );
  const parent = some(random, {
    patches: [{ patch: asYaml(random, inherited, true), target: { kind: 'Kustomization' } }],
    postBuild: { substitute: { B: 'parent' } },
    targetNamespace: 'fleet',
  });
  tree.files['root.yaml'] = asYaml(random, kustomization('root', { path: './fleet', ...parent }), true);
  return { files: tree.files, via: ['root.yaml#root', 'app'] };
}

function kustomization(name: string, spec: Fields): Fields {
  return {
    apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
    kind: 'Kustomization',
    metadata: { name, namespace: 'flux-system' },
    spec,
  };
}

function specFor(random: Random, known: readonly KnownResource[]): Fields {
  const patches = random.subset(known, 0.3).map((resource): Fields => {
    const isJson = random.chance(0.4);
    const patch = asYaml(random, isJson ? jsonPatch(random, resource) : mergePatch(random, resource));
    const target = isJson ? { kind: resource.kind, name: resource.name } : selectorFor(random, resource);
    return { patch, ...((isJson || random.chance(0.4)) && { target }) };
  });
  const optional = {
    targetNamespace: random.pick(NAMESPACES),
    namePrefix: random.pick(['flux-', '']),
    nameSuffix: '-flux',
    patches: patches.slice(0, 2),
    images: random.several(1, 2, () => image(random)),
    components: [random.pick(['../extras', '../extras', '../extras/', '../absent'])],
    commonMetadata: some(random, { labels: pairs(random), annotations: pairs(random) }),
  };
  return {
    sourceRef: { kind: 'GitRepository', name: 'flux-system' },
    path: random.pick([`./${DIR}`, `${DIR}/`, `/${DIR}`]),
    ...some(random, optional, 0.3),
    ...some(random, { ignoreMissingComponents: true, postBuild: { substitute: variables(random) } }, 0.75),
  };
}

/** A folder without a kustomization. */
function addScanned(tree: Tree): KnownResource[] {
  const { random, files } = tree;
  const builder = new KustomizationBuilder(tree, DIR, []);
  if (random.chance(0.5)) addResources(builder);
  if (random.chance(0.15)) builder.known.push(...addLayer(tree, `${DIR}/sub`, 0));
  if (random.chance(0.05)) files[`${DIR}/${random.pick(['values.yaml', '.sops.yaml', 'notes.txt'])}`] = 'replicas: 2\n';
  for (let index = random.int(1, 3); index > 0; index--) {
    const path = `${DIR}/${random.pick(['', '', 'deep/', 'deep/er/', 'Z-'])}extra${index}.${random.pick(['yaml', 'yaml', 'yml'])}`;
    files[path] = asSaved(random, asYaml(random, templated(random, `extra${index}`), true));
  }
  return builder.known;
}

function templated(random: Random, name: string): Value {
  const values = (): Fields =>
    Object.fromEntries(
      random.several(1, 2, (index) => [random.chance(0.05) ? `k${index}-\${A}` : `k${index}`, template(random)]),
    );
  const metadata = {
    name: random.chance(0.05) ? random.pick(['${A}', '${A}-x']) : name,
    ...some(random, { labels: values(), annotations: values() }, 0.15),
    ...some(
      random,
      { [random.pick(['labels', 'annotations'])]: { 'kustomize.toolkit.fluxcd.io/substitute': 'disabled' } },
      0.05,
    ),
  };
  const secret = {
    ...some(random, { data: random.pick<Value>([{ a: 'dGV4dA==' }, { a: 'dGV4dA==', b: '' }, {}, { a: '${A}' }]) }),
    ...some(random, {
      stringData: { a: random.pick(['8080', 'yes', 'text', '', 'a\nb\n', `sops ${ENCRYPTED}`, template(random)]) },
    }),
    ...some(random, { sops: { mac: ENCRYPTED }, type: 'kubernetes.io/dockerconfigjson' }, 0.3),
  };
  return random.pick<Value>([
    { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: values() },
    {
      ...some(random, { apiVersion: 'example.com/v1' }, 0.95),
      kind: 'Widget',
      metadata,
      spec: { list: [template(random), 1.5], ...values() },
    },
    { apiVersion: 'v1', kind: 'Secret', metadata, ...secret },
  ]);
}
