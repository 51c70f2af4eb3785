// A transformer that meets something unexpected in a resource.

import { targetsFor } from '../../../derive/targets.ts';
import type { FailureOf } from '../../../failure.ts';
import { splitDottedPath, type Walk } from '../../../kustomize/field-paths/field-path.ts';
import type { TransformerFailure } from '../../../kustomize/transformers/failures.ts';
import { hasGvk, idOf, nameOf } from '../../../resource/identity.ts';
import type { Resource } from '../../../resource/resource.ts';
import { failedStep } from '../../../trace/steps.ts';
import type { Trace } from '../../../trace/trace.ts';
import { code, listed, typeText } from '../../../words.ts';
import { remove, renameKey, renderYaml, replaceValue, wrapInList } from '../../../yaml/edit/index.ts';
import { siteOf } from '../../../yaml/edit/written.ts';
import { childrenOf, entriesOf, get, getIn, getKey, isNull, type Node, type Scalar } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import { type Candidate, error, type FailureRules, type Finding } from '../../finding.ts';
import { matching, nearestResources } from '../../repair/retarget.ts';
import { deadEndAt, pathsMeant, rewritingPath, spanOfDottedStep } from '../../shared/dotted-paths.ts';
import { quoting, setOrRemove } from '../../shared/edits.ts';
import { listingOf, relist, unlist } from '../../shared/listing.ts';
import { nearMatches } from '../../shared/near.ts';
import { givenLater, listingFileWith, pointingAtDifference } from '../../shared/nearby.ts';
import { headOf, pointingAt } from '../../shared/spans.ts';
import { placedName } from '../../shared/wording.ts';
import { asMap } from '../yaml/values.ts';

type WalkFailure = FailureOf<
  | 'bad-field-path'
  | 'field-not-a-collection'
  | 'field-of-wrong-kind'
  | 'field-is-empty'
  | 'bad-reference'
  | 'reference-ambiguous'
  | 'referrer-api-version'
  | 'subject-namespace-blank'
  | 'replicas-match-nothing'
>;

const PATH_PROBLEMS: Record<
  (TransformerFailure & { kind: 'bad-field-path' })['problem'],
  [label: string, why: string]
> = {
  'empty-key': ['has an empty step', 'Two separators in a row, or one at the end, make a step with no name.'],
  wildcard: ['has a `*`', "`*` works only in a target's `fieldPaths`. Anywhere else a path leads to one value."],
  'negative-position': ['has a negative position', 'Positions count from 0. In a source, `-` is the last item.'],
  'selector-without-value': [
    'has a selector with no `=`',
    'An item is `0` or `[name=app]`. Only a key with dots in it stands alone in brackets.',
  ],
};

const REFERENCE_PROBLEMS = {
  'no-name': 'has no `name`',
  'no-kind': 'has a `kind` that is not a name',
  'nested-list': 'holds a list in a list',
};

export const TRANSFORMER_FAILURES: FailureRules<WalkFailure> = {
  'bad-field-path'({ at, path, resource, problem }) {
    const [label, why] = PATH_PROBLEMS[problem];
    const candidates = (): Candidate[] =>
      rewritingPath(
        at,
        pathsMeant(path.replace(/\.(?:\*|-\d+)(?=\.|$)/, '.0'), resource).concat(
          problem === 'wildcard' ? path.replace('*', '0') : [],
        ),
      );
    return error('replacement-invalid', {
      message: path ? `The path ${code(path)} ${label}` : 'A field spec of this step has no `path`',
      at,
      label,
      why,
      candidates,
    });
  },

  'field-not-a-collection': (failure, trace) => wrongShape(failure, 'map', trace),
  'field-of-wrong-kind': (failure, trace) => wrongShape(failure, failure.expected, trace),
  'field-is-empty': (failure, trace) => wrongShape(failure, failure.expected, trace),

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

  'reference-ambiguous': ({ at, resource, candidates }) =>
    error('name-reference-ambiguous', {
      message: `This reference in ${nameOf(resource)} could mean ${listed(candidates.map(placedName))}`,
      at,
      label: 'several have had this name',
      why: 'kustomize updates a reference when its resource is renamed. Here several began with that name, and it cannot tell which is meant.',
      related: pointingAt(candidates, 'is one'),
      candidates() {
        const site = siteOf(at);
        const reference = site?.parent?.node;
        if (!site || !reference) return [];
        return candidates.slice(0, 3).map((one) => {
          const { name, namespace } = idOf(one);
          const placing = namespace && get(reference, 'kind') ? setOrRemove(reference, ['namespace'], namespace) : [];
          return candidate(`Refer to ${placedName(one)}`, placing.length > 0 ? placing : replaceValue(site.node, name));
        });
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

  'replicas-match-nothing'({ at, name, specs, resources }, trace) {
    const scales = ({ node }: Resource): boolean => specs.some((spec) => hasGvk(idOf(node), spec));
    const namesake = resources.find(
      ({ node }) => idOf(node).name === name && /^(?!Service|ConfigMap|Secret|Ingress)/.test(idOf(node).kind),
    );
    const nearby = nearestResources({ name }, resources.filter(scales), trace.schema);
    const listing = listingOf(trace, at);
    return error('replicas-match-nothing', {
      message: namesake
        ? `\`replicas\` cannot scale ${nameOf(namesake.node)}`
        : `There is no workload ${code(name)} to scale`,
      at,
      label: namesake ? 'not a kind that it knows' : 'matches no resource',
      why: `\`replicas\` finds a resource by a name that it has or has had, among the kinds ${listed([...new Set(specs.map(({ kind }) => kind || 'any'))])}.`,
      related: namesake
        ? pointingAt([namesake.node], 'has that name')
        : [...nearby.map(pointingAtDifference), ...(nearby[0] ? givenLater({ name }, nearby[0], trace, true) : [])],
      candidates() {
        if (!listing) return [];
        const renames = nearby.map((one) => matching(listing.item, one));
        if (!namesake || !getIn(namesake.node, ['spec', 'replicas']))
          return [...listingFileWith({ name }, trace), ...renames, candidate('Remove the entry', unlist(listing))];
        const patch = renderYaml([
          { op: 'replace', path: '/spec/replicas', value: get(listing.item, 'count') ?? 0 },
        ]).trimEnd();
        return [
          candidate(
            'Set `spec.replicas` with a patch',
            relist(listing, 'patches', { target: targetsFor([namesake], resources)[0], patch }),
          ),
        ];
      },
    });
  },
};

/** Either the resource is written wrong or the path is. Only a replacement's paths are the reader's own. */
function wrongShape(
  { path, resource, found }: Walk & { found: Node },
  expected: Node['kind'],
  trace: Trace,
): Finding[] {
  const step = failedStep(trace)?.step;
  const written = step?.action === 'replacements' ? pathWritten(siteOf(step.at)?.node, path) : undefined;
  const wanted = expected === 'scalar' ? 'a single value' : `a ${expected}`;
  if (written) {
    const appends = found.kind === 'list' && splitDottedPath(path).includes('-');
    return error('replacement-not-found', {
      message: appends
        ? "A target's path has no `-` for the end of a list"
        : `${code(path)} expects ${wanted} where ${nameOf(resource)} has ${typeText(found)}`,
      at: appends ? spanOfDottedStep(written, splitDottedPath(path).indexOf('-')) : written,
      label: appends ? 'read as a key' : 'does not fit the resource',
      why: appends
        ? 'To append, end the path in a selector that matches no item, such as `[name=new]`, with `create: true`.'
        : 'A step into a list is a position, `*` or `[name=value]`, and a step into a map is a key.',
      related: [deadEndAt(found)],
      candidates: () => rewritingPath(written, pathsMeant(path, resource)),
    });
  }
  return error('resource-invalid', {
    message: `${nameOf(resource)} has ${typeText(found)} where ${code(step?.action ?? 'kustomize')} expects ${wanted}`,
    at: headOf(found),
    label: `not ${wanted}`,
    why: `This step follows the path ${code(path)} in every resource of the kinds that it covers, whether or not it has anything to change there.`,
    candidates() {
      if (expected === 'list')
        return found.kind === 'map' ? [candidate('Make it a list with this one item', wrapInList(found))] : [];
      return expected === 'map' ? asMap(found) : [];
    },
  });
}

function pathWritten(node: Node | undefined, path: string): Scalar | undefined {
  if (!node || node.kind === 'scalar') return node?.text === path ? node : undefined;
  return childrenOf(node)
    .map((child) => pathWritten(child, path))
    .find(Boolean);
}
