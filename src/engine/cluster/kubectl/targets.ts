// The objects that a command names: `TYPE NAME…`, `TYPE/NAME…`, `TYPE -l SELECTOR`, or those of `-f`
// (cli-runtime: pkg/resource/builder.go).
import { fail } from '../../failure.ts';
import { goQuote } from '../../go-format.ts';
import { meets, parseLabelSelector } from '../../resource/label-selector.ts';
import { labelsOf } from '../../resource/metadata.ts';
import type { Node, Scalar, Span } from '../../yaml/node.ts';
import { groupOf, type Kind } from '../api/kind.ts';
import type { Target } from '../server/server.ts';
import type { Call } from './call.ts';
import { invalidCommand } from './failures.ts';
import { commaSeparated, partOf } from './flags.ts';
import { hasFiles, readManifests, requireName } from './manifests.ts';

export interface Named {
  readonly target: Target;
  readonly at: Span;
  /** Where it comes from `-f` or `-k`. */
  readonly file?: string;
}

export const SELECT_FLAGS = 'selector all';

const NO_RESOURCES = `You must provide one or more resources by argument or filename.
Example resource specifications include:
   '-f rsrc.yaml'
   '--filename=rsrc.json'
   '<resource> <name>'
   '<resource>'`;

const MIXED_FORMS =
  'there is no need to specify a resource type as a separate argument when passing arguments in resource/name form ' +
  "(e.g. 'kubectl get resource/<resource_name>' instead of 'kubectl get resource resource/<resource_name>'";

/** With `listsAll`, a type alone stands for all its objects. */
export function targetsOf(call: Call, words: readonly Scalar[], listsAll = call.flags.isOn('all')): Named[] {
  const [type, ...names] = words;
  const { flags, namespace } = call;
  if (flags.isOn('all') && flags.get('selector'))
    invalidCommand(call.at, 'cannot set --all and --selector at the same time');
  if (hasFiles(call)) {
    if (type)
      invalidCommand(
        type,
        'when paths, URLs, or stdin is provided as input, you may not specify resource arguments as well',
      );
    return fromFiles(call);
  }
  if (!type) return invalidCommand(call.at, NO_RESOURCES);
  const named = (kind: Kind, name: Scalar): Named => ({ target: { kind, namespace, name: name.text }, at: name });
  const slashed = words.filter(({ text }) => text.includes('/'));
  if (slashed[0] && slashed.length < words.length) invalidCommand(slashed[0], MIXED_FORMS);
  // Only `delete` takes `--all` for a selector.
  if (flags.get('selector') || (call.name === 'delete' && flags.isOn('all'))) {
    if (slashed[0])
      invalidCommand(type, 'selectors and the all flag cannot be used when passing resource/name arguments');
    if (names[0]) invalidCommand(type, 'name cannot be provided when a selector is specified');
  }
  if ((slashed[0] ?? names[0]) && flags.isOn('all-namespaces')) {
    invalidCommand(type, 'a resource cannot be retrieved by name across all namespaces');
  }
  if (slashed[0]) {
    return slashed.map((word) => {
      const slash = word.text.indexOf('/');
      if (word.text.includes('/', slash + 1))
        invalidCommand(word, 'arguments in resource/name form may not have more than one slash');
      if (!/^[^,]+\/./.test(word.text))
        invalidCommand(word, 'arguments in resource/name form must have a single resource and name');
      return named(kindNamed(partOf(word, 0, slash), call), partOf(word, slash + 1));
    });
  }
  const kinds = kindsNamed(type, call);
  call.session.count('requests', Math.max(0, kinds.length * names.length - 1), type);
  if (names.length > 0) return kinds.flatMap((kind) => names.map((name) => named(kind, name)));
  if (!listsAll && !flags.get('selector')) invalidCommand(type, 'resource(s) were provided, but no name was specified');
  return kinds.flatMap((kind) => listed(kind, type, call));
}

function fromFiles(call: Call): Named[] {
  const { manifests, problems } = readManifests(call);
  call.reportLast(problems);
  const named: Named[] = [];
  const isSelected = selectorOf(call);
  call.each(manifests, (manifest) => {
    requireName(manifest);
    if (isSelected(manifest.node)) named.push({ ...manifest, at: manifest.node });
  });
  return named;
}

function listed(kind: Kind, at: Span, call: Call): Named[] {
  const isSelected = selectorOf(call);
  const isEverywhere = !kind.namespaced || call.flags.isOn('all-namespaces');
  return call.session.server.store.all(kind).flatMap(({ object, node }) => {
    const { namespace = '', name = '' } = object.metadata;
    return (isEverywhere || namespace === call.namespace) && isSelected(node)
      ? { target: { kind, namespace, name }, at }
      : [];
  });
}

export function selectorOf({ flags }: Call): (object: Node) => boolean {
  const selector = flags.get('selector');
  const requirements = selector ? parseLabelSelector(selector.text, selector) : [];
  return (object) => requirements.every((requirement) => meets(labelsOf(object), requirement));
}

/** Types between commas, or a category such as `all`. */
export function kindsNamed(word: Scalar, call: Call): Kind[] {
  const kinds = commaSeparated(word).flatMap((type) => {
    const members = call.session.kinds().filter(({ categories }) => categories.includes(type.text));
    return members.length > 0 ? members : kindNamed(type, call);
  });
  const isSame = (a: Kind, b: Kind): boolean => a.kind === b.kind && groupOf(a) === groupOf(b);
  const unique = [...new Set(kinds)];
  return unique.filter((kind) => unique.find((other) => isSame(kind, other)) === kind);
}

/** A plural, singular or short name, perhaps followed by `.GROUP` or `.VERSION.GROUP`. */
function kindNamed(word: Scalar, { session }: Call): Kind {
  const [name = '', ...rest] = word.text.toLowerCase().split('.');
  const suffix = rest.join('.');
  const inGroup = session.kinds().filter((kind) => {
    const [group, version] = [groupOf(kind), kind.apiVersion.split('/').at(-1)];
    return group.startsWith(suffix) || suffix === `${version}.${group}`;
  });
  return (
    inGroup.find(({ kind, plural, singular }) => [plural, singular, kind.toLowerCase()].includes(name)) ??
    inGroup.find(({ shortNames }) => shortNames.includes(name)) ??
    fail({ kind: 'command-type-unknown', at: word, type: word.text.split('.')[0] as string })
  );
}

/** How kubectl prints an object that it has fetched, in an error. */
export function describe({ kind, name, namespace }: Target): string {
  const version = kind.apiVersion.includes('/') ? kind.apiVersion : `/${kind.apiVersion}`;
  const resource = `Resource: "${version}, Resource=${kind.plural}", GroupVersionKind: "${version}, Kind=${kind.kind}"`;
  return `${resource}\nName: ${goQuote(name)}, Namespace: ${goQuote(kind.namespaced ? namespace : '')}`;
}
