// `kubectl create KIND NAME`, which writes the manifest itself (kubectl: pkg/cmd/create/create_configmap.go,
// create_secret.go, create_namespace.go and create_deployment.go).
import { toBase64 } from '../../../content.ts';
import { fail } from '../../../failure.ts';
import { goQuote } from '../../../go-format.ts';
import { baseName } from '../../../kustomize/files/paths.ts';
import { get, type MapNode, type Scalar, setIn, stringNode, wholeOf } from '../../../yaml/node.ts';
import { fromPlain } from '../../../yaml/plain.ts';
import type { Kind } from '../../api/kind.ts';
import { configKey } from '../../validation/syntax.ts';
import type { Call, Command } from '../call.ts';
import { invalidCommand, unsupported } from '../failures.ts';
import { checkWordCount, commaSeparated } from '../flags.ts';
import { withSavedConfig } from '../last-applied.ts';
import { pairOf } from '../pairs.ts';
import { printerFor, WRITE_FLAGS } from '../print.ts';
import { rewording } from '../send.ts';
import { create } from './create.ts';

interface Generator {
  /** As typed, for messages. */
  readonly command: string;
  readonly apiVersion: string;
  readonly kind: string;
  readonly flags?: string;
  /** What kubectl puts before a refusal, if it rewords one. */
  readonly failure?: string;
  fill(object: MapNode, name: Scalar, call: Call): MapNode;
}

function creating({ command, apiVersion, kind: kindName, flags = '', failure, fill }: Generator): Command {
  return {
    flags: `${WRITE_FLAGS} validate save-config ${flags}`,
    manager: 'kubectl-create',
    run(call) {
      const { operands, session, at } = call;
      const [name] = operands;
      if (!name || operands.length > 1) {
        invalidCommand(
          at,
          `exactly one NAME is required, got ${operands.length}\nSee 'kubectl create ${command} -h' for help and examples`,
        );
      }
      const print = printerFor(call);
      const kind = session.server.kindOf(apiVersion, kindName) as Kind;
      const namespace = kind.namespaced ? call.flags.get('namespace')?.text : undefined;
      const bare = setIn(
        fromPlain({ apiVersion, kind: kindName, metadata: { namespace } }, at),
        ['metadata', 'name'],
        name,
      );
      const node = fill(bare as MapNode, name, call);
      const manifest = { target: { kind, namespace: call.namespace, name: name.text }, node };
      const object = withSavedConfig(node, call);
      print(
        rewording(
          ({ message }) => failure !== undefined && failure + message,
          () => create(call, manifest, object),
        ),
        'created',
      );
    },
  };
}

/** `values` are by dotted path. */
function withValues(object: MapNode, values: object, { at }: Call): MapNode {
  return Object.entries(values).reduce(
    (node, [path, value]) => setIn(node, path.split('.'), fromPlain(value, at)) as MapNode,
    object,
  );
}

export const CREATE_NAMESPACE = creating({
  command: 'namespace',
  apiVersion: 'v1',
  kind: 'Namespace',
  fill: (object, _, call) => withValues(object, { spec: {}, status: {} }, call),
});

export const CREATE_DEPLOYMENT = creating({
  command: 'deployment',
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  flags: 'image replicas port',
  failure: 'failed to create deployment: ',
  fill(object, name, call) {
    const [image, other] = call.flags.all('image').flatMap(commaSeparated);
    if (!image) return invalidCommand(call.at, 'required flag(s) "image" not set');
    if (other) unsupported(other, 'more than one `--image`');
    const labels = { app: name.text };
    const containerPort = call.flags.integer('port', -1);
    const base = baseName(image.text).split(/[:@]/)[0] as string;
    const suffix = call.session.server.store.nextUid.slice(-5);
    const container = {
      // kubectl adds a random suffix to a name that it had to change.
      name: /[_.]/.test(base) ? `${base.replace(/[_.]/g, '-')}-${suffix}` : base,
      image: image.text,
      ports: containerPort >= 0 ? [{ containerPort }] : undefined,
      resources: {},
    };
    const template = { metadata: { labels }, spec: { containers: [container] } };
    const spec = {
      replicas: call.flags.integer('replicas', 1),
      selector: { matchLabels: labels },
      strategy: {},
      template,
    };
    return withValues(object, { 'metadata.labels': labels, spec, status: {} }, call);
  },
});

export const CREATE_CONFIGMAP = creating({
  command: 'configmap',
  apiVersion: 'v1',
  kind: 'ConfigMap',
  flags: 'from-literal from-file',
  failure: 'failed to create configmap: ',
  fill: (object, name, call) =>
    withData(object, call, (key, value, problems, isTaken) => {
      if (problems[0])
        invalidCommand(key, `${goQuote(key.text)} is not a valid key name for a ConfigMap: ${problems.join(',')}`);
      const where = `in Data for ConfigMap ${goQuote(name.text)}`;
      return isTaken
        ? invalidCommand(key, `cannot add key ${goQuote(key.text)}, another key by that name already exists ${where}`)
        : value;
    }),
});

export const CREATE_SECRET = creating({
  command: 'secret generic',
  apiVersion: 'v1',
  kind: 'Secret',
  flags: 'from-literal from-file type',
  failure: 'failed to create secret ',
  fill(object, _, call) {
    const type = call.flags.get('type');
    return withData(
      type ? (setIn(object, ['type'], type) as MapNode) : object,
      call,
      (key, value, problems, isTaken) => {
        if (problems[0])
          invalidCommand(key, `${goQuote(key.text)} is not valid key name for a Secret ${problems.join(';')}`);
        if (isTaken) invalidCommand(key, `cannot add key ${key.text}, another key by that name already exists`);
        return stringNode(toBase64(value.text), value);
      },
    );
  },
});

/** Adds what `--from-file` and `--from-literal` give. `valueFor` may refuse the key. */
function withData(
  object: MapNode,
  call: Call,
  valueFor: (key: Scalar, value: Scalar, problems: readonly string[], isTaken: boolean) => Scalar,
): MapNode {
  const files = call.flags
    .all('from-file')
    .flatMap(commaSeparated)
    .map((word) => {
      const { key, value: path } = pairOf(word) ?? { key: stringNode(baseName(word.text), word), value: word };
      const { tree } = call.session;
      if (tree.entry(tree.resolve('.', path.text)) === 'folder') unsupported(path, '`--from-file` with a folder');
      const source =
        call.session.read(path.text) ??
        fail({
          kind: 'command-path-missing',
          at: path,
          message: `error reading ${path.text}: no such file or directory`,
        });
      if (source.bytes) unsupported(path, '`--from-file` with a file that is not UTF-8');
      call.session.count('totalBytes', source.text.length, path);
      return { key, value: stringNode(source.text, wholeOf(source)) };
    });
  const literals = call.flags
    .all('from-literal')
    .map((word) => pairOf(word) ?? invalidCommand(word, `invalid literal source ${word.text}, expected key=value`));
  checkWordCount(files.length + literals.length, call.at);
  return [...files, ...literals].reduce((node, { key, value }) => {
    const isTaken = get(get(node, 'data'), key.text) !== undefined;
    return setIn(node, ['data', key.text], valueFor(key, value, configKey(key.text), isTaken)) as MapNode;
  }, object);
}
