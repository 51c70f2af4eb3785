// The `patches` field. kustomize parses each entry as a strategic merge patch and as a JSON patch, and uses the one
// that works (kustomize: api/internal/builtins/PatchTransformer.go).
import { attempt, fail, Stop, within } from '../../failure.ts';
import { goQuote } from '../../go-format.ts';
import { memoize } from '../../memoize.ts';
import { originalId, withFlag } from '../../resource/bookkeeping.ts';
import { idText } from '../../resource/identity.ts';
import { readResources } from '../../resource/read.ts';
import type { PatchRun } from '../../trace/trace.ts';
import type { MapNode, Source } from '../../yaml/node.ts';
import { writeYaml } from '../../yaml/write.ts';
import { encode } from '../decoding/encode.ts';
import { filePath, optional, scalarOf, spanOf, string, struct } from '../decoding/shape.ts';
import { PATCH_OPTIONS, type PatchEntry } from '../kustomization/fields.ts';
import { SELECTOR } from '../kustomization/selector.ts';
import type { Builtin, Context, Transformer } from '../plugin.ts';
import { select, targetText } from '../resource-set/select.ts';
import { applyToEach, isVerbatim, type JsonPatch, jsonPatchOf, readJsonPatchDocument } from './json.ts';
import { patchStep, viaOf } from './step.ts';
import { mergeCopyInto, mergeInto, namedBy, targetOf } from './strategic.ts';

const CONFIG = struct('builtins.PatchTransformerPlugin', {
  path: filePath,
  patch: string,
  target: optional(SELECTOR),
  options: optional(PATCH_OPTIONS),
});

export const PATCHES: Builtin<PatchEntry> = {
  kind: 'PatchTransformer',
  shape: CONFIG,
  fromKustomization: ({ patches }) => [...patches],
  configure(entry, context) {
    const source = sourceOf(entry, context);
    const documents = attempt(() => readResources(source));
    const apply =
      documents instanceof Stop
        ? jsonPatcher(entry, readAsJson(entry, source, documents), context)
        : merger(entry, documents, context);
    return [patchStep(entry.path, entry.node, apply)];
  },
};

function sourceOf(entry: PatchEntry, context: Context): Source {
  const isInline = entry.patch.trim() !== '';
  if (isInline === (entry.path !== '')) {
    const config = writeYaml(viaOf(entry.node, 'patches') === 'plugin' ? entry.node : encode(CONFIG, entry));
    fail({ kind: isInline ? 'patch-has-two-texts' : 'patch-has-no-text', at: entry.node, entry: entry.node, config });
  }
  if (isInline) return trimmed(context.inline(scalarOf(entry, 'patch')));
  return within(`failed to get the patch file from path(${entry.path})`, () => context.read(scalarOf(entry, 'path')));
}

/**
 * kustomize trims an inline patch, so a `|` block at its end loses its last line break. Leading white space is replaced
 * by line breaks here instead of being removed, so that offsets stay correct.
 */
const trimmed = memoize(
  (source: Source): Source => ({
    ...source,
    text: source.text.trimEnd().replace(/^\s+/, (space) => '\n'.repeat(space.length)),
  }),
);

function labelled(entry: PatchEntry): { entry: MapNode; label: string } {
  return {
    entry: entry.node,
    label: entry.path ? `[path: ${goQuote(entry.path)}]` : `[patch: ${goQuote(entry.patch.trim())}]`,
  };
}

function readAsJson(entry: PatchEntry, source: Source, asMerge: Stop): JsonPatch {
  const verbatim = entry.path ? isVerbatim(source) : entry.patch.trimStart().startsWith('[');
  const asJson = attempt(() => jsonPatchOf(readJsonPatchDocument(source, verbatim), verbatim));
  if (!(asJson instanceof Stop)) return asJson;
  for (const stop of [asMerge, asJson]) if (stop.failure.kind === 'limit-exceeded') throw stop;
  const looksLike = /^(?:\[|-(?!--))/.test(source.text.match(/^[ \t]*(?!---)([^\s#].*)/m)?.[1] ?? '')
    ? 'json'
    : 'merge';
  const { at } = (looksLike === 'json' ? asJson : asMerge).failure;
  return fail({ kind: 'patch-unreadable', at, ...labelled(entry), source, asMerge, asJson, looksLike });
}

function runOf(entry: PatchEntry): Pick<PatchRun, 'via' | 'entry' | 'target'> {
  return { via: viaOf(entry.node, 'patches'), entry: entry.node, target: entry.target };
}

function jsonPatcher(entry: PatchEntry, patch: JsonPatch, context: Context): Transformer['apply'] {
  return (resources, report) => {
    const run = { ...runOf(entry), type: 'json', documents: [patch.document] } as const;
    report({ ...run, matched: [] });
    if (!entry.target) fail({ kind: 'json-patch-no-target', at: entry.node, ...labelled(entry) });
    const matched = select(resources, entry.target, context.schema);
    report({ ...run, matched });
    applyToEach(resources, matched, patch, context, true);
  };
}

const allowingNameChange = memoize((document: MapNode) => withFlag(document, 'allowNameChange'));
const allowingKindChange = memoize((document: MapNode) => withFlag(document, 'allowKindChange'));

function merger(entry: PatchEntry, documents: readonly MapNode[], context: Context): Transformer['apply'] {
  const { target, options } = entry;
  function withOptions(document: MapNode): MapNode {
    const patch = options?.allowNameChange ? allowingNameChange(document) : document;
    return options?.allowKindChange ? allowingKindChange(patch) : patch;
  }
  return (resources, report) => {
    const { schema } = context;
    const run = { ...runOf(entry), type: 'strategic', documents } as const;
    report({ ...run, matched: target ? [] : namedBy(documents, resources, schema) });
    if (target && documents.length > 1) {
      fail({ kind: 'multi-doc-patch-with-target', at: spanOf(entry, 'target'), ...labelled(entry), documents });
    }
    for (const document of documents) {
      if (target) {
        const matched = within(
          (message) => `unable to find patch target ${goQuote(targetText(target))} in \`resources\`: ${message}`,
          () => select(resources, target, schema),
        );
        report({ ...run, matched });
        mergeCopyInto(resources, matched, document, withOptions(document), schema);
      } else {
        const resource = within(
          (message) => `no resource matches strategic merge patch ${goQuote(idText(originalId(document)))}: ${message}`,
          () => targetOf(document, resources, schema),
        );
        mergeInto(resources, resource, document, withOptions(document), schema);
      }
    }
  };
}
