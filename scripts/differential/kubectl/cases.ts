import { stringify } from 'yaml';
import type { PatchType } from '../../../src/engine/api.ts';
import table from '../../../src/engine/schema/go-types.generated.json' with { type: 'json' };
import { goTypeOf } from '../../../src/engine/schema/go-types.ts';
import type { Case } from '../../../src/engine/testing/cases.ts';
import { type Fields, isFields, type Value } from '../plain-values.ts';
import type { Random } from '../random.ts';
import { jsonPatchFor, mergePatchFor } from './patches.ts';
import { anyValue, typedValue } from './values.ts';

const EVERY_KIND = Object.entries(table.kinds).flatMap(([apiVersion, kinds]) =>
  Object.keys(kinds).map((kind) => `${apiVersion} ${kind}`),
);
const COMMON_KINDS = [
  'v1 Pod',
  'v1 Service',
  'v1 ConfigMap',
  'apps/v1 Deployment',
  'batch/v1 CronJob',
  'policy/v1 PodDisruptionBudget',
];
const CUSTOM_KINDS = [
  'example.com/v1 Widget',
  'example.com/v1 AllowList',
  'apiextensions.k8s.io/v1 CustomResourceDefinition',
  'apps/v2 Deployment',
];
const BROKEN_KINDS = [' Pod', 'v1 ', 'a/b/c Pod', '/v1 Pod', 'v1 pod'];

/** Resources of built-in and custom kinds, with a patch of any type that mostly applies. */
export function kubectlCase(random: Random): Case {
  const type = random.pick<PatchType>(['json', 'merge', 'strategic', 'strategic']);
  const resource = randomResource(random, type === 'strategic' ? 0.02 : 0.4);
  const goType = goTypeOf(String(resource.apiVersion), String(resource.kind));
  const patch =
    type === 'json' ? jsonPatchFor(random, resource) : mergePatchFor(random, resource, goType, type === 'strategic');
  return {
    resource: asSaved(random, resourceFile(random, resource)),
    type,
    patch: asSaved(random, write(random, random.chance(0.02) ? anyValue(random) : patch)),
  };
}

function randomResource(random: Random, customShare: number): Fields {
  const builtIn = random.chance(0.6) ? COMMON_KINDS : EVERY_KIND;
  const kinds = random.chance(0.01) ? BROKEN_KINDS : random.chance(customShare) ? CUSTOM_KINDS : builtIn;
  const [apiVersion = '', kind = ''] = random.pick(kinds).split(' ');
  const type = goTypeOf(apiVersion, kind);
  const body = type
    ? typedValue(random, type, 8)
    : { metadata: { name: 'web' }, spec: anyValue(random, 4), a: anyValue(random) };
  const fields: Fields = { ...(isFields(body) ? body : {}), apiVersion, kind };
  if (isFields(fields.metadata) && random.chance(0.05)) fields.metadata.namespace = random.pick(['', null]);
  return random.chance(0.01) ? { ...fields, items: anyValue(random) } : fields;
}

function resourceFile(random: Random, resource: Fields): string {
  if (random.chance(0.85)) return write(random, resource);
  const other = (): Value =>
    random.chance(0.15) ? anyValue(random, 1) : random.chance(0.5) ? resource : randomResource(random, 0.2);
  const documents = random.shuffle([resource, ...random.several(0, 3, other)]);
  const list = (items: Value[]): Fields => ({ apiVersion: 'v1', kind: random.pick(['List', 'PodList']), items });
  if (random.chance(0.3)) return write(random, list(documents));
  if (random.chance(0.2)) return documents.map((document) => toJson(document, 0)).join(random.pick(['', '\n']));
  const separator = (): string =>
    random.pick(random.chance(0.9) ? ['---\n'] : ['--- # next\n', '---\n---\n', '--- a\n', '...\n---\n']);
  const texts = documents.map((document) => write(random, random.chance(0.1) ? list([document, other()]) : document));
  return texts.map((text, index) => (index > 0 || random.chance(0.3) ? separator() : '') + text).join('');
}

function write(random: Random, value: Value): string {
  if (random.chance(0.15))
    return `${toJson(value, random.pick([0, 2])).replace(/(?<=: ?)80\b/g, () => random.pick(['80', '80', '80.0', '8e1']))}\n`;
  // Written as YAML 1.2, which leaves `yes` unquoted. kubectl reads YAML 1.1, so it sees a boolean.
  return stringify(value, { indentSeq: random.chance(0.5), collectionStyle: random.chance(0.05) ? 'flow' : 'any' });
}

function toJson(value: Value, indent: number): string {
  const marked = JSON.stringify(value, (_, inner) => (typeof inner === 'bigint' ? `bigint ${inner}` : inner), indent);
  return marked.replace(/"bigint (.*?)"/g, '$1');
}

function asSaved(random: Random, text: string): string {
  if (random.chance(0.9)) return text;
  return random.pick([
    text.replaceAll('\n', '\r\n'),
    `\ufeff${text}`,
    text.trimEnd(),
    `# a comment\n${text}`,
    text.slice(0, random.int(0, text.length)),
  ]);
}
