// kubectl: pkg/cmd/delete/delete.go.
import { withGroup } from '../../api/kind.ts';
import type { Call, Command } from '../call.ts';
import { invalidCommand, unsupported } from '../failures.ts';
import { FILE_FLAGS } from '../manifests.ts';
import { dryRunSuffix } from '../print.ts';
import { whenDoing } from '../send.ts';
import { type Named, SELECT_FLAGS, targetsOf } from '../targets.ts';

const FORCE_WARNING =
  'Warning: Immediate deletion does not wait for confirmation that the running resource has been terminated. ' +
  'The resource may continue to run on the cluster indefinitely.';

export const DELETE: Command = {
  flags: `${FILE_FLAGS} ${SELECT_FLAGS} all-namespaces dry-run output ignore-not-found wait force now grace-period timeout`,
  run(call) {
    const { flags, session } = call;
    const targets = targetsOf(call, call.operands);
    const format = flags.get('output');
    if (format && format.text !== 'name')
      invalidCommand(format, `unexpected -o output mode: ${format.text}. We only support '-o name'`);
    const force = flags.isOn('force');
    if (force && (flags.isOn('now') || Number(flags.text('grace-period')) > 0)) {
      invalidCommand(call.at, '--force and --grace-period greater than 0 cannot be specified together');
    }
    if (force) call.warn(FORCE_WARNING);
    if (flags.get('namespace') && targets.some(({ target }) => !target.kind.namespaced)) {
      call.warn('Warning: deleting cluster-scoped resources, not scoped to the provided namespace');
    }
    if (targets.length + call.problems.length === 0) call.print({ text: 'No resources found\n' });
    const mayBeMissing = flags.isOn('ignore-not-found') && call.dryRun !== 'client';
    call.each(targets, (named) => {
      if (!mayBeMissing || session.server.find(named.target))
        deleteOne(call, named, force ? 'force deleted' : 'deleted');
    });
  },
};

export function deleteOne(call: Call, { target, at, file }: Named, outcome: string): void {
  const { kind, name, namespace } = target;
  if (call.dryRun !== 'client') whenDoing('deleting', file, () => call.delete(target, at));
  const type = withGroup(kind.kind.toLowerCase(), kind);
  const where = kind.namespaced ? ` from ${namespace} namespace` : '';
  const text =
    call.flags.text('output') === 'name'
      ? `${type}/${name}`
      : `${type} "${name}" ${outcome}${where}${dryRunSuffix(call)}`;
  call.print({ text: `${text}\n` });
  if (call.dryRun === 'none' && call.flags.isOn('wait', true) && call.session.server.find(target)) {
    unsupported(at, 'waiting for finalizers, since no controller runs to remove them: add `--wait=false`');
  }
}
