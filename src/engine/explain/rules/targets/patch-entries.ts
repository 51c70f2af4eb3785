// An entry of `patches`, or of its two deprecated forerunners, that lacks a part or has one too many.

import { attempt, Stop } from '../../../failure.ts';
import { joinPath } from '../../../kustomize/files/paths.ts';
import type { PatchEntryFailure } from '../../../kustomize/patches/failures.ts';
import { nameOf } from '../../../resource/identity.ts';
import { failedStep } from '../../../trace/steps.ts';
import type { Trace } from '../../../trace/trace.ts';
import { code, listed } from '../../../words.ts';
import { asWritten, insertItem, remove, renderYaml, replaceValue, setAt } from '../../../yaml/edit/index.ts';
import { siteOf } from '../../../yaml/edit/written.ts';
import {
  entriesOf,
  get,
  getKey,
  type ListNode,
  type MapNode,
  type Node,
  type Span,
  textOf,
} from '../../../yaml/node.ts';
import { readYamlAsJson } from '../../../yaml/read-json.ts';
import { inlineSource } from '../../../yaml/source.ts';
import { candidate } from '../../candidate.ts';
import { type Candidate, error, type FailureRules, type Finding } from '../../finding.ts';
import { likelyTargets } from '../../repair/retarget.ts';
import { failedLayer } from '../../shared/at-failure.ts';
import { dashBefore, joiningNeighbour } from '../../shared/edits.ts';
import { sourceAt } from '../../shared/files.ts';
import { listingOf, relist, unlist } from '../../shared/listing.ts';
import { headOf, pointingAt } from '../../shared/spans.ts';

type EntryFailure = Exclude<
  PatchEntryFailure,
  { kind: 'patch-unreadable' | 'patched-resource-not-map' | 'smp-no-match' | 'smp-several-matches' }
>;

const ONE_TEXT = 'An entry takes exactly one of `path`, which names a file, and `patch`, which holds the text.';

export const PATCH_ENTRY_FAILURES: FailureRules<EntryFailure> = {
  'patch-has-no-text': ({ entry }, trace) => noText(entry, trace),
  'json6902-no-text': ({ entry }, trace) => noText(entry, trace),
  'patch-has-two-texts': ({ entry }) => twoTexts(entry),
  'json6902-two-texts': ({ entry }) => twoTexts(entry),

  'json-patch-no-target': ({ entry }, trace) =>
    noTarget(entry, trace, () => failedStep(trace)?.step.patch?.documents[0]),
  'json6902-no-target': ({ entry }, trace) => noTarget(entry, trace, () => patchOf(entry, trace)),

  'json6902-no-name': ({ at, entry }, trace) =>
    error('json-patch-no-target', {
      message: 'This target has no `name`',
      at,
      label: 'needs `name`',
      why: '`patchesJson6902` demands a name. `patches` does not, and patches all that the target selects.',
      candidates() {
        const listing = listingOf(trace, entry);
        return [
          ...(listing ? [candidate('Move the entry to `patches`', relist(listing, 'patches'))] : []),
          candidate('Match any name, with `.*`', setAt(entry, ['target', 'name'], '.*')),
        ];
      },
    }),

  'multi-doc-patch-with-target': ({ at, entry, documents }, trace) =>
    error('multi-doc-patch-with-target', {
      message: `This entry has a \`target\`, but holds ${documents.length} patches`,
      at: getKey(entry, 'target') ?? at,
      label: 'allowed only with one patch',
      why: 'With no `target`, each patch finds its own resource by kind and name. With one, the entry may hold only one patch.',
      related: pointingAt(documents, 'is patched here'),
      candidates() {
        const listing = listingOf(trace, entry);
        const beside = entriesOf(entry).filter(([{ text }]) => text !== 'path' && text !== 'patch');
        const [first, ...others] = documents.map(
          (document) =>
            new Map([
              ...beside.map(([key, value]) => [key.text, asWritten(value)] as const),
              ['patch', renderYaml(asWritten(document)).trimEnd()],
            ]),
        );
        const splitting = (list: ListNode): Candidate =>
          candidate(
            'Give each patch an entry of its own, with this `target`',
            replaceValue(entry, first),
            others.map((value) => insertItem(list, list.items.indexOf(entry) + 1, value)),
          );
        return [
          {
            ...candidate('Drop the `target`', remove(getKey(entry, 'target') ?? entry)),
            // Patches with placeholder names cannot do without it.
            accepts: (fixed) => failedStep(fixed.trace)?.step.patch?.entry?.start !== entry.start,
          },
          ...(listing ? [splitting(listing.list)] : []),
        ];
      },
    }),

  'smp-config-empty': ({ at }) =>
    error('patch-entry-invalid', {
      message: 'This transformer names no patch',
      at,
      label: 'needs `paths` or `patches`',
      why: '`paths` lists patch files, and `patches` holds their text.',
    }),

  'smp-files-empty': ({ at }, trace) =>
    empty(at, trace, '`patchesStrategicMerge` needs at least one patch. Comments do not count.'),
  'json6902-file-empty': ({ at }, trace) => empty(at, trace, NEEDS_OPERATION),
  'json6902-no-operations'({ at, path }, trace) {
    const entry = failedLayer(trace).kustomization?.patchesJson6902.find(
      (candidate) => path && candidate.path === path,
    );
    return empty(entry?.node ?? at, trace, NEEDS_OPERATION);
  },
};

const NEEDS_OPERATION = 'An entry of `patchesJson6902` needs at least one operation. Comments do not count.';

function empty(at: Span, trace: Trace, why: string): Finding[] {
  const listing = listingOf(trace, at);
  const candidates = (): Candidate[] => (listing ? [candidate('Remove the entry', unlist(listing))] : []);
  return error('patch-entry-invalid', { message: 'This patch is empty', at, label: 'holds nothing', why, candidates });
}

function noText(entry: MapNode, trace: Trace): Finding[] {
  const listing = listingOf(trace, entry);
  return error('patch-entry-invalid', {
    message: 'This entry has no patch',
    at: getKey(entry, 'patch') ?? headOf(entry),
    label: get(entry, 'patch') ? 'empty' : 'needs `path` or `patch`',
    why: `${ONE_TEXT} Each dash starts a new entry.`,
    candidates: () => [
      ...joiningNeighbour(entry),
      ...(listing ? [candidate('Remove the entry', unlist(listing))] : []),
    ],
  });
}

function twoTexts(entry: MapNode): Finding[] {
  const keys = entry.keys.filter(({ text }) => /^(?:path|patch|jsonOp)$/i.test(text));
  const second = keys.at(-1);
  return error('patch-entry-invalid', {
    message: `This entry has both ${listed(keys.map(({ text }) => code(text)))}`,
    at: second ?? entry,
    label: 'a second patch',
    why: ONE_TEXT,
    candidates() {
      const splits = second && siteOf(entry)?.parent ? dashBefore(second, 'Start a new entry here, with a dash') : [];
      return [...splits, ...keys.map((key) => candidate(`Remove ${code(key.text)}`, remove(key)))];
    },
  });
}

function noTarget(entry: MapNode, trace: Trace, patch: () => Node | undefined): Finding[] {
  return error('json-patch-no-target', {
    message: 'This JSON patch has no `target`',
    at: headOf(entry),
    label: 'needs `target`',
    why: 'A JSON patch is a list of operations, and names no resource. The entry has to say which ones it is for.',
    candidates() {
      const targeting = likelyTargets(patch(), trace).map(({ resource, target }) =>
        candidate(`Apply it to ${nameOf(resource.node)}`, setAt(entry, ['target'], target)),
      );
      return [...joiningNeighbour(entry), ...targeting];
    },
  });
}

function patchOf(entry: MapNode, trace: Trace): Node | undefined {
  const inline = get(entry, 'patch');
  const source =
    inline?.kind === 'scalar'
      ? inlineSource(inline)
      : sourceAt(trace, joinPath(failedLayer(trace).dir, textOf(get(entry, 'path'))));
  const patch = source && attempt(() => readYamlAsJson(source));
  return patch instanceof Stop ? undefined : patch;
}
