// Random resources with strategic merge and JSON patches for them. Resources and patches are drawn from the same small
// pools of keys and values, so that they collide often.
import type { BuildCase } from '../../src/engine/testing/cases.ts';
import type { Random } from './random.ts';

/** A string is a scalar as it is written in YAML, quotes and all. */
type Value = string | Value[] | { [key: string]: Value };

/**
 * A template for random values. A string lists scalars to choose from, separated by `|`. `[form]` is a list of that
 * form. An object is a map, whose keys that end in `!` are nearly always present.
 */
type Form = string | [Form] | { [key: string]: Form };

const TEXT = `a|b|c|"1"|2|'x'|yes|"no"|true|1.50|0x1f|""|2001-02-03`;
const NAME = 'a|b|c|d';
const STRINGS: Form = { x: TEXT, y: TEXT, 'example.com/z': TEXT };
const METADATA: Form = {
  labels: STRINGS,
  annotations: STRINGS,
  finalizers: [NAME],
  ownerReferences: [{ 'uid!': NAME, name: TEXT }],
};
const PROTOCOL = 'TCP|TCP|UDP';

const POD: Form = {
  'containers!': [
    {
      'name!': NAME,
      image: TEXT,
      args: [TEXT],
      env: [{ 'name!': `${NAME}|1|"1"`, value: TEXT, valueFrom: { fieldRef: STRINGS } }],
      ports: [{ 'containerPort!': '53|80|"80"|443', protocol: PROTOCOL, name: TEXT }],
      resources: { limits: STRINGS },
    },
  ],
  volumes: [{ 'name!': NAME, emptyDir: {}, secret: { items: [STRINGS] } }],
  tolerations: [STRINGS],
  topologySpreadConstraints: [{ 'topologyKey!': 'a|b', whenUnsatisfiable: 'x|y', maxSkew: '1|2' }],
  nodeSelector: STRINGS,
};

const KINDS: readonly { apiVersion: string; kind: string; body: Form }[] = [
  {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    body: { 'spec!': { replicas: '1|2|"3"', 'template!': { metadata: METADATA, 'spec!': POD } } },
  },
  { apiVersion: 'v1', kind: 'Pod', body: { 'spec!': POD } },
  {
    apiVersion: 'v1',
    kind: 'Service',
    body: { 'spec!': { 'ports!': [{ 'port!': '53|80|443', protocol: PROTOCOL, name: TEXT }], selector: STRINGS } },
  },
  { apiVersion: 'v1', kind: 'ConfigMap', body: { 'data!': STRINGS } },
  { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', body: { rules: [{ verbs: [NAME] }] } },
  {
    apiVersion: 'example.com/v1',
    kind: 'Widget',
    body: {
      'spec!': {
        parts: [{ 'id!': NAME, size: TEXT, tags: [TEXT] }],
        pairs: [{ 'a!': '1|2', b: 'x|y', c: 'p|q', size: TEXT }],
        tags: [TEXT],
        inner: { 'apiVersion!': 'v1', 'kind!': 'Pod', 'spec!': POD },
      },
    },
  },
];

const WIDGET_SCHEMA = `definitions:
  Widget:
    x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Widget}]
    properties:
      spec:
        properties:
          parts:
            type: array
            x-kubernetes-patch-strategy: merge
            x-kubernetes-patch-merge-key: id
            items: {properties: {tags: {$ref: '#/definitions/Set'}}}
          pairs: {type: array, x-kubernetes-patch-strategy: 'merge,retainKeys', x-kubernetes-list-map-keys: [a, b, c]}
          tags: {$ref: '#/definitions/Set'}
  Set: {type: array, x-kubernetes-patch-strategy: merge}
`;

const TARGETS: Readonly<Record<string, string>> = {
  name: `r0|r.*|'r[01]'|r1|'.*'|'*'|'(r0'|p-r0`,
  kind: `Pod|Service|Widget|'D.+'`,
  group: `apps|'.*k8s.*'`,
  version: 'v1|v2',
  namespace: `default|prod|'.*'`,
  labelSelector: `x|'!y'|x=a|x!=a|'x in (a,b,)'|'y notin (),x'|x>1|'x=a b'|'x in (a'|'a/b/c'|'x,'`,
  annotationSelector: `x|y==b|example.com/z`,
};

const DIRECTIVES = 'delete|delete|delete|replace|replace|merge';

interface RandomResource {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  readonly text: string;
  readonly value: Value;
}

function one(random: Random, choices: string): string {
  return random.pick(choices.split('|'));
}

/** `oddChance` is the probability, at each place, of a null, a directive or a value of the wrong type. */
function draw(random: Random, form: Form, oddChance: number, inPatch: boolean): Value {
  if (random.chance(oddChance)) return one(random, 'null||~');
  if (random.chance(oddChance / 12)) return random.pick<Value>(['a', [], {}, ['a'], { x: 'a' }]);
  if (typeof form === 'string') return one(random, form);
  const directive = inPatch &&
    random.chance(oddChance * 1.5) && { $patch: random.chance(0.02) ? 'drop' : one(random, DIRECTIVES) };
  if (!Array.isArray(form)) return { ...drawFields(random, form, oddChance, inPatch), ...directive };
  const items = Array.from({ length: random.pick([0, 1, 1, 2, 2, 3, 4]) }, () =>
    draw(random, form[0], oddChance, inPatch),
  );
  return directive ? items.toSpliced(random.pick([0, items.length]), 0, directive) : items;
}

function drawFields(random: Random, form: Form, oddChance: number, inPatch: boolean): Record<string, Value> {
  const present = Object.entries(form).filter(([key]) => random.chance(key.endsWith('!') ? 1 - oddChance : 0.5));
  return Object.fromEntries(
    present.map(([key, field]) => [key.replace('!', ''), draw(random, field, oddChance, inPatch)]),
  );
}

function inFlow(value: Value): string {
  if (typeof value === 'string') return value || 'null';
  if (Array.isArray(value)) return `[${value.map(inFlow).join(', ')}]`;
  return `{${Object.entries(value)
    .map(([key, field]) => `${key}: ${inFlow(field)}`)
    .join(', ')}}`;
}

/** Writes a value as the text that follows a colon or a dash. */
function inBlock(random: Random, value: Value, indent: string): string {
  if (typeof value === 'string') return value && ` ${value}`;
  if (Object.keys(value).length === 0 || (indent && random.chance(0.1))) return ` ${inFlow(value)}`;
  const entries = Array.isArray(value)
    ? value.map((item) => ['-', item] as const)
    : Object.entries(value).map(([key, field]) => [`${key}:`, field] as const);
  return entries.map(([lead, inner]) => `\n${indent}${lead}${inBlock(random, inner, `${indent}  `)}`).join('');
}

function yamlOf(random: Random, value: Value): string {
  return `${inBlock(random, value, '').trimStart()}\n`;
}

function drawObject(random: Random, id: Omit<RandomResource, 'text' | 'value'>, inPatch: boolean): Value {
  const { apiVersion, kind, name, namespace } = id;
  const oddChance = random.pick(inPatch ? [0, 0.04, 0.1] : [0, 0, 0.04]);
  const metadata = { name, ...(namespace && { namespace }), ...drawFields(random, METADATA, oddChance, inPatch) };
  const body = drawFields(random, KINDS.find((known) => known.kind === kind)?.body ?? {}, oddChance, inPatch);
  const directive = inPatch && random.chance(0.05) && { $patch: one(random, DIRECTIVES) };
  return { apiVersion, kind, metadata, ...body, ...directive };
}

function randomResource(random: Random, name: string): RandomResource {
  const { apiVersion, kind } = random.pick(KINDS);
  const id = { apiVersion, kind, name, namespace: random.pick([undefined, undefined, 'prod', 'default']) };
  const value = drawObject(random, id, false);
  return { ...id, value, text: yamlOf(random, value) };
}

function randomMergePatch(random: Random, resource: RandomResource): string {
  return yamlOf(random, drawObject(random, resource, true));
}

function pointersIn(value: Value): string[] {
  if (typeof value === 'string') return [];
  const below = Object.entries(value).flatMap(([key, inner]) =>
    ['', ...pointersIn(inner)].map((rest) => `/${key.replace('/', '~1')}${rest}`),
  );
  return [...below, Array.isArray(value) ? '/-' : '/new'];
}

function randomJsonPatch(random: Random, resource: RandomResource): string {
  const pointers = [
    ...pointersIn(resource.value).filter((pointer) => !/^\/(apiVersion|kind|metadata(\/name(space)?)?)$/.test(pointer)),
    '/metadata/annotations/new',
  ];
  const operation = (): Value => {
    const op = one(random, 'add|add|add|add|replace|replace|remove|copy|move');
    const value = draw(random, random.pick<Form>([TEXT, TEXT, STRINGS, [TEXT]]), 0.05, false);
    return {
      op,
      path: random.pick(pointers),
      ...(op === 'copy' || op === 'move' ? { from: random.pick(pointers) } : { value }),
    };
  };
  return yamlOf(random, random.several(1, 2, operation));
}

function randomTarget(random: Random, { kind, name }: RandomResource): Value {
  if (random.chance(0.7)) return { kind, name };
  return Object.fromEntries(
    Object.entries(TARGETS).flatMap(([field, choices]) => (random.chance(0.25) ? [[field, one(random, choices)]] : [])),
  );
}

/** A build of a few resources and patches, in every field that takes a patch. */
export function randomPatchCase(random: Random): BuildCase {
  const resources = ['r0', 'r1'].slice(0, random.pick([1, 2])).map((name) => randomResource(random, name));
  const files: Record<string, string> = { 'base/resources.yaml': resources.map(({ text }) => text).join('---\n') };
  files['base/kustomization.yaml'] = `resources: [resources.yaml]\n${random.chance(0.15) ? 'namePrefix: p-\n' : ''}`;
  const fields = { patches: [] as Value[], patchesStrategicMerge: [] as Value[], patchesJson6902: [] as Value[] };
  for (let index = random.pick([1, 1, 2, 3]); index > 0; index--) {
    const resource = random.pick(resources);
    const path = `patch${index}.yaml`;
    const isJson = random.chance(0.2);
    const targeted = isJson || random.chance(0.35);
    const text = isJson
      ? randomJsonPatch(random, resource)
      : randomMergePatch(random, targeted && random.chance(0.3) ? { ...resource, name: 'r1' } : resource);
    const inline = random.chance(0.3) && JSON.stringify(text);
    if (!inline) files[path] = text;
    const source: Value = inline ? { patch: inline } : { path };
    const options = random.chance(0.15) && { options: { [one(random, 'allowNameChange|allowKindChange')]: 'true' } };
    if (isJson && random.chance(0.3)) fields.patchesJson6902.push({ ...source, target: { name: resource.name } });
    else if (!targeted && random.chance(0.25)) fields.patchesStrategicMerge.push(inline || path);
    else fields.patches.push({ ...source, ...(targeted && { target: randomTarget(random, resource) }), ...options });
  }
  const custom = resources.some(({ kind }) => kind === 'Widget') &&
    random.chance(0.7) && { openapi: { path: 'schema.yaml' } };
  if (custom) files['schema.yaml'] = WIDGET_SCHEMA;
  const used = Object.entries(fields).filter(([, entries]) => entries.length > 0);
  files['kustomization.yaml'] = yamlOf(random, { resources: ['base'], ...custom, ...Object.fromEntries(used) });
  return { files };
}
