// What kubectl cannot take for a resource, as it is read or as the patch left it.

import { PATCH_FILE } from '../../../input.ts';
import type { KubectlFailure } from '../../../kubectl/failures.ts';
import type { KubectlMergeFailure } from '../../../patch/kubectl-merge-failures.ts';
import { failedStep } from '../../../trace/steps.ts';
import { code, typeText } from '../../../words.ts';
import { remove } from '../../../yaml/edit/index.ts';
import { get, getKey, itemsOf, textOf } from '../../../yaml/node.ts';
import { applyingAs, candidate } from '../../candidate.ts';
import { error, type FailureRules } from '../../finding.ts';
import { quoting } from '../../shared/edits.ts';
import { headOf } from '../../shared/spans.ts';
import { pathText } from '../../shared/wording.ts';
import { asMap, itemsNotAList } from './collections.ts';
import { addingKind, corrections } from './identity.ts';

type ObjectFailure = Exclude<
  KubectlFailure,
  | KubectlMergeFailure
  | { kind: 'kubectl-separator-invalid' | 'kubectl-patch-not-map' | 'kubectl-strategic-unsupported' }
>;

export const KUBECTL_FAILURES: FailureRules<ObjectFailure> = {
  'kubectl-no-resources': ({ at }) =>
    error('missing-identity', {
      message: 'There is no resource to patch',
      at,
      label: 'empty',
      why: 'kubectl needs at least one object, such as `kubectl get deployment api -o yaml` prints.',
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

  'kubectl-kind-missing'({ object }, trace) {
    const isPatched = failedStep(trace)?.step.action === 'patch';
    const apiVersion = get(object, 'apiVersion');
    const isMangled = textOf(apiVersion).split('/').length > 2;
    const [patch] = failedStep(trace)?.step.patch?.documents ?? [];
    return error('missing-identity', {
      message: isMangled
        ? 'This `apiVersion` has more than one `/`'
        : isPatched
          ? 'This patch leaves the resource with no `kind`'
          : 'This resource has no `kind`',
      at:
        (isMangled ? apiVersion : patch && (getKey(patch, 'kind') ?? getKey(patch, '$patch') ?? headOf(patch))) ??
        headOf(object),
      label: isMangled ? 'not `group/version`' : isPatched ? 'takes `kind` away' : 'needs `kind`',
      why: 'kubectl needs to know what an object is, before the patch and after it. With `--local` the resource must be whole, though the patch need not be.',
      candidates: () => (isPatched ? [] : [...corrections(object), ...addingKind(object)]),
    });
  },

  'kubectl-number-too-large': ({ at }) =>
    error('yaml-value-invalid', {
      message: 'This number is too large',
      at,
      label: 'does not fit 64 bits',
      why: 'With no quotes this is read as a number, as a commit hash such as `1e999` can be.',
      candidates: () => [candidate('Put it in quotes', quoting(at))],
    }),

  'kubectl-metadata-type'({ found, path, goType }) {
    const wanted = /^\[\]/.test(goType)
      ? 'a list'
      : /^map|^v1\./.test(goType)
        ? 'a map'
        : /int/.test(goType)
          ? 'a whole number'
          : goType === 'bool'
            ? 'a boolean'
            : 'a string';
    return error('yaml-value-invalid', {
      message: `${pathText(path)} is ${typeText(found)}, but it must be ${wanted}`,
      at: headOf(found),
      label: `not ${wanted}`,
      why: 'kubectl checks the types of `metadata` as it reads a resource. Names, labels and annotations are strings, so a value such as `true` or `1.0` needs quotes.',
      candidates: () =>
        found.kind === 'scalar' && wanted === 'a string'
          ? [candidate('Put it in quotes', quoting(found))]
          : asMap(found),
    });
  },

  'kubectl-metadata-time': ({ at, time }) =>
    error('yaml-value-invalid', {
      message: `${code(time.text)} is not a time that kubectl can read`,
      at,
      label: 'not RFC 3339',
      why: 'A time is written as `2024-05-01T12:00:00Z`. The cluster sets these fields, so a file can do without them.',
      candidates: () => [candidate('Remove the field', remove(time))],
    }),

  'kubectl-list-item-untyped': ({ item, missing }) =>
    error('missing-identity', {
      message: `This item of the list has no ${code(missing)}`,
      at: headOf(item),
      label: `needs ${code(missing)}`,
      why: 'Each item of a `List` is a whole resource, with its own `apiVersion` and `kind`.',
      candidates: () => corrections(item),
    }),

  'kubectl-list-nested': ({ at }) =>
    error('resource-invalid', {
      message: 'This item of a list is a list itself',
      at,
      label: 'has `items` of its own',
      why: 'kubectl takes any object with `items` for a list, and opens only one level.',
    }),
};
