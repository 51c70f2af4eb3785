// kubectl: pkg/cmd/get/get.go.
import type { MapNode } from '../../../yaml/node.ts';
import type { Call, Command } from '../call.ts';
import { invalidCommand, unsupported } from '../failures.ts';
import { FILE_FLAGS, hasFiles } from '../manifests.ts';
import { listOf, PRINT_FLAGS, printerFor } from '../print.ts';
import { fetchStored } from '../send.ts';
import { kindsNamed, targetsOf } from '../targets.ts';

const NO_TYPE = `Required resource not specified.
Use "kubectl explain <resource>" for a detailed description of that resource (e.g. kubectl explain pods).
See 'kubectl get -h' for help and examples`;

export const GET: Command = {
  flags: `${FILE_FLAGS} ${PRINT_FLAGS} selector all-namespaces ignore-not-found subresource`,
  run(call) {
    const { flags, session, operands } = call;
    const print = printerFor(call);
    if (operands.length === 0 && !hasFiles(call)) {
      call.warn(
        'You must specify the type of resource to get. Use "kubectl api-resources" for a complete list of supported resources.\n',
      );
      invalidCommand(call.at, NO_TYPE);
    }
    const targets = targetsOf(call, operands, true);
    const objects: MapNode[] = [];
    const mayBeMissing = flags.isOn('ignore-not-found');
    call.each(targets, ({ target, at }) => {
      if (!mayBeMissing || session.server.find(target))
        objects.push(fetchStored(session, target, at, call.subresource).node);
    });
    const isOne = targets.length === 1 && namesOne(call);
    if (objects.length === 0 && (isOne || mayBeMissing)) return;
    if (flags.get('output')) return print(isOne ? (objects[0] as MapNode) : listOf(objects, { resourceVersion: '' }));
    if (objects.length > 0)
      unsupported(call.at, 'the table that `kubectl get` prints without `-o yaml`, `-o json` or `-o name`');
    if (call.problems.length > 0) return;
    const isInOne =
      !flags.isOn('all-namespaces') &&
      operands[0] &&
      kindsNamed(operands[0], call).every(({ namespaced }) => namespaced);
    call.warn(isInOne ? `No resources found in ${call.namespace} namespace.` : 'No resources found');
  },
};

/** Otherwise kubectl prints a List, even of one. */
function namesOne(call: Call): boolean {
  const { operands, flags, session } = call;
  if (!hasFiles(call)) return operands.length > 1 || operands.some(({ text }) => text.includes('/'));
  return flags.all('filename').length === 1 && session.read(flags.text('filename')) !== undefined;
}
