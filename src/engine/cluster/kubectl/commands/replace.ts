// kubectl: pkg/cmd/replace/replace.go.
import { getIn, type MapNode, setIn, textOf } from '../../../yaml/node.ts';
import type { Call, Command } from '../call.ts';
import { invalidCommand } from '../failures.ts';
import { withSavedConfig } from '../last-applied.ts';
import { FILE_FLAGS, hasFiles, type Manifest, manifestsFor, requireName } from '../manifests.ts';
import { printerFor, WRITE_FLAGS } from '../print.ts';
import { whenDoing } from '../send.ts';
import { create } from './create.ts';
import { deleteOne } from './delete.ts';

export const REPLACE: Command = {
  flags: `${FILE_FLAGS} ${WRITE_FLAGS} validate save-config force subresource`,
  manager: 'kubectl-replace',
  run(call) {
    const force = call.flags.isOn('force');
    if (force && call.dryRun !== 'none') invalidCommand(call.at, '--dry-run can not be used when --force is set');
    if (!hasFiles(call)) invalidCommand(call.at, 'must specify one of -f and -k');
    const print = printerFor(call);
    const manifests = manifestsFor(call, 'replace');
    if (!force) {
      call.each(manifests, (manifest) => print(update(call, manifest), 'replaced'));
      return;
    }
    call.each(manifests, (manifest) => {
      if (call.session.server.find(manifest.target)) deleteOne(call, { ...manifest, at: manifest.node }, 'deleted');
    });
    if (call.problems.length > 0) return;
    call.each(manifests, (manifest) =>
      print(create(call, { ...manifest, file: undefined }, withSavedConfig(manifest.node, call)), 'replaced'),
    );
  },
};

const VERSION = ['metadata', 'resourceVersion'];

/** A manifest without a `resourceVersion` gets that of the live object (cli-runtime: pkg/resource/helper.go). */
function update(call: Call, manifest: Manifest): MapNode {
  const { target, node, file } = manifest;
  const object = withSavedConfig(node, call);
  if (call.dryRun === 'client') return object;
  return whenDoing('replacing', file, () => {
    requireName(manifest);
    const version = !textOf(getIn(object, VERSION)) && getIn(call.session.server.find(target)?.node, VERSION);
    const body = version ? (setIn(object, VERSION, version) as MapNode) : object;
    return call.send({ verb: 'update', target, at: node, manifest: node, body }).node;
  });
}
