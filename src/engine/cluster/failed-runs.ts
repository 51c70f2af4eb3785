import { Stop } from '../failure.ts';
import { idOf } from '../resource/identity.ts';
import type { Run, Trace } from '../trace/trace.ts';
import { get } from '../yaml/node.ts';
import type { CommandFailure, CommandRun } from './records.ts';

/**
 * For each failure of a script, the run as if it had stopped there, which is the form that the rules for failures read.
 * A patch that does not apply stops with its own failure and not the server's answer, and a `-k` as its build did.
 */
export function failedRuns(trace: Trace): (Run & { command: CommandRun })[] {
  const { start, commands = [] } = trace.cluster ?? {};
  return (start ? [start, ...commands] : commands).flatMap((command) =>
    command.failures.map((failure) => {
      const { exit, stdout, stderr } = command;
      return { exit: exit || 1, stdout, stderr, command, trace: stoppedAt(trace, command, failure) };
    }),
  );
}

function stoppedAt(trace: Trace, { layer, builds }: CommandRun, { stop, steps }: CommandFailure): Trace {
  const build = builds.find((run) => run.trace.stop?.failure === stop.failure);
  if (build) return build.trace;
  const before = trace.root.children.slice(0, trace.root.children.indexOf(layer));
  const children = [...before, { ...layer, children: layer.children.slice(0, steps), failed: true }];
  const root = { ...trace.root, children, failed: true };
  return { ...trace, root, output: [], stop: patchFailure(stop) ?? stop };
}

/** Where the fault lies with the patch, the failure that `--local` has for it. */
function patchFailure({ failure }: Stop): Stop | undefined {
  if (failure.kind !== 'request-refused' || failure.request?.verb !== 'patch') return undefined;
  const { cause } = failure.refusal;
  const { type, body: found } = failure.request.patch;
  const object = failure.request.before?.node;
  if (cause.kind === 'patch-failed') return cause.stop;
  if (cause.kind === 'no-strategic-merge' && object)
    return new Stop({
      kind: 'kubectl-strategic-unsupported',
      at: get(object, 'kind') ?? object,
      gvk: idOf(object),
      object,
    });
  if (cause.kind !== 'patch-form') return undefined;
  return new Stop(
    type === 'json'
      ? { kind: 'json-patch-not-list', at: found, found }
      : { kind: 'kubectl-patch-not-map', at: found, type, found },
  );
}
