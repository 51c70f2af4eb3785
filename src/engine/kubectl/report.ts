import { Stop } from '../failure.ts';
import { toolMessage } from '../messages.ts';
import { KUBECTL_MESSAGES, type KubectlFailure } from './failures.ts';
import type { Problem } from './load.ts';

/** How kubectl words an error. That depends on whether it is the only one, has a line among others, or shares a line. */
export type Wording = (stop: Stop, place: 'alone' | 'line' | 'group') => string;

const localWording: Wording = (stop, place) =>
  (place === 'alone' ? 'error: ' : '') + toolMessage<KubectlFailure>(stop, KUBECTL_MESSAGES);

/** kubectl's stderr: `error: ` before a single error, or else one line for each (kubectl: pkg/cmd/util/helpers.go). */
export function reportOf(
  ownProblems: readonly Problem[],
  loadProblems: readonly Problem[],
  wording = localWording,
): string {
  const problems =
    ownProblems.length > 0 && loadProblems.length > 0
      ? [...ownProblems, loadProblems]
      : [...ownProblems, ...loadProblems];
  const [only] = problems;
  if (only instanceof Stop && problems.length === 1) return wording(only, 'alone').replace(/\n?$/, '\n');
  const lines = problems.length === 1 ? (only as readonly Problem[]) : problems;
  return lines.map((problem) => `${lineOf(problem, wording)}\n`).join('');
}

function lineOf(problem: Problem, wording: Wording): string {
  if (problem instanceof Stop) return wording(problem, 'line');
  const messages = [...new Set(stopsIn(problem).map((stop) => wording(stop, 'group')))];
  return messages.length > 1 ? `[${messages.join(', ')}]` : messages.join('');
}

export function stopsIn(problem: Problem): Stop[] {
  return problem instanceof Stop ? [problem] : problem.flatMap(stopsIn);
}
