// kubectl: pkg/cmd/apply/apply.go.
import { fail } from '../../../failure.ts';
import { getIn, type MapNode, textOf } from '../../../yaml/node.ts';
import type { Call, Command } from '../call.ts';
import { invalidCommand } from '../failures.ts';
import { FILE_FLAGS, hasFiles, readManifests } from '../manifests.ts';
import { listOf, printerFor, WRITE_FLAGS } from '../print.ts';
import { selectorOf } from '../targets.ts';
import { applyOnClient } from './apply-on-client.ts';
import { applyOnServer } from './apply-on-server.ts';

export const APPLY: Command = {
  flags: `${FILE_FLAGS} ${WRITE_FLAGS} validate selector force wait server-side force-conflicts subresource`,
  manager: 'kubectl-client-side-apply',
  run(call) {
    checkFlags(call);
    const print = printerFor(call);
    const printsAtEnd = !['', 'name'].includes(call.flags.text('output'));
    const isSelected = selectorOf(call);
    const read = readManifests(call);
    const manifests = read.manifests.filter(({ node }) => isSelected(node));
    if (read.problems[0]) call.report(read.problems.length > 1 ? read.problems : read.problems[0]);
    else if (manifests.length === 0) invalidCommand(call.at, 'no objects passed to apply');
    const objects: MapNode[] = [];
    call.each(manifests, (manifest) => {
      const { target, node } = manifest;
      const prefix = textOf(getIn(node, ['metadata', 'generateName']));
      if (!target.name && prefix) {
        fail({
          kind: 'manifest-unnamed',
          at: node,
          manifest: node,
          message: `from ${prefix}: cannot use generate name with apply`,
        });
      }
      const [object, outcome] = (call.flags.isOn('server-side') ? applyOnServer : applyOnClient)(call, manifest);
      if (getIn(object, ['metadata', 'deletionTimestamp']) && outcome !== 'created' && call.dryRun !== 'client') {
        call.warn(`Warning: Detected changes to resource ${target.name} which is currently being deleted.`);
      }
      objects.push(object);
      if (!printsAtEnd) print(object, outcome);
    });
    if (printsAtEnd && call.problems.length === 0)
      print(objects.length > 1 ? listOf(objects, {}) : (objects[0] as MapNode));
  },
};

function checkFlags(call: Call): void {
  const { flags, at, dryRun, operands } = call;
  const refuse = (flag: string, message: string): never => invalidCommand(flags.get(flag) ?? at, message);
  if (operands[0]) {
    const help = "See 'kubectl apply -h' for help and examples";
    invalidCommand(operands[0], `Unexpected args: [${operands.map(textOf).join(' ')}]\n${help}`);
  }
  if (!hasFiles(call)) invalidCommand(at, 'must specify one of -f and -k');
  const isOnServer = flags.isOn('server-side');
  if (flags.isOn('force-conflicts') && !isOnServer)
    refuse('force-conflicts', '--force-conflicts only works with --server-side');
  if (dryRun === 'client' && isOnServer) {
    refuse('dry-run', "--dry-run=client doesn't work with --server-side (did you mean --dry-run=server instead?)");
  }
  if (flags.isOn('force') && isOnServer) refuse('force', '--force cannot be used with --server-side');
  if (flags.isOn('force') && dryRun === 'server') refuse('force', '--dry-run=server cannot be used with --force');
  if (call.subresource && !isOnServer) refuse('subresource', '--subresource can only be specified for --server-side');
}
