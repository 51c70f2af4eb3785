// A resource or a patch that does not say what it is.

import { attempt, type FailureOf, Stop } from '../../../failure.ts';
import { joinPath } from '../../../kustomize/files/paths.ts';
import { failedFields } from '../../../kustomize/resource-set/select.ts';
import { apiVersionOf, idOf, nameOf } from '../../../resource/identity.ts';
import { KUBECTL_SCHEMA } from '../../../schema/builtin.ts';
import { failedStep } from '../../../trace/steps.ts';
import type { Trace } from '../../../trace/trace.ts';
import { code, listed, typeText } from '../../../words.ts';
import {
  addEntry,
  asWritten,
  type Edit,
  remove,
  renameKey,
  renderYaml,
  replaceSpan,
  replaceValue,
  setAt,
  type Value,
} from '../../../yaml/edit/index.ts';
import {
  entriesOf,
  get,
  getIn,
  getKey,
  isNull,
  itemsOf,
  type MapNode,
  type Node,
  type Scalar,
  textOf,
} from '../../../yaml/node.ts';
import { readDocuments } from '../../../yaml/read.ts';
import { candidate } from '../../candidate.ts';
import { type Candidate, error, type FailureRules, type Finding } from '../../finding.ts';
import { countMismatches } from '../../repair/mismatches.ts';
import { byLikeness } from '../../repair/retarget.ts';
import { failedLayer, resourcesAtFailure } from '../../shared/at-failure.ts';
import { listingOf, unlist } from '../../shared/listing.ts';
import { nearMatches } from '../../shared/near.ts';
import { repeatedKeyFixes } from '../../shared/repeated-keys.ts';
import { contains, headOf } from '../../shared/spans.ts';
import { asMap } from './collections.ts';

export const IDENTITY_FAILURES: FailureRules<FailureOf<'missing-identity'>> = {
  'missing-identity'({ document }, trace) {
    const entry = patchEntryAt(trace);
    if (entry && document.kind === 'scalar') return fileNameAsPatch(entry, document);
    const lacking = [...(idOf(document).kind ? [] : ['kind']), ...(idOf(document).name ? [] : ['metadata.name'])];
    const generated = getKey(get(document, 'metadata'), 'generateName');
    const isPatch = entry !== undefined;
    return error('missing-identity', {
      message:
        document.kind === 'map'
          ? `This ${isPatch ? 'patch' : idOf(document).kind || 'document'} has no ${lacking.map(code).join(' and no ')}`
          : `This document is ${typeText(document)}, not a resource`,
      at: generated ?? (idOf(document).kind ? getKey(document, 'metadata') : undefined) ?? headOf(document),
      label: document.kind === 'map' ? `needs ${listed(lacking.map(code))}` : 'not a map',
      why: isPatch
        ? 'A strategic merge patch is read as a resource, so it needs `kind` and `metadata.name`. That holds even with a `target`, where any name will do.'
        : `kustomize tells resources apart by kind and name, so each needs both.${generated ? ' `generateName` is not enough.' : ''}`,
      candidates: () => [
        ...corrections(document),
        ...(isPatch ? headersFor(document, entry, trace) : resourceFixes(document, trace)),
      ],
    });
  },
};

/** The entry of a patch that is being read, where that is what failed. */
function patchEntryAt(trace: Trace): Node | undefined {
  const failure = trace.stop?.failure;
  if (failure?.kind === 'patch-unreadable') return failure.entry;
  const { kustomization, dir } = failedLayer(trace);
  const holds = (entry: Scalar): boolean =>
    failure !== undefined && (contains(entry, failure.at) || joinPath(dir, entry.text) === failure.at.source?.file);
  return failedStep(trace) ? undefined : kustomization?.patchesStrategicMerge.find(holds);
}

function fileNameAsPatch(entry: Node, text: Scalar): Finding[] {
  const key = text.source?.host && getKey(entry, 'patch');
  return error('missing-identity', {
    message: key ? '`patch` holds plain text, where a patch belongs' : 'This patch is plain text, with no keys',
    at: text,
    label: 'not a map or a list',
    why: '`patch:` takes the text of a patch, and `path:` the name of a file that holds one. In a patch, a space must follow each colon and dash.',
    candidates: () => (key ? [candidate('Name the file with `path:`', renameKey(key, 'path'))] : []),
  });
}

/** The field is often there: misspelt, or one level off. */
export function corrections(document: Node): Candidate[] {
  const metadata = get(document, 'metadata');
  const misspelt = (map: Node | undefined, name: string): Candidate[] =>
    entriesOf(map)
      .filter(([key]) => !get(map, name) && nearMatches(key.text, [name]).length > 0)
      .map(([key]) => candidate(`Rename ${code(key.text)} to ${code(name)}`, renameKey(key, name)));
  const strays = ['name', 'namespace', 'labels', 'annotations'].flatMap((key) =>
    get(document, key) && !get(metadata, key) ? key : [],
  );
  const indenting = candidate(
    `Move ${listed(strays.map(code))} under \`metadata\``,
    ...strays.map((key) => [
      remove(getKey(document, key) as Scalar),
      setAt(document, ['metadata', key], asWritten(get(document, key) as Node)),
    ]),
  );
  const glued = /^(?:name[ :=]+)?([\w.-]+)$/.exec(isNull(metadata) ? '' : textOf(metadata))?.[1];
  const [first, repeat] = entriesOf(document).filter(([key]) => key.text === 'metadata');
  return [
    ...(first && repeat ? repeatedKeyFixes(first[0], repeat[0]) : []),
    ...misspelt(document, 'kind'),
    ...misspelt(document, 'metadata'),
    ...misspelt(metadata, 'name'),
    ...(strays.includes('name') ? [indenting] : []),
    ...(metadata && glued
      ? [candidate(`Write ${code(`name: ${glued}`)} under \`metadata\``, replaceValue(metadata, { name: glued }))]
      : []),
    ...(metadata?.kind === 'list' ? asMap(metadata) : []),
  ];
}

/** Gives the patch what it lacks of the identity of a resource that it could be for. */
function headersFor(document: Node, entry: Node, trace: Trace): Candidate[] {
  if (document.kind !== 'map' || corrections(document).length > 0) return [];
  const resources = resourcesAtFailure(trace).map(({ node }) => node);
  const target = failedLayer(trace).kustomization?.patches.find(({ node }) => node === entry)?.target;
  const own = idOf(document);
  const fits = (node: MapNode): boolean => {
    const { kind, name } = idOf(node);
    if (!target) return (!own.kind || own.kind === kind) && (!own.name || own.name === name);
    const failed = attempt(() => failedFields(node, target, trace.schema));
    return !(failed instanceof Stop) && failed.length === 0;
  };
  const likeliest = byLikeness(document, resources.filter(fits), (node) => node);
  return likeliest.slice(0, target ? 1 : 3).map((resource) => {
    const id = idOf(resource);
    const first = document.keys.find(({ text }) => text !== 'apiVersion' && text !== 'kind')?.text;
    const add = (key: string, value: Value, before = first): Edit[] =>
      get(document, key)
        ? isNull(get(document, key))
          ? [setAt(document, [key], value)]
          : []
        : [addEntry(document, key, value, before)];
    const metadata = { name: id.name, ...(!target && id.namespace && !own.namespace && { namespace: id.namespace }) };
    const naming =
      get(document, 'metadata')?.kind === 'map'
        ? Object.entries(metadata).map(([key, text]) => setAt(document, ['metadata', key], text))
        : add('metadata', metadata);
    return candidate(
      `Say that the patch is for ${nameOf(resource)}`,
      add('apiVersion', apiVersionOf(id), document.keys[0]?.text),
      add('kind', id.kind),
      own.name ? [] : naming,
    );
  });
}

function resourceFixes(document: Node, trace: Trace): Candidate[] {
  const generated = getIn(document, ['metadata', 'generateName']);
  const name = textOf(generated).replace(/-$/, '');
  if (name) {
    const note = 'The cluster will no longer make up a new name each time.';
    return [{ ...candidate(`Name it ${code(name)}`, setAt(document, ['metadata', 'name'], name)), note }];
  }
  const step = failedStep(trace)?.step;
  const listing = step && listingOf(trace, step.at);
  const isWholeFile = document.source && readDocuments(document.source).length === 1;
  if (!listing || idOf(document).kind) return [];
  const file = code(textOf(listing.item));
  const items = itemsOf(document);
  if (items.length > 0 && items.every((item) => get(item, 'kind'))) {
    const text = items.map((item) => renderYaml(asWritten(item))).join('---\n');
    return [candidate('Make each item a document, with `---` between them', replaceSpan(document, text.trimEnd()))];
  }
  const isResource = get(document, 'apiVersion') ?? get(document, 'metadata') ?? get(document, 'spec');
  if (isResource) return addingKind(document as MapNode);
  return isWholeFile ? [candidate(`Take ${file} out of ${code(listing.field)}`, unlist(listing))] : [];
}

/** Offers the built-in kinds of that API version whose fields the document has, if they are few. */
export function addingKind(document: MapNode): Candidate[] {
  const apiVersion = textOf(get(document, 'apiVersion'));
  const fitting = KUBECTL_SCHEMA.kinds().filter(
    (known) =>
      known.apiVersion === apiVersion &&
      countMismatches(document, KUBECTL_SCHEMA.resource(apiVersion, known.kind)) === 0,
  );
  return fitting.length > 3
    ? []
    : fitting.map(({ kind }) =>
        candidate(
          `Add ${code(`kind: ${kind}`)}`,
          get(document, 'kind') ? setAt(document, ['kind'], kind) : addEntry(document, 'kind', kind, 'metadata'),
        ),
      );
}
