// A ConfigMap or Secret that cannot be generated. A literal may be a password, so none is quoted.

import { isKustomization } from '../../../kustomize/files/file-names.ts';
import type { GeneratorFailure } from '../../../kustomize/generators/failures.ts';
import { behaviorOf } from '../../../resource/bookkeeping.ts';
import { idOf, nameOf } from '../../../resource/identity.ts';
import { baseResources } from '../../../trace/steps.ts';
import type { Trace } from '../../../trace/trace.ts';
import { code } from '../../../words.ts';
import { type Edit, remove, replaceSpan, replaceValue, setAt } from '../../../yaml/edit/index.ts';
import { siteOf } from '../../../yaml/edit/written.ts';
import { get, type Node, type Scalar, textOf } from '../../../yaml/node.ts';
import { lineStartAt } from '../../../yaml/syntax/lines.ts';
import { candidate } from '../../candidate.ts';
import { type Candidate, error, type FailureRules } from '../../finding.ts';
import { matching, nearestResources } from '../../repair/retarget.ts';
import { failedLayer, resourcesAtFailure } from '../../shared/at-failure.ts';
import { becomingComponent, SEES_ONLY_ITS_OWN } from '../../shared/components.ts';
import { joiningNeighbour } from '../../shared/edits.ts';
import { asUtf8, sourceAt } from '../../shared/files.ts';
import { relist } from '../../shared/listing.ts';
import { givenLater, listingFileWith, pointingAtDifference } from '../../shared/nearby.ts';
import { pointingAt } from '../../shared/spans.ts';

export const GENERATOR_FAILURES: FailureRules<Exclude<GeneratorFailure, { kind: 'iam-cloud-unsupported' }>> = {
  'generator-unnamed': ({ at }) =>
    error('generator-invalid', {
      message: 'This generator has no `name`',
      at,
      label: 'needs `name`',
      why: 'Each entry makes one ConfigMap or Secret, and each dash starts a new entry.',
      candidates: () => joiningNeighbour(at),
    }),

  'generator-repeated-key': ({ at, earlier, name }) =>
    error('duplicate-key', {
      message: `The generator ${code(name)} sets ${code(at.text)} twice`,
      at,
      label: 'set again',
      why: "A generator's `envs`, `literals` and `files` fill one map, and none overrides another. A file's key is its name, unless it is listed as `key=path`.",
      related: [{ at: earlier, label: 'first set here' }],
      candidates: () => [
        candidate(`Keep the second ${code(at.text)}, and remove the first`, withoutPair(earlier)),
        candidate(`Keep the first ${code(at.text)}, and remove the second`, withoutPair(at)),
      ],
    }),

  'generator-bad-literal': ({ at }) =>
    error('generator-invalid', {
      message: at.text.startsWith('=') ? 'This literal has no key' : 'This literal has no `=`',
      at,
      label: 'not `KEY=value`',
      why: 'Each literal is one string: a key, `=`, and the value.',
      candidates() {
        const [, key, value = ''] = /^([\w.-]+)(?:\s*:\s*|\s+|$)(.*)$/s.exec(at.text) ?? [];
        return key
          ? [
              candidate(
                value ? `Put \`=\` after ${code(key)}` : `Give ${code(key)} an empty value`,
                replaceValue(at, `${key}=${value}`),
              ),
            ]
          : [];
      },
    }),

  'generator-bad-file-source': ({ at, problem }) =>
    error('generator-invalid', {
      message: `This entry of \`files\` has ${{ 'no-key': 'no key before its `=`', 'no-path': 'no path after its `=`', 'extra-equals': 'more than one `=`' }[problem]}`,
      at,
      label: 'not `path` or `key=path`',
      why: 'An entry of `files` is a path, or `key=path` to store the file under another name. Values belong under `literals`.',
      candidates: () =>
        problem === 'extra-equals' ? [] : [candidate('Remove the `=`', replaceValue(at, at.text.replace('=', '')))],
    }),

  'env-file-not-utf8'({ at, file, line }, trace) {
    const source = sourceAt(trace, file);
    const start = source?.text.indexOf('\ufffd') ?? -1;
    return error('generator-invalid', {
      message: `Line ${line} of ${code(file)} is not UTF-8`,
      at: source && start >= 0 ? { source, start, end: start + 1 } : at,
      label: 'not UTF-8',
      why: 'An env file must be UTF-8. A file with accents that was saved as Latin-1 or Windows-1252 is not.',
      candidates: () => (source?.bytes ? [asUtf8(file, source.bytes)] : []),
    });
  },

  'generator-nothing-to-merge'({ at, generated }, trace) {
    const { kind, name, namespace } = idOf(generated);
    const wanted = { kind, name, namespace };
    const visible = resourcesAtFailure(trace);
    const nearby = nearestResources(wanted, visible, trace.schema).filter(
      ({ isNamesake, id }) => isNamesake && id.kind === kind,
    );
    const isSeen = new Set(visible.map(({ lineage }) => lineage));
    const outside = baseResources(trace).filter(
      ({ node, lineage }) => !isSeen.has(lineage) && idOf(node).name === name && idOf(node).kind === kind,
    );
    const entry = siteOf(at)?.node;
    const behavior = get(entry, 'behavior');
    const isHidden = outside.length > 0 && nearby.every(({ differing }) => differing.includes('name'));
    const otherKind = kind === 'Secret' ? 'ConfigMap' : 'Secret';
    const twin = visible.find(({ node }) => idOf(node).name === name && idOf(node).kind === otherKind);
    const later = nearby[0] ? givenLater(wanted, nearby[0], trace) : [];
    return error('generator-behavior', {
      message: `There is no ${nameOf(generated)}${nearby[0]?.differing.join() === 'namespace' ? (namespace ? ` in ${code(namespace)}` : ' without a namespace') : ''} to ${behaviorOf(generated) === 'merge' ? 'merge into' : 'replace'}`,
      at: behavior ?? at,
      label: 'needs an existing one',
      why: isHidden
        ? SEES_ONLY_ITS_OWN
        : "The generator's `name` and `namespace` must match a resource that this kustomization has already loaded. Its own `namespace` and `namePrefix` are applied later.",
      related: isHidden
        ? pointingAt(
            outside.map(({ node }) => node),
            'comes from another folder',
          )
        : [...nearby.map(pointingAtDifference), ...later, ...pointingAt(twin ? [twin.node] : [], `is a ${otherKind}`)],
      candidates() {
        if (!entry) return [];
        const creating = behavior ? [candidate(`Create a new ${kind}`, remove(behavior))] : [];
        if (isHidden) return becomingComponent(trace);
        return [
          ...nearby.map((one) => matching(entry, one)),
          ...(twin ? generatingAs(otherKind, entry, trace) : []),
          ...listingFileWith(wanted, trace),
          ...(nearby.length === 0 ? becomingComponent(trace) : []),
          ...creating,
        ];
      },
    });
  },

  'generator-name-taken'({ at, generated, existing }) {
    const entry = siteOf(at)?.node;
    const behavior = get(entry, 'behavior');
    return error('generator-behavior', {
      message: `${nameOf(generated)} exists already`,
      at: behavior ?? get(entry, 'name') ?? at,
      label: 'would create a second one',
      why: 'To change a resource that is already there, a generator needs `behavior: merge` or `behavior: replace`, in lower case.',
      related: pointingAt([existing.node], 'is defined here'),
      candidates() {
        const merging = entry && candidate('Merge these keys into it', setAt(entry, ['behavior'], 'merge'));
        const replacing = entry && {
          ...candidate('Replace it', setAt(entry, ['behavior'], 'replace')),
          note: 'Its other keys are lost.',
        };
        if (!merging || !replacing) return [];
        return [
          ...joiningNeighbour(at),
          ...(/^r/i.test(textOf(behavior)) ? [replacing, merging] : [merging, replacing]),
        ];
      },
    });
  },

  'generator-ambiguous'({ at, generated, candidates }) {
    const entry = siteOf(at)?.node;
    return error('generator-behavior', {
      message: `${candidates.length} resources have been called ${nameOf(generated)}`,
      at: get(entry, 'name') ?? at,
      label: 'matches several',
      why: 'A generator finds a resource by any name that it has had, and must find exactly one.',
      related: pointingAt(
        candidates.map(({ node }) => node),
        'has had that name',
      ),
      candidates: () =>
        entry
          ? candidates
              .slice(0, 3)
              .map((resource) =>
                matching(entry, { resource, id: idOf(resource.node), differing: ['name', 'namespace'] }),
              )
          : [],
    });
  },
};

function generatingAs(kind: 'ConfigMap' | 'Secret', item: Node, trace: Trace): Candidate[] {
  const [field, other] =
    kind === 'Secret' ? ['configMapGenerator', 'secretGenerator'] : ['secretGenerator', 'configMapGenerator'];
  const root = failedLayer(trace).kustomization?.node;
  const list = get(root, field);
  if (root?.kind !== 'map' || list?.kind !== 'list') return [];
  const moved = candidate(`Move the entry to ${code(other)}`, relist({ root, field, list, item }, other));
  return [kind === 'ConfigMap' ? { ...moved, note: 'Its values are then no longer kept in a Secret.' } : moved];
}

/** Takes out an entry of `literals` or `files`, or a line of an env file. */
function withoutPair(key: Scalar): Edit {
  const entry = key.source && isKustomization(key.source.file) ? siteOf(key)?.node : undefined;
  const text = key.source?.text ?? '';
  return entry
    ? remove(entry)
    : replaceSpan(
        { ...key, start: lineStartAt(text, key.start), end: text.indexOf('\n', key.start) + 1 || text.length },
        '',
      );
}
