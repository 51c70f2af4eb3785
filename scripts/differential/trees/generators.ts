import type { Fields } from '../plain-values.ts';
import type { KustomizationBuilder } from './kustomization-builder.ts';
import { NAMES, NAMESPACES, pairs, some, text } from './values.ts';

export function generatorOptions({ random }: KustomizationBuilder): Fields {
  return some(
    random,
    { labels: pairs(random), annotations: pairs(random), disableNameSuffixHash: true, immutable: true },
    0.3,
  );
}

/** A new ConfigMap or Secret, or one that merges into or replaces a known one. */
export function addGenerator(builder: KustomizationBuilder): void {
  const { random } = builder;
  const kind = random.pick(['ConfigMap', 'ConfigMap', 'Secret']);
  const old = random.chance(0.5) ? builder.pick((known) => known.kind === kind) : undefined;
  const name = old?.name ?? random.pick(NAMES);
  const namespace = old ? old.namespace : random.pick([undefined, undefined, undefined, ...NAMESPACES]);
  if (!old && !builder.claim(`${kind} ${name}`)) return;
  const entry: Fields = {
    name,
    ...(namespace && { namespace }),
    ...(old ? { behavior: random.pick(['merge', 'merge', 'replace']) } : some(random, { behavior: 'create' }, 0.1)),
    literals: [`key=${text(random)}`, ...random.subset([`other="${text(random)}"`], 0.3)],
    ...(random.chance(0.25) && {
      files: [`${random.pick(['', 'named='])}${builder.file('data', `${text(random)}\n`, 'txt')}`],
    }),
    ...(random.chance(0.25) && {
      envs: [builder.file('settings', `# Settings\nMODE=${text(random).split('\n')[0]}\n\nEMPTY=\n`, 'env')],
    }),
    ...some(
      random,
      { options: generatorOptions(builder), ...(kind === 'Secret' && { type: 'example.com/token' }) },
      0.3,
    ),
  };
  if (random.chance(0.1)) {
    const { name: _name, namespace: _namespace, ...rest } = entry;
    const metadata = { name, ...(namespace && { namespace }) };
    builder.add(
      'generators',
      builder.configFile('generator', { apiVersion: 'builtin', kind: `${kind}Generator`, metadata, ...rest }),
    );
  } else builder.add(kind === 'Secret' ? 'secretGenerator' : 'configMapGenerator', entry);
  if (!old) builder.known.push({ apiVersion: 'v1', kind, name, namespace, value: { data: { key: '' } } });
}
