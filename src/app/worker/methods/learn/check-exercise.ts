import { checkExerciseAnswer } from '../../../../lessons/exercise.ts';
import { shortfallsOf } from '../../../../lessons/shortfalls.ts';
import type { TextDiff } from '../../../diff/rows.ts';
import type { Context } from '../../context.ts';
import { textDiffs } from '../../text-diffs.ts';

interface Answer {
  readonly shortfalls: readonly string[];
  /** Whether `diffs` lead from the output to the goal, or only hold the goal. */
  readonly compared: boolean;
  readonly diffs: readonly TextDiff[];
}

/** A worker method. */
export function checkExercise(context: Context): Answer | undefined {
  const { exercise } = context.workspace;
  if (!exercise) return undefined;
  const { shortfalls, goal, output } = checkExerciseAnswer(context.engine, context.workspace, exercise);
  const compared = output !== undefined && shortfallsOf(output, goal).length > 0;
  return { shortfalls, compared, diffs: textDiffs(output ?? goal, goal) };
}
