import type { Run, Trace } from '../trace/trace.ts';
import type { CommandFailure, CommandRun } from './records.ts';

/**
 * For each failure of a script, the run as if it had stopped there, which is the form that the rules for failures read.
 * A patch that does not apply stops with its own failure and not the server's answer, and a `-k` as its build did.
 */
export function failedRuns(trace: Trace): Run[] {
  const { start, commands = [] } = trace.cluster ?? {};
  return (start ? [start, ...commands] : commands).flatMap((command) =>
    command.failures.map((failure) => {
      const { exit, stdout, stderr } = command;
      return { exit: exit || 1, stdout, stderr, trace: stoppedAt(trace, command, failure) };
    }),
  );
}

function stoppedAt(trace: Trace, { layer, builds }: CommandRun, { stop, steps }: CommandFailure): Trace {
  const build = builds.find((run) => run.trace.stop?.failure === stop.failure);
  if (build) return build.trace;
  const { failure } = stop;
  const cause = failure.kind === 'request-refused' ? failure.refusal.cause : undefined;
  const before = trace.root.children.slice(0, trace.root.children.indexOf(layer));
  const children = [...before, { ...layer, children: layer.children.slice(0, steps), failed: true }];
  const root = { ...trace.root, children, failed: true };
  return { ...trace, root, output: [], stop: cause?.kind === 'patch-failed' ? cause.stop : stop };
}
