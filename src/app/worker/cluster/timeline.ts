import type { PointSummary } from '../methods/trace/timeline.ts';
import type { Shown } from '../shown.ts';
import { commandsOf, isKept, titleOf } from './commands.ts';

/** Given a lineage, a command counts as a change only if it changed that object. */
export function commandPoints({ trace, command: shown }: Shown, lineage: string | undefined): PointSummary[] {
  return commandsOf(trace).map((command) => {
    const { exit, requests } = command.run;
    const changes = requests.some(
      (request) =>
        (lineage ?? request.lineage) === request.lineage &&
        isKept(request) &&
        request.written?.after !== request.before,
    );
    return {
      key: command.key,
      title: titleOf(command),
      state: exit !== 0 ? 'failed' : changes ? 'changed' : 'idle',
      isOperation: false,
      isShown: command === shown,
    };
  });
}
