// kubectl: pkg/cmd/create/create.go.
import { get, type MapNode, withField, withoutField } from '../../../yaml/node.ts';
import type { Call, Command } from '../call.ts';
import { invalidCommand } from '../failures.ts';
import { withSavedConfig } from '../last-applied.ts';
import { FILE_FLAGS, hasFiles, type Manifest, manifestsFor } from '../manifests.ts';
import { printerFor, WRITE_FLAGS } from '../print.ts';
import { whenDoing } from '../send.ts';
import { selectorOf } from '../targets.ts';

export const CREATE: Command = {
  flags: `${FILE_FLAGS} ${WRITE_FLAGS} validate save-config selector`,
  manager: 'kubectl-create',
  run(call) {
    if (!hasFiles(call)) invalidCommand(call.at, 'must specify one of -f and -k');
    const print = printerFor(call);
    const isSelected = selectorOf(call);
    call.each(manifestsFor(call, 'create'), (manifest) => {
      if (isSelected(manifest.node)) print(create(call, manifest, withSavedConfig(manifest.node, call)), 'created');
    });
  },
};

/** kubectl clears a `resourceVersion` first (cli-runtime: pkg/resource/helper.go). */
export function create(call: Call, { target, node, file }: Manifest, object: MapNode): MapNode {
  if (call.dryRun === 'client') return object;
  const metadata = get(object, 'metadata');
  const body =
    metadata?.kind === 'map' ? withField(object, 'metadata', withoutField(metadata, 'resourceVersion')) : object;
  return whenDoing('creating', file, () => call.send({ verb: 'create', target, at: node, manifest: node, body })).node;
}
