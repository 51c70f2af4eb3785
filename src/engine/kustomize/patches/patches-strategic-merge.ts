// The deprecated `patchesStrategicMerge` field.
import { attempt, fail, Stop, within } from '../../failure.ts';
import { readResources } from '../../resource/read.ts';
import { namingFile } from '../../yaml/failures.ts';
import { type MapNode, mapNode, type Scalar } from '../../yaml/node.ts';
import { type Decoded, scalarOf, spanOf, string, struct } from '../decoding/shape.ts';
import { STRATEGIC_MERGE_PATCHES } from '../kustomization/fields.ts';
import type { Builtin, Context } from '../plugin.ts';
import { patchStep, viaOf } from './step.ts';
import { mergeCopyInto, namedBy, targetOf } from './strategic.ts';

const CONFIG = struct('builtins.PatchStrategicMergeTransformerPlugin', {
  paths: STRATEGIC_MERGE_PATCHES,
  patches: string,
});

interface Loaded {
  readonly entry: Scalar;
  readonly path: string;
  readonly documents: readonly MapNode[];
}

export const PATCHES_STRATEGIC_MERGE: Builtin<Decoded<typeof CONFIG>> = {
  kind: 'PatchStrategicMergeTransformer',
  shape: CONFIG,
  fromKustomization(kustomization) {
    const paths = kustomization.patchesStrategicMerge;
    return paths.length > 0
      ? [{ node: mapNode([], [], spanOf(kustomization, 'patchesStrategicMerge')), paths, patches: '' }]
      : [];
  },
  configure(config, context) {
    const { node, paths, patches } = config;
    if (paths.length === 0 && !patches) fail({ kind: 'smp-config-empty', at: node });
    const loaded = paths.map((entry) => load(entry, context));
    if (patches) {
      const entry = scalarOf(config, 'patches');
      loaded.push({ entry, path: '', documents: readResources(context.inline(entry)) });
    }
    if (loaded.every(({ documents }) => documents.length === 0)) {
      fail({ kind: 'smp-files-empty', at: paths[0] ?? node, paths, inline: patches });
    }
    const via = viaOf(node, 'patchesStrategicMerge');
    return loaded.map(({ entry, path, documents }) =>
      patchStep(path, entry, (resources, report) => {
        const { schema } = context;
        report({ type: 'strategic', via, entry, documents, matched: namedBy(documents, resources, schema) });
        for (const document of documents)
          mergeCopyInto(resources, [targetOf(document, resources, schema)], document, document, schema);
      }),
    );
  },
};

const PLAIN_PATH = /^[\w./][\w./-]*\.(?:ya?ml|json)$/;

/** An entry is an inline patch if it can be parsed as one. Otherwise it is a path. */
function load(entry: Scalar, context: Context): Loaded {
  const inline = PLAIN_PATH.test(entry.text) ? undefined : attempt(() => readResources(context.inline(entry)));
  if (inline && !(inline instanceof Stop)) return { entry, path: '', documents: inline };
  const source = context.read(entry);
  return {
    entry,
    path: entry.text,
    documents: within(
      (message) => namingFile(message, entry.text),
      () => readResources(source),
    ),
  };
}
