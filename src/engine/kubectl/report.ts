import { Stop } from '../failure.ts';
import { toolMessage } from '../messages.ts';
import { KUBECTL_MESSAGES, type KubectlFailure } from './failures.ts';
import type { Problem } from './load.ts';

/** kubectl's stderr: `error: ` before a single error, or else one line for each (kubectl: pkg/cmd/util/helpers.go). */
export function reportOf(patchProblems: readonly Stop[], loadProblems: readonly Problem[]): string {
  const problems =
    patchProblems.length > 0 && loadProblems.length > 0
      ? [...patchProblems, loadProblems]
      : [...patchProblems, ...loadProblems];
  const [only] = problems;
  if (only instanceof Stop && problems.length === 1) return `error: ${kubectlMessage(only)}`.replace(/\n?$/, '\n');
  const lines = problems.length === 1 ? (only as readonly Problem[]) : problems;
  return lines.map((problem) => `${textOfGroup(problem)}\n`).join('');
}

function textOfGroup(problem: Problem): string {
  const messages = [...new Set(stopsIn(problem).map(kubectlMessage))];
  return messages.length > 1 ? `[${messages.join(', ')}]` : messages.join('');
}

export function stopsIn(problem: Problem): Stop[] {
  return problem instanceof Stop ? [problem] : problem.flatMap(stopsIn);
}

function kubectlMessage(stop: Stop): string {
  return toolMessage<KubectlFailure>(stop, KUBECTL_MESSAGES);
}
