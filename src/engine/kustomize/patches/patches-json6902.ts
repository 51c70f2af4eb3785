// The deprecated `patchesJson6902` field. It runs later than `patches`, and does not record a resource's previous id
// (kustomize: api/internal/builtins/PatchJson6902Transformer.go).
import { fail, within } from '../../failure.ts';
import { jsonText } from '../../yaml/json-form.ts';
import type { Source } from '../../yaml/node.ts';
import { type Decoded, entryOf, filePath, optional, scalarOf, spanOf, string, struct } from '../decoding/shape.ts';
import { SELECTOR } from '../kustomization/selector.ts';
import type { Builtin, Context } from '../plugin.ts';
import { select } from '../resource-set/select.ts';
import { applyToEach, isVerbatim, type JsonPatch, jsonPatchOf, readJsonPatchDocument } from './json.ts';
import { patchStep, viaOf } from './step.ts';

const CONFIG = struct('builtins.PatchJson6902TransformerPlugin', {
  target: optional(SELECTOR),
  path: filePath,
  jsonOp: string,
});

/** In a kustomization, `jsonOp` is called `patch`. */
type Config = Decoded<typeof CONFIG> & { readonly patch?: string };

export const PATCHES_JSON_6902: Builtin<Config> = {
  kind: 'PatchJson6902Transformer',
  shape: CONFIG,
  fromKustomization: ({ patchesJson6902 }) => patchesJson6902.map((entry) => ({ ...entry, jsonOp: entry.patch })),
  configure(config, context) {
    const { node: entry, target, path } = config;
    if (!target) fail({ kind: 'json6902-no-target', at: entry, entry });
    if (!target.name) fail({ kind: 'json6902-no-name', at: entryOf(config, 'target')?.[0] ?? entry, entry });
    const patch = read(config, sourceOf(config, context));
    return [
      patchStep(path, entry, (resources, report) => {
        const run = {
          type: 'json',
          via: viaOf(entry, 'patchesJson6902'),
          entry,
          documents: [patch.document],
          target,
        } as const;
        report({ ...run, matched: [] });
        const matched = select(resources, target, context.schema);
        report({ ...run, matched });
        applyToEach(resources, matched, patch, context, false);
      }),
    ];
  },
};

function sourceOf(config: Config, context: Context): Source {
  const { node: entry, path, jsonOp, patch } = config;
  if (Boolean(path) === Boolean(jsonOp))
    fail({ kind: path ? 'json6902-two-texts' : 'json6902-no-text', at: entry, entry });
  if (jsonOp) return context.inline(patch ? scalarOf({ node: entry, patch }, 'patch') : scalarOf(config, 'jsonOp'));
  const source = context.read(scalarOf(config, 'path'));
  return source.text ? source : fail({ kind: 'json6902-file-empty', at: spanOf(config, 'path'), path });
}

function read({ path }: Config, source: Source): JsonPatch {
  const verbatim = isVerbatim(source);
  const converted = verbatim ? undefined : readJsonPatchDocument(source, false);
  const text = (): string => (converted ? jsonText(converted) : source.text);
  const patch = within(
    (message) => `decoding ${text()}: ${message}`,
    () => jsonPatchOf(converted ?? readJsonPatchDocument(source, true), verbatim),
  );
  return patch.operations.length > 0
    ? patch
    : fail({ kind: 'json6902-no-operations', at: patch.document, path, text: text() });
}
