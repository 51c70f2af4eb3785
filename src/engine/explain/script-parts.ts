// The rules for patches and builds know nothing of scripts, so they are shown a script's parts, each as a run of its own.
import type { CommandRun } from '../cluster/records.ts';
import { SCRIPT_FILE } from '../input.ts';
import { memoize } from '../memoize.ts';
import type { Layer, Run, Step } from '../trace/trace.ts';
import type { Finding } from './finding.ts';
import { textKey } from './shared/patch-text.ts';
import { requestsOf, withTypeInScript, writtenPatch } from './shared/script.ts';

/** First the patches that the user wrote, without those that kubectl worked out. Then each build of a `-k`. */
export const partsOf = memoize((run: Run): readonly Run[] => {
  const { root, cluster, filesRead } = run.trace;
  const isWritten = (child: Step | Layer): boolean =>
    child.kind === 'step' && (child.patch ? child.patch.via === 'kubectl' && !child.failed : child.action === 'send');
  const children = root.children.flatMap((command) =>
    command.kind === 'layer' ? { ...command, children: command.children.filter(isWritten) } : [],
  );
  const texts = new Set([...filesRead].filter((file) => file !== SCRIPT_FILE));
  const trace = { ...run.trace, root: { ...root, children }, output: [], filesRead: texts, cluster: undefined };
  return [{ ...run, trace }, ...(cluster?.commands ?? []).flatMap(({ builds }) => builds)];
});

/** Makes the candidates of a finding in one part fit the script: its flags, and its rebuilt run. */
export function fromPart(finding: Finding, { trace }: Run, part: number, command?: CommandRun): Finding {
  const patching = (): CommandRun | undefined =>
    requestsOf(trace).find(({ request }) => {
      const patch = writtenPatch(request);
      return patch && textKey(patch.body) === textKey(finding.at);
    })?.command;
  return {
    ...finding,
    candidates: () =>
      (finding.candidates?.() ?? []).map((given) => {
        const own = given.type && trace.input.tool === 'cluster' ? (command ?? patching()) : undefined;
        const { accepts } = given;
        return {
          ...(own ? withTypeInScript(given, own) : given),
          accepts: accepts && ((fixed) => accepts(partsOf(fixed)[part] ?? fixed)),
        };
      }),
  };
}
