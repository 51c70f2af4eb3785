// A resource with a field that the tool itself reads, in a shape that it cannot use.

import type { FailureOf } from '../../../failure.ts';
import { PATCH_FILE } from '../../../input.ts';
import { nameOf } from '../../../resource/identity.ts';
import { code, typeText } from '../../../words.ts';
import { remove, renameKey, wrapInList } from '../../../yaml/edit/index.ts';
import { siteOf } from '../../../yaml/edit/written.ts';
import { entriesOf, get, getKey, isNull, itemsOf, type Node, type Scalar } from '../../../yaml/node.ts';
import { applyingAs, candidate } from '../../candidate.ts';
import type { Entry } from '../../entry.ts';
import { building, DEPLOYMENT } from '../../examples.ts';
import { type Candidate, error, type FailureRules, type Finding } from '../../finding.ts';
import { retype } from '../../repair/retype.ts';
import { candidatesOf } from '../../repair/rewrite.ts';
import { quoting } from '../../shared/edits.ts';
import { nearMatches } from '../../shared/near.ts';
import { headOf } from '../../shared/spans.ts';

export const RESOURCE_INVALID: readonly Entry[] = [
  {
    code: 'resource-invalid',
    title: 'A resource has another shape than a transformer expects',
    explanation:
      'To set labels, images or names, kustomize walks to fields where the kind has a map, a list or a string. Something else stands there, often through a missing dash or wrong indentation.',
    messages: {
      kustomize: [
        "considering field '…' of object …: wrong node kind: expected",
        "considering field '…' of object …: expected sequence or mapping node",
        'updating name reference in',
        'namespace is blank for resource',
        'expected array in …/items',
        'interface conversion: interface {} is',
        'path config error',
        'index out of range [1] with length 1',
        'is a list, and must be a map',
        'node-referrerOriginal … mismatch',
        'invalid value type expect a string',
        'wrong node kind: expected … but got',
      ],
      kubectl: [
        'no objects passed to patch',
        'is not a list: no Items field',
        'into Go value of type unstructured.detector',
      ],
    },
    example: () =>
      building('commonAnnotations: {team: shop}\n', {
        'app.yaml': DEPLOYMENT.replace('    metadata:\n      labels: {app: api}', '    metadata: api'),
      }),
  },
];

const REFERENCE_PROBLEMS = {
  'no-name': 'has no `name`',
  'no-kind': 'has a `kind` that is not a name',
  'nested-list': 'holds a list in a list',
};

export const RESOURCE_FAILURES: FailureRules<
  FailureOf<
    | 'metadata-is-list'
    | 'list-items-not-a-list'
    | 'comma-in-name'
    | 'bad-reference'
    | 'referrer-api-version'
    | 'subject-namespace-blank'
    | 'var-field-not-text'
    | `kubectl-${'not-object' | 'items-not-list' | 'list-nested'}`
  >
> = {
  'metadata-is-list': ({ at, field, resource }) =>
    error('resource-invalid', {
      message: `The ${code(field)} of ${nameOf(resource)} are a list`,
      at,
      label: 'must be a map',
      why: `${code(field)} takes \`key: value\` lines, with no dash before them.`,
      candidates: () => asMap(siteOf(at)?.node),
    }),

  'list-items-not-a-list': ({ items }) => itemsNotAList(items),

  'comma-in-name': ({ at, resource }) =>
    error('resource-invalid', {
      message: `The name of ${nameOf(resource)} holds a comma`,
      at,
      label: 'has a comma',
      why: "kustomize keeps a resource's earlier names with commas between them, and crashes on this one.",
    }),

  'bad-reference': ({ at, path, resource, problem }) =>
    error('resource-invalid', {
      message: `${code(path)} of ${nameOf(resource)} ${REFERENCE_PROBLEMS[problem]}`,
      at,
      label: 'not a reference',
      why: 'kustomize takes this field for a reference to another resource, which it keeps up to date. That is a name, or a map with `name`.',
      candidates() {
        const node = siteOf(at)?.node;
        const misspelt = entriesOf(node).filter(([key]) => nearMatches(key.text, ['name']).length > 0);
        return misspelt.map(([key]) => candidate(`Rename ${code(key.text)} to \`name\``, renameKey(key, 'name')));
      },
    }),

  'referrer-api-version': ({ at, resource }) =>
    error('resource-invalid', {
      message: `The \`apiVersion\` of ${nameOf(resource)} is not a version`,
      at,
      label: 'should be like `v1` or `apps/v1`',
      why: 'kustomize checks the type of each resource that can refer to others, before it updates their names.',
    }),

  'subject-namespace-blank'({ at, resource, subject }) {
    const namespace = get(subject, 'namespace') as Node;
    return error('resource-invalid', {
      message: `A subject of ${nameOf(resource)} has a \`namespace\` that is ${isNull(namespace) ? 'empty' : typeText(namespace)}`,
      at: getKey(subject, 'namespace') ?? at,
      label: 'must be a name',
      why: 'kustomize looks for the ServiceAccount in that namespace. With the key left out, it fills in the namespace itself.',
      candidates: () => [
        isNull(namespace)
          ? candidate('Remove the empty `namespace`', remove(getKey(subject, 'namespace') as Scalar))
          : candidate('Put it in quotes', quoting(namespace)),
      ],
    });
  },

  'var-field-not-text': ({ at, path, resource, found, role }) =>
    error('resource-invalid', {
      message: `This ${role} of ${nameOf(resource)} is ${typeText(found)}, where vars need a string`,
      at,
      label: 'not a string',
      why: `Once a build has \`vars\`, kustomize looks for them in ${code(path)}, and takes only strings there.`,
      candidates: () => (found.kind === 'scalar' ? [candidate('Put it in quotes', quoting(found))] : []),
    }),

  'kubectl-not-object'({ at, found, path }) {
    const isPatched = at.source?.file === PATCH_FILE;
    const isJsonPatch = get(itemsOf(found)[0], 'op') !== undefined;
    if (!isPatched || path.length > 0) {
      return error('resource-invalid', {
        message: `This ${path.length > 0 ? 'item' : 'document'} is ${typeText(found)}, not a resource`,
        at: headOf(found),
        label: 'not a map',
        why: `A resource is a map with \`apiVersion\` and \`kind\`.${isJsonPatch ? ' This looks like the patch.' : ''}`,
      });
    }
    return error('patch-type-mismatch', {
      message: isJsonPatch
        ? 'This is a JSON patch, but it is applied as a merge patch'
        : `This patch replaces the whole resource with ${typeText(found)}`,
      at: headOf(found),
      label: 'not a map',
      why: 'A merge patch is a map in the shape of the resource. Anything else takes the place of the whole resource.',
      candidates: () => (isJsonPatch ? [applyingAs('json')] : asMap(found)),
    });
  },

  'kubectl-items-not-list': ({ found }) => itemsNotAList(found),

  'kubectl-list-nested': ({ at }) =>
    error('resource-invalid', {
      message: 'This item of a list is a list itself',
      at,
      label: 'has `items` of its own',
      why: 'kubectl takes any object with `items` for a list, and opens only one level.',
    }),
};

function asMap(list: Node | undefined): Candidate[] {
  return list?.kind === 'list' ? candidatesOf(retype(list, { kind: 'map' })) : [];
}

function itemsNotAList(items: Node): Finding[] {
  return error('resource-invalid', {
    message: `The \`items\` of this list are ${typeText(items)}`,
    at: headOf(items),
    label: 'must be a list',
    why: '`items` holds the resources of a List, each starting with a dash.',
    candidates: () => (items.kind === 'map' ? [candidate('Make it a list with this one item', wrapInList(items))] : []),
  });
}
