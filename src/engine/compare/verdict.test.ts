// "Works" never stands beside a loss, a lost change or a refusal. The judge here knows the edit that each patch was
// written for, makes it on plain values, and holds the printed result against that.
import fc from 'fast-check';
import jsonPatch from 'fast-json-patch';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { createEngine } from '../index.ts';
import { toolInputFor } from './run-patches.ts';
import { whatIf } from './what-if.ts';

const engine = createEngine();
const head = (apiVersion, kind) => ({ apiVersion, kind, metadata: { name: 'x', annotations: { a: 'one', b: 'two' } } });
const rule = (resource) => ({ apiGroups: [''], resources: [resource], verbs: [`get-${resource}`, 'list'] });
const metric = (name) => ({ type: 'Resource', resource: { name, target: { type: 'Value', value: name } } });
const host = (name) => ({ host: name, http: { paths: [{ path: `/${name}`, pathType: 'Prefix' }] } });
const env = (...names) => names.map((name) => ({ name, value: name.toLowerCase() }));

const RESOURCES = [
  {
    ...head('v1', 'Pod'),
    spec: {
      containers: [
        { name: 'app', image: 'app', args: ['p', 'q'], env: env('A', 'B'), envFrom: [{ secretRef: { name: 's' } }] },
        { name: 'proxy', image: 'proxy', ports: [{ name: 'web', containerPort: 80, protocol: 'TCP' }] },
      ],
      tolerations: ['gpu', 'spot'].map((key) => ({ key, value: key, effect: 'NoSchedule' })),
    },
  },
  { ...head('networking.k8s.io/v1', 'Ingress'), spec: { rules: [host('shop'), host('blog')] } },
  { ...head('rbac.authorization.k8s.io/v1', 'Role'), rules: [rule('pods'), rule('secrets')] },
  { ...head('autoscaling/v2', 'HorizontalPodAutoscaler'), spec: { metrics: [metric('cpu'), metric('memory')] } },
  {
    ...head('v1', 'Service'),
    spec: { ports: ['TCP', 'UDP'].map((protocol) => ({ name: protocol.toLowerCase(), port: 53, protocol })) },
  },
  { ...head('example.com/v1', 'Broker'), spec: { queues: env('IN', 'OUT') } },
];

const container = (name) => ({ name, image: name, args: ['p', 'q'], env: env('A', 'B') });
const labels = { app: 'x' };
const backend = { service: { name: 'web', port: { number: 80 } } };

/** The Pod above takes few changes on a cluster, and the Ingress and the autoscaler are sketches that none would hold. */
const ON_CLUSTER = [
  ...RESOURCES,
  {
    ...head('apps/v1', 'Deployment'),
    spec: {
      selector: { matchLabels: labels },
      template: {
        metadata: { labels },
        spec: { containers: ['app', 'proxy'].map(container), nodeSelector: { a: 'b', c: 'd' } },
      },
    },
  },
  {
    ...head('networking.k8s.io/v1', 'Ingress'),
    spec: {
      rules: ['shop', 'blog'].map((name) => ({
        host: name,
        http: { paths: [{ path: `/${name}`, pathType: 'Prefix', backend }] },
      })),
    },
  },
  { ...head('v1', 'ConfigMap'), immutable: true, data: { a: 'one', b: 'two' } },
].map((resource) => JSON.parse(JSON.stringify(resource)));

const isCollection = (value) => typeof value === 'object' && value !== null;
const at = (value, path) => path.reduce((inner, step) => inner?.[step], value);
const pointerTo = (path) => path.map((step) => `/${step}`).join('');
const pathsIn = (value, path = []) =>
  Object.keys(isCollection(value) ? value : {}).flatMap((key) => {
    const inner = [...path, Array.isArray(value) ? Number(key) : key];
    return [inner, ...pathsIn(value[key], inner)];
  });

/** Each scalar with the keys above it. Positions are left out, since a patch that works may reorder a list. */
const leavesOf = (value) =>
  pathsIn(value)
    .filter((path) => !isCollection(at(value, path)) && at(value, path) !== null)
    .map((path) => `${path.filter((step) => typeof step === 'string').join('.')}=${at(value, path)}`);

function lacking(wanted, got) {
  const left = [...got];
  return wanted.filter((leaf) => !left.includes(leaf) || left.splice(left.indexOf(leaf), 1).length === 0);
}

/** One edit as a JSON patch operation: set a string, remove something, or add to a list of strings. */
function editOf(resource, choice, removes) {
  const paths = pathsIn(resource).filter(
    (path) => !['/apiVersion', '/kind', '/metadata', '/metadata/name', '/spec'].includes(pointerTo(path)),
  );
  const isTextList = (value) => Array.isArray(value) && typeof value[0] === 'string';
  const usable = paths.filter(
    (path) => removes || typeof at(resource, path) === 'string' || isTextList(at(resource, path)),
  );
  const path = usable[choice % usable.length];
  if (removes) return { op: 'remove', path };
  return isTextList(at(resource, path)) ? { op: 'add', path: [...path, '-'] } : { op: 'replace', path };
}

const operationOf = ({ op, path }) => ({ op, path: pointerTo(path), ...(op !== 'remove' && { value: 'new' }) });
const edited = (resource, edit) => jsonPatch.applyOperation(structuredClone(resource), operationOf(edit)).newDocument;

/** The edit as people write it in a merge: only the way to it, with lists whole or cut down to the one item. */
function sparse(before, after, [step, ...rest], wholeLists) {
  if (step === undefined || step === '-') return after ?? null;
  if (typeof step === 'string') return { [step]: sparse(before[step], after[step], rest, wholeLists) };
  if (wholeLists || !isCollection(before[step])) return after;
  const keys = Object.entries(before[step]).filter(([key]) => /^(name|key|host|port|containerPort)$/.test(key));
  const body = rest.length > 0 ? sparse(before[step], after[step], rest, false) : { $patch: 'delete' };
  return [{ ...Object.fromEntries(keys), ...body }];
}

/** Where the edit belongs in a variant: each item on its path is the one that has most in common with the original. */
function pathIn(variant, original, [step, ...rest]) {
  if (step === undefined || step === '-' || !isCollection(variant)) return step === undefined ? [] : [step, ...rest];
  const text = (item) => leavesOf({ item });
  const misses =
    typeof step === 'number' ? variant.map((item) => lacking(text(original[step]), text(item)).length) : [];
  const own = typeof step === 'number' ? misses.indexOf(Math.min(...misses)) : step;
  return [own, ...pathIn(variant[own], original[step], rest)];
}

const CHOICES = {
  force: fc.boolean(),
  choice: fc.nat(),
  removes: fc.boolean(),
  wholeLists: fc.tuple(fc.boolean(), fc.boolean()),
  json: fc.constantFrom('exact', 'exact', 'exact', 'negative', 'parent', 'none'),
};

const SCENARIOS = [
  {
    where: 'with --local or kustomize',
    scenario: fc.record({
      ...CHOICES,
      resource: fc.constantFrom(...RESOURCES),
      tool: fc.constantFrom('kubectl', 'kustomize'),
    }),
    kinds: ['lenient'],
  },
  {
    where: 'on a cluster',
    scenario: fc.record({ ...CHOICES, resource: fc.constantFrom(...ON_CLUSTER), tool: fc.constant('kubectl') }),
    server: true,
    kinds: ['conflicts', 'invalid-resource', 'unchecked'],
  },
];

/** What a cluster holds once the object is created, with its defaults. Undefined where it refuses the object. */
function created(object) {
  const { exit, stdout } = engine.cluster({
    files: { 'a.yaml': stringify(object) },
    script: 'kubectl create -f a.yaml -o yaml',
  });
  return exit === 0 ? parse(stdout) : undefined;
}

/** Without what a server picks for each object. */
function withoutPicked({ metadata: { uid, resourceVersion, generation, creationTimestamp, ...metadata }, ...rest }) {
  return { ...rest, metadata };
}

/** The JSON patch for an edit: exact, with a position counted from the end, or overwriting the parent of a string. */
function operationsFor(resource, edit, style) {
  const { op, path } = edit;
  if (style === 'parent' && op === 'replace' && typeof path.at(-1) === 'string')
    return [{ op, path: pointerTo(path.slice(0, -1)), value: { [path.at(-1)]: 'new' } }];
  const fromEnd = (step, depth) => (typeof step === 'number' ? step - at(resource, path.slice(0, depth)).length : step);
  return [operationOf(style === 'negative' ? { op, path: path.map(fromEnd) } : edit)];
}

test.each(SCENARIOS)(
  '$where, "Works" never stands beside a loss, a lost change or a refusal',
  { timeout: 240_000 },
  ({ scenario, server, kinds }) => {
    const seen = new Map();
    fc.assert(
      fc.property(scenario, ({ resource, tool, choice, removes, wholeLists, json, force }) => {
        const edit = editOf(resource, choice, removes);
        const operations = operationsFor(resource, edit, json);
        const [merge, strategic] = wholeLists.map((whole) =>
          sparse(resource, edited(resource, edit), edit.path, whole),
        );
        const { apiVersion, kind } = resource;
        const patches = {
          json: json === 'none' ? '' : stringify(operations),
          merge: stringify(merge),
          strategic: stringify({ apiVersion, kind, ...strategic, metadata: { name: 'x', ...strategic.metadata } }),
        };
        const input = {
          tool,
          server,
          force,
          resource: stringify(resource),
          patches: { ...patches, apply: patches.strategic },
        };

        const rows = whatIf(engine, input);
        // A JSON patch that the server refuses shows no more of what is meant than none.
        const isUnclear = ['none', 'parent'].includes(json) || rows[0].verdicts.json.kind === 'fails';

        for (const row of rows) {
          for (const [type, verdict] of Object.entries(row.verdicts)) {
            seen.set(verdict.kind, (seen.get(verdict.kind) ?? 0) + 1);
            const where = `${tool}, ${row.title}:\n${input.patches[type]}`;
            // The exact JSON patch is right as it is written, so no check may call it a loss.
            if (type === 'json' && json === 'exact' && row.title === 'As written')
              expect(['works', 'warns', ...(server ? ['fails', 'loses-change', ...kinds] : [])], where).toContain(
                verdict.kind,
              );
            if (verdict.kind !== 'works') continue;

            const { exit, stdout } = engine.run(toolInputFor({ ...input, resource: row.resource, stock: true }, type));
            expect(exit, where).toBe(0);
            const variant = parse(row.resource);
            if (type === 'json') jsonPatch.applyPatch(structuredClone(variant), operations, true);

            // Without a JSON patch, nothing says which of two items with one merge key is meant.
            if (resource.kind === 'Service' && isUnclear) continue;
            const path = row.title.endsWith('is missing') ? edit.path : pathIn(variant, resource, edit.path);
            const applies = at(variant, path.at(-1) === '-' ? path.slice(0, -1) : path) !== undefined;
            const meant = applies ? edited(variant, { ...edit, path }) : variant;
            // On a cluster the right result is what creating the edited resource stores, defaults and all.
            if (server) expect(created(variant), where).toBeDefined();
            const goal = server ? withoutPicked(created(meant) ?? meant) : meant;
            const wanted = leavesOf(goal);
            const printed = server ? withoutPicked(parse(stdout)) : parse(stdout);
            expect(lacking(wanted, leavesOf(printed)), where).toEqual([]);
            // Only a JSON patch can show that a new merge key is meant for an old item, or that what is left out should go.
            if ((['name', 'protocol'].includes(path.at(-1)) || removes) && isUnclear) continue;
            if (applies) expect(lacking(leavesOf(printed), wanted), where).toEqual([]);
            if (applies && !removes) expect(siblingsOfNew(printed), where).toEqual(siblingsOfNew(goal));
          }
        }
      }),
      { seed: Number(process.env.SEED ?? 14), numRuns: server ? 150 : 250 },
    );
    for (const kind of ['works', 'fails', 'wrong-item', 'loses-data', 'loses-change', ...kinds])
      expect(seen.get(kind), kind).toBeGreaterThan(0);
  },
);

/** What stands in the same map as the new value, which shows whether it went to the right item. */
function siblingsOfNew(resource) {
  const path = pathsIn(resource).find((inner) => at(resource, inner) === 'new');
  return leavesOf(at(resource, path.slice(0, typeof path.at(-1) === 'number' ? -2 : -1))).sort();
}
