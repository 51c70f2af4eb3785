// A replacement whose source or target is not there.
import type { FailureOf } from '../../../failure.ts';
import { splitDottedPath } from '../../../kustomize/field-paths/field-path.ts';
import { idOf, nameOf } from '../../../resource/identity.ts';
import { stepsOf } from '../../../trace/steps.ts';
import type { Run } from '../../../trace/trace.ts';
import { code, counted, typeText } from '../../../words.ts';
import { renameKey, replaceValue, setAt } from '../../../yaml/edit/index.ts';
import { siteOf } from '../../../yaml/edit/written.ts';
import { entriesOf, get, getIn, isNull, itemsOf, type Node, type Span, textOf } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import { type Candidate, error, type FailureRules } from '../../finding.ts';
import { givenParts, matching, nearestResources } from '../../repair/retarget.ts';
import { becomingComponent } from '../../shared/components.ts';
import { deadEndAt, pathsMeant, rewritingPath, spanOfDottedStep, withKeyWhole } from '../../shared/dotted-paths.ts';
import { joiningNeighbour, removing } from '../../shared/edits.ts';
import { enlist } from '../../shared/listing.ts';
import { resembles } from '../../shared/near.ts';
import { givenLater, listingFileWith, pointingAtDifference } from '../../shared/nearby.ts';
import { headOf, pointingAt } from '../../shared/spans.ts';
import { didYouMean, namesOf } from '../../shared/wording.ts';

type ReplacementFailure = FailureOf<
  | 'replacement-incomplete'
  | 'replacement-overspecified'
  | 'replacements-file-scalar'
  | 'source-matches-nothing'
  | 'source-ambiguous'
  | 'source-field-missing'
  | 'source-index-out-of-range'
  | 'target-field-missing'
  | 'position-past-end'
  | 'selector-never-matches'
  | 'delimiter-on-collection'
>;

const FORM =
  'A replacement has a `source` or a `sourceValue`, and `targets`, each with a `select`. Or it has only a `path`, to a file of those.';
const DOTTED =
  'A field path has dots between its steps. An item is `0` or `[name=app]`, and a key with dots in it is `[example.com/key]`.';

export const REPLACEMENT_FAILURES: FailureRules<ReplacementFailure> = {
  'replacement-incomplete'({ at, missing }) {
    const entry = siteOf(at)?.node;
    return error('replacement-invalid', {
      message: `This ${missing === 'select' ? 'target' : 'replacement'} has no ${code(missing)}`,
      at: entry ? headOf(entry) : at,
      label: `needs ${code(missing)}`,
      why: FORM,
      candidates() {
        const misspelt = entriesOf(entry).filter(([key]) => key.text !== missing && resembles(key.text, missing));
        return [
          ...misspelt.map(([key]) =>
            candidate(`Rename ${code(key.text)} to ${code(missing)}`, renameKey(key, missing)),
          ),
          ...joiningNeighbour(at),
        ];
      },
    });
  },

  'replacement-overspecified': ({ at, both }) =>
    error('replacement-invalid', {
      message:
        both === 'path-and-inline'
          ? 'This replacement has a `path`, and fields of its own'
          : 'This replacement has both `source` and `sourceValue`',
      at,
      label: 'one too many',
      why: FORM,
      candidates: () => removing(`Remove ${both === 'path-and-inline' ? '`path`' : '`sourceValue`'}`, at),
    }),

  'replacements-file-scalar': ({ at, document }) =>
    error('replacement-invalid', {
      message: isNull(document) ? 'This file of replacements is empty' : 'This file holds no replacements',
      at,
      label: 'holds neither a map nor a list',
      why: FORM,
    }),

  'source-matches-nothing'({ at, source, resources }, trace) {
    const wanted = givenParts(source);
    const nearby = nearestResources(wanted, resources, trace.schema);
    const [part = 'name'] = nearby[0]?.differing ?? [];
    return error('replacement-not-found', {
      message: `There is no ${source.kind || 'resource'}${source.name && ` "${source.name}"`}${source.namespace && ` in ${code(source.namespace)}`} to copy from`,
      at: get(source.node, part) ?? at,
      label: 'matches no resource',
      why: 'A `source` must match one resource of this kustomization exactly, by a name that it has or has had. Hash suffixes, and what the layers above add, come later.',
      related: [...nearby.map(pointingAtDifference), ...(nearby[0] ? givenLater(wanted, nearby[0], trace, true) : [])],
      candidates: () => [
        ...listingFileWith(wanted, trace),
        ...nearby.map((one) => matching(source.node, one)),
        ...(nearby.length === 0 ? becomingComponent(trace) : []),
      ],
    });
  },

  'source-ambiguous': ({ source, matches }) =>
    error('replacement-invalid', {
      message: `This \`source\` matches ${namesOf(matches)}`,
      at: headOf(source.node),
      label: 'must match only one',
      why: 'A replacement copies one value, so its source is one resource. Earlier names count too.',
      related: pointingAt(
        matches.map(({ node }) => node),
        'matches',
      ),
      candidates: () =>
        matches
          .slice(0, 3)
          .map((resource) =>
            matching(source.node, { resource, id: idOf(resource.node), differing: ['kind', 'name', 'namespace'] }),
          ),
    }),

  'source-field-missing'({ at, path, resource, reached }) {
    const isEmptyThere = reached.missing === undefined;
    const meant = isEmptyThere ? [] : pathsMeant(path, resource);
    return error('replacement-not-found', {
      message: isEmptyThere
        ? `${code(path)} is empty in ${nameOf(resource)}`
        : `${nameOf(resource)} has no ${code(path)} to copy`,
      at: isEmptyThere ? at : spanOfDottedStep(at, reached.path.length),
      label: isEmptyThere ? 'empty' : 'missing',
      why: isEmptyThere ? 'A source that is null, `{}` or `[]` counts as missing.' : DOTTED,
      related: [deadEndAt(reached.node)],
      notes: didYouMean(meant),
      candidates: () => rewritingPath(at, meant),
    });
  },

  'source-index-out-of-range'({ at, index, delimiter, value }) {
    const parts = value.text.split(delimiter).length;
    return error('replacement-not-found', {
      message: `The source has no part ${index}: ${code(delimiter)} cuts it into ${counted(parts, 'part')}`,
      at,
      label: `must be from 0 to ${parts - 1}`,
      why: '`index` counts the parts between delimiters, from 0.',
      related: [{ at: value, label: 'the value that is cut' }],
      candidates() {
        const node = siteOf(at)?.node;
        return node?.kind === 'scalar'
          ? [candidate(`Take the last part, with ${code(`index: ${parts - 1}`)}`, replaceValue(node, parts - 1))]
          : [];
      },
    });
  },

  'target-field-missing'({ at, path, resource, deadEnd, create }) {
    const meant = pathsMeant(path, resource);
    return error('replacement-not-found', {
      message: `${nameOf(resource)} has no ${code(path)} to replace`,
      at: deadEnd ? spanOfDottedStep(at, deadEnd.step) : at,
      label: 'missing',
      why: create
        ? DOTTED
        : `The field must exist in every resource that \`select\` matches, unless the target has \`create: true\`. ${DOTTED}`,
      related: deadEnd ? [deadEndAt(deadEnd.found)] : [],
      notes: didYouMean(meant),
      candidates() {
        const target = targetAround(at);
        const [whole, written] = [withKeyWhole(path), siteOf(at)?.node];
        const bracketing = whole && written ? [replaceValue(written, whole.path)] : [];
        const creating =
          target && !create
            ? [
                candidate(
                  'Create the field where it is missing',
                  bracketing,
                  setAt(target, ['options', 'create'], true),
                ),
              ]
            : [];
        return [...rewritingPath(at, meant), ...creating, ...rejecting(target, resource)];
      },
    });
  },

  'position-past-end': ({ at, path, resource, list, position }) =>
    error('replacement-not-found', {
      message: `This list of ${nameOf(resource)} has no item ${position}`,
      at: spanOfDottedStep(at, splitDottedPath(path).lastIndexOf(String(position))),
      label: `the list has ${counted(itemsOf(list).length, 'item')}`,
      why: 'Positions count from 0. With `create: true`, the position just past the end adds an item.',
      related: [deadEndAt(list)],
      candidates: () => [...rewritingPath(at, pathsMeant(path, resource)), ...rejecting(targetAround(at), resource)],
    }),

  'selector-never-matches': ({ at, path, step }) =>
    error('replacement-not-found', {
      message: `The item that ${code(step)} would create does not match it`,
      at: spanOfDottedStep(at, splitDottedPath(path).indexOf(step)),
      label: 'never matches its own text',
      why: 'The value in a selector is a regular expression, and `create: true` adds an item with that very text until one matches. Real kustomize never finishes here.',
      candidates: () => rewritingPath(at, [path.replace(step, () => step.replace(/[\^$\\]/g, ''))]),
    }),

  'delimiter-on-collection': ({ at, path, resource, found }) =>
    error('replacement-invalid', {
      message: `${code(path)} of ${nameOf(resource)} is ${typeText(found)}, which a \`delimiter\` cannot cut`,
      at,
      label: 'works only on text',
      why: '`delimiter` and `index` pick a part of a string.',
      related: [{ at: headOf(found), label: typeText(found) }],
      candidates: () => removing('Remove `delimiter`', at),
    }),
};

/** The target whose `fieldPaths` has this entry. */
function targetAround(path: Span): Node | undefined {
  const target = siteOf(path)?.parent?.parent?.node;
  return get(target, 'fieldPaths') && target;
}

/** For a target that selects more than one resource. */
function rejecting(target: Node | undefined, resource: Node): Candidate[] {
  const { kind, name } = idOf(resource);
  if (target?.kind !== 'map' || textOf(getIn(target, ['select', 'name'])) === name) return [];
  const changesSomething = ({ trace }: Run): boolean =>
    stepsOf(trace).some(
      ({ step }) =>
        step.changes.length > 0 && step.action === 'replacements' && step.at.source?.file === target.source?.file,
    );
  return [
    {
      ...candidate(`Leave ${nameOf(resource)} out, with \`reject\``, enlist(target, 'reject', { kind, name })),
      accepts: changesSomething,
    },
  ];
}
