import type { BuildCase } from '../../../src/engine/testing/cases.ts';
import type { Fields, Value } from '../plain-values.ts';
import type { Random } from '../random.ts';
import { addConfiguration, addCrds, addOpenapi } from './configuration.ts';
import { addGenerator, generatorOptions } from './generators.ts';
import { type KnownResource, KustomizationBuilder, type Tree } from './kustomization-builder.ts';
import { addPatch } from './patches.ts';
import { addReplacement, addVar } from './replacements.ts';
import { addResources } from './resources.ts';
import { addPlugin, addReplicas, image, labels } from './transformers.ts';
import { asSaved, asYaml, damaged, NAMESPACES, pairs } from './values.ts';

type Feature = (builder: KustomizationBuilder) => void;

function setting(field: string, value: (builder: KustomizationBuilder) => Value): Feature {
  return (builder) => {
    builder.fields[field] = value(builder);
  };
}

/** Each feature with the probability that a layer has it. A feature listed twice can have two entries. */
const FEATURES: readonly [probability: number, add: Feature][] = [
  [0.35, addGenerator],
  [0.15, addGenerator],
  [0.08, setting('generatorOptions', generatorOptions)],
  [0.3, setting('namespace', ({ random }) => random.pick(NAMESPACES))],
  [0.3, setting('namePrefix', ({ random }) => random.pick(['dev-', 'api-', '1']))],
  [0.2, setting('nameSuffix', ({ random }) => random.pick(['-v2', '-x']))],
  [0.2, setting('commonLabels', ({ random }) => pairs(random))],
  [0.2, setting('commonAnnotations', ({ random }) => pairs(random))],
  [0.3, (builder) => builder.add('labels', labels(builder.random))],
  [0.3, (builder) => builder.add('images', image(builder.random))],
  [0.1, (builder) => builder.add(builder.random.pick(['images', 'imageTags']), image(builder.random))],
  [0.2, addReplicas],
  [0.4, addPatch],
  [0.2, addPatch],
  [0.3, addReplacement],
  [0.1, addReplacement],
  [0.12, addVar],
  [0.2, addPlugin],
  [0.12, addConfiguration],
  [0.04, addCrds],
  [0.03, addOpenapi],
];

const SORT_OPTIONS: Fields[] = [
  { order: 'fifo' },
  { order: 'legacy' },
  { order: 'legacy', legacySortOptions: { orderFirst: ['Service', 'Deployment'], orderLast: ['ConfigMap'] } },
];

const ROOT_FEATURES: typeof FEATURES = [
  [0.15, setting('sortOptions', ({ random }) => random.pick(SORT_OPTIONS))],
  [
    0.15,
    setting('buildMetadata', ({ random }) =>
      random.subset(['originAnnotations', 'transformerAnnotations', 'managedByLabel']),
    ),
  ],
];

const FLAGS = ['--load-restrictor=LoadRestrictionsNone', '--reorder=none', '--enable-managedby-label'];

/** Overlays, bases and components that use every feature of kustomize together. Most of them build. */
export function treeCase(random: Random): BuildCase {
  const tree: Tree = { random, files: {}, taken: new Set() };
  addLayer(tree, 'root', random.int(0, 2), [...FEATURES, ...ROOT_FEATURES]);
  const flags = random.subset(FLAGS, 0.05);
  return { files: tree.files, dir: 'root', ...(flags.length > 0 && { flags }) };
}

/** Adds a random layer with its bases, and returns its resources. */
export function addLayer(tree: Tree, dir: string, depth: number, features = FEATURES): KnownResource[] {
  const { random } = tree;
  const builder = new KustomizationBuilder(tree, dir, []);
  for (let index = depth > 0 ? random.pick([1, 1, 2]) : 0; index > 0; index--) {
    const base = `${dir}-base${index}`;
    builder.known.push(...(random.chance(0.12) ? addTenants(tree, base) : addLayer(tree, base, depth - 1)));
    builder.add(random.chance(0.95) ? 'resources' : 'bases', `../${base}`);
  }
  if (depth === 0 || random.chance(0.4)) addResources(builder);
  if (random.chance(0.2)) {
    const component = new KustomizationBuilder(tree, `${dir}-component`, builder.known);
    Object.assign(component.fields, {
      apiVersion: 'kustomize.config.k8s.io/v1alpha1',
      kind: 'Component',
      resources: [],
    });
    if (random.chance(0.4)) addResources(component);
    finish(component, FEATURES);
    builder.add('components', `../${component.dir}`);
  }
  finish(builder, features);
  return builder.known;
}

/** Includes one base twice, under two prefixes or namespaces. Its resources' original names become ambiguous. */
function addTenants(tree: Tree, dir: string): KnownResource[] {
  addLayer(
    tree,
    `${dir}-shared`,
    0,
    FEATURES.filter(([, add]) => add !== addVar),
  );
  const field = tree.random.pick(['namePrefix', 'nameSuffix', 'namespace']);
  for (const tenant of ['prod', 'test']) {
    tree.files[`${dir}/${tenant}/kustomization.yaml`] = `resources:\n- ../../${dir}-shared\n${field}: ${tenant}\n`;
  }
  tree.files[`${dir}/kustomization.yaml`] = 'resources:\n- prod\n- test\n';
  return [];
}

function finish(builder: KustomizationBuilder, features: typeof FEATURES): void {
  const { random, tree, dir, fields } = builder;
  for (const [probability, add] of features) if (random.chance(probability)) add(builder);
  tree.files[`${dir}/kustomization.yaml`] = asSaved(random, asYaml(random, damaged(random, fields, 0.03), true));
}
