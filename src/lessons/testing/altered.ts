// Answers that are a slip or two away from a lesson's start, its solution, or an answer that learners might give.
import fc from 'fast-check';
import type { Lesson, Texts } from '../lesson.ts';
import { RIGHT_ANSWERS, WRONG_ANSWERS } from './answers.ts';

/** Each rewrites one line. */
const SLIPS: readonly ((line: string) => string)[] = [
  (line) => line.replace(/["']/g, ''),
  (line) => line.replace(/: (\w+)$/, ': "$1"'),
  (line) => line.replace(/^( *)- op: \w+$/, '$1- op: add\n$1  createParent: true'),
  (line) => line.replace(/op: (add|replace)/, (_, op) => `op: ${op === 'add' ? 'replace' : 'add'}`),
  (line) => line.replace(/^( *)\w+: .+/, '$&\n$&'),
  (line) => line.replace(/^( *)\w+: .+/, '$&\n$1extra: null'),
  (line) => line.replace(/\/\d+/, '/-1'),
  (line) => line.replace(/^patches:$/, "patches:\n  - {target: {name: nothing}, patch: '[{op: remove, path: /spec}]'}"),
  (line) => `${line} # why`,
  () => '',
];

function withSlip(text: string, slip: (line: string) => string, choice: number): string {
  const lines = text.split('\n');
  const open = lines.flatMap((line, index) => (slip(line) === line ? [] : index));
  const chosen = open[choice % open.length];
  return lines.map((line, index) => (index === chosen ? slip(line) : line)).join('\n');
}

export function alteredAnswers(lesson: Lesson): fc.Arbitrary<Texts> {
  const others = [...RIGHT_ANSWERS, ...WRONG_ANSWERS].filter((answer) => answer.lesson === lesson.id);
  const solutions = fc.constantFrom(lesson.solution, lesson.stockSolution ?? lesson.solution);
  const origin = fc.oneof(solutions, solutions, fc.constantFrom({}, ...others.map(({ files }) => files)));
  const slips = fc.array(fc.tuple(fc.constantFrom(...SLIPS), fc.nat(), fc.nat()), { minLength: 1, maxLength: 2 });
  return fc.tuple(origin, slips).map(([changes, chosen]) => {
    const files: Record<string, string> = { ...lesson.start, ...changes };
    const paths = Object.keys(files);
    for (const [slip, file, line] of chosen) {
      const path = paths[file % paths.length] as string;
      files[path] = withSlip(files[path] as string, slip, line);
    }
    return files;
  });
}
