// `set image`, `set env` and `rollout restart`. Each edits a copy of the object and sends the difference as a strategic
// merge patch (kubectl: pkg/cmd/set/helper.go, set_image.go and set_env.go, and pkg/cmd/rollout/rollout_restart.go).
import { Stop } from '../../../failure.ts';
import { goQuote } from '../../../go-format.ts';
import { sameValue } from '../../../yaml/equal.ts';
import {
  get,
  getIn,
  itemsOf,
  listNode,
  type MapNode,
  mapNode,
  type Node,
  type Path,
  setIn,
  stringNode,
  textOf,
  withField,
  withItems,
  withoutField,
} from '../../../yaml/node.ts';
import { withGroup } from '../../api/kind.ts';
import type { Call, Command } from '../call.ts';
import { invalidCommand } from '../failures.ts';
import { FILE_FLAGS } from '../manifests.ts';
import { type Pair, readPairs } from '../pairs.ts';
import { PRINT_FLAGS, printerFor, WRITE_FLAGS } from '../print.ts';
import { fetchStored, rewording } from '../send.ts';
import { type Named, SELECT_FLAGS, targetsOf } from '../targets.ts';
import { diffMaps } from '../two-way.ts';

const SET_FLAGS = `${FILE_FLAGS} ${SELECT_FLAGS} ${WRITE_FLAGS}`;

export const SET_IMAGE: Command = {
  flags: SET_FLAGS,
  manager: 'kubectl-set',
  run(call) {
    const { names, set, removed } = readPairs(call, 'image');
    if (removed[0])
      invalidCommand(removed[0], `invalid image format: ${removed.map(({ text }) => `${text}-`).join(', ')}`);
    const images = new Map(set.map((pair) => [pair.key.text, pair]));
    if (images.size === 0) invalidCommand(call.at, 'at least one image update is required');
    if (images.size > 1 && images.has('*')) {
      invalidCommand(
        call.at,
        'all containers are already specified by *, but saw more than one container_name=container_image pairs',
      );
    }
    editEach(
      call,
      targetsOf(call, names),
      ['image updated', 'failed to patch image update to pod template'],
      (object, named) => {
        const unused = new Set(images.values());
        const edited = withContainers(object, named, (container, name) => {
          const pair = images.get('*') ?? images.get(name);
          if (pair) unused.delete(pair);
          return pair ? withField(container, 'image', pair.value) : container;
        });
        for (const { key } of unused)
          call.report(new Stop({ kind: 'command-container-missing', at: key, name: key.text, object }));
        return edited;
      },
    );
  },
};

const ENV_NAME_RULE =
  "a valid environment variable name must consist of alphabetic characters, digits, '_', '-', or '.', and must not start " +
  "with a digit (e.g. 'my.env-name',  or 'MY_ENV.NAME',  or 'MyEnvName1', regex used for validation is '[-._a-zA-Z][-._a-zA-Z0-9]*')";

export const SET_ENV: Command = {
  flags: `${SET_FLAGS} containers env`,
  manager: 'kubectl-set',
  run(call) {
    const { names, set, removed, both } = readPairs(call, 'environment', call.flags.all('env'));
    const bad = set.find(({ key }) => !/^[-._a-zA-Z][-.\w]*$/.test(key.text))?.key;
    if (bad) invalidCommand(bad, `${goQuote(bad.text)} is not a valid key name: ${ENV_NAME_RULE}`);
    if (both[0])
      invalidCommand(both[0], 'can not both modify and remove the same environment variable in the same command');
    const pattern = call.flags.text('containers', '*');
    editEach(
      call,
      targetsOf(call, names),
      ['env updated', 'failed to patch env update to pod template'],
      (object, named) => {
        let matches = 0;
        const edited = withContainers(object, named, (container, name) => {
          if (!matchesPattern(name, pattern)) return container;
          matches++;
          const env = withEnv(itemsOf(get(container, 'env')), set, removed.map(textOf));
          return env.length > 0
            ? withField(container, 'env', listNode(env, get(container, 'env') ?? call.at))
            : withoutField(container, 'env');
        });
        const { kind, name } = named.target;
        if (matches === 0)
          call.warn(`Warning: ${kind.kind}/${name} does not have any containers matching ${goQuote(pattern)}`);
        return edited;
      },
    );
  },
};

/** `*` stands for any text. */
function matchesPattern(name: string, pattern: string): boolean {
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return name === pattern;
  const end = rest.reduce(
    (from, part) => (name.includes(part, from) ? name.indexOf(part, from) + part.length : Infinity),
    first.length,
  );
  return name.startsWith(first) && name.endsWith(last) && end <= name.length - last.length;
}

/** A variable that is set takes the place of the first of its name, and any others of that name go. */
function withEnv(env: readonly Node[], set: readonly Pair[], removed: readonly string[]): Node[] {
  const itemOf = ({ word, key, value }: Pair): Node => {
    const item = withField(mapNode([], [], word), 'name', key);
    return value.text ? withField(item, 'value', value) : item;
  };
  const items = new Map(set.toReversed().map((pair) => [pair.key.text, itemOf(pair)]));
  const done = new Set(removed);
  return [...env, ...set.map(itemOf)].flatMap((item) => {
    const name = textOf(get(item, 'name'));
    if (done.has(name)) return [];
    if (items.has(name)) done.add(name);
    return items.get(name) ?? item;
  });
}

export const ROLLOUT_RESTART: Command = {
  flags: `${FILE_FLAGS} ${PRINT_FLAGS} selector field-manager`,
  manager: 'kubectl-rollout',
  run(call) {
    const targets = targetsOf(call, call.operands, true);
    if (targets.length + call.problems.length === 0) call.warn(`No resources found in ${call.namespace} namespace.`);
    editEach(call, targets, ['restarted', 'failed to patch'], (object, { target: { kind, name }, at }) => {
      const refuse = (why: string): never =>
        invalidCommand(at, `error: ${withGroup(kind.plural, kind)} ${goQuote(name)} ${why}`);
      if (!['Deployment', 'DaemonSet', 'StatefulSet'].includes(kind.kind)) refuse('restarting is not supported');
      if (textOf(getIn(object, ['spec', 'paused'])) === 'true')
        refuse("can't restart paused deployment (run rollout resume first)");
      const path = ['spec', 'template', 'metadata', 'annotations', 'kubectl.kubernetes.io/restartedAt'];
      return setIn(object, path, stringNode(call.session.server.store.now, call.at)) as MapNode;
    });
  },
};

/** An object that the edit leaves as it is gets no request, and no line of output. */
function editEach(
  call: Call,
  targets: readonly Named[],
  [outcome, failure]: [string, string],
  edit: (object: MapNode, named: Named) => MapNode,
): void {
  const print = printerFor(call);
  const fetched: [Named, MapNode][] = [];
  call.each(targets, (named) => fetched.push([named, fetchStored(call.session, named.target, named.at).node]));
  // `set` edits nothing unless it finds every object.
  if (call.problems.length > 0 && outcome !== 'restarted') return;
  call.each(fetched, ([named, object]) => {
    const { target, at } = named;
    if (!target.kind.goType) {
      const { kind, apiVersion } = target.kind;
      invalidCommand(
        at,
        `no kind "${kind}" is registered for version "${apiVersion}" in scheme "pkg/scheme/scheme.go:28"`,
      );
    }
    const edited = edit(object, named);
    if (sameValue(object, edited)) return;
    const body = diffMaps(object, edited, { type: target.kind.goType, path: [], sets: true, removes: true });
    const send = (): MapNode => call.send({ verb: 'patch', target, at, patch: { type: 'strategic', body } }).node;
    print(call.dryRun === 'client' ? edited : rewording(({ message }) => `${failure}: ${message}`, send), outcome);
  });
}

const TEMPLATE = ['spec', 'template', 'spec'];

const POD_SPECS = new Map<string, Path>([
  ['Pod', ['spec']],
  ['CronJob', ['spec', 'jobTemplate', ...TEMPLATE]],
  ...['Deployment', 'DaemonSet', 'StatefulSet', 'ReplicaSet', 'ReplicationController', 'Job'].map(
    (kind) => [kind, TEMPLATE] as const,
  ),
]);

/** Edits the containers and init containers. */
function withContainers(
  object: MapNode,
  { target: { kind, name }, at }: Named,
  edit: (container: MapNode, name: string) => MapNode,
): MapNode {
  const path =
    POD_SPECS.get(kind.kind) ??
    invalidCommand(
      at,
      `error: ${kind.plural}/${name} the object is not a pod or does not have a pod template: *v1.${kind.kind}`,
    );
  return ['initContainers', 'containers'].reduce((edited, field) => {
    const list = getIn(edited, [...path, field]);
    if (list?.kind !== 'list') return edited;
    const containers = list.items.map((container) => edit(container as MapNode, textOf(get(container, 'name'))));
    return setIn(edited, [...path, field], withItems(list, containers)) as MapNode;
  }, object);
}
