// The worker's side of the language features.

import type { Question } from '../../../engine/exports/author.ts';
import { type Completions, completionsAt, definitionAt, type Hover, hoverAt } from '../../../engine/exports/author.ts';
import type { Context } from '../context.ts';
import { otherBuildReading } from '../other-build.ts';

export type Position = Pick<Question, 'file' | 'line' | 'column'>;

/** A file that the build on screen does not read is answered from a build that does. */
function questionAt(context: Context, position: Position): Question {
  const { trace } = context.current();
  const other = otherBuildReading(context, position.file);
  if (other) return { ...position, trace: context.run(other.input).trace };
  return { ...position, trace, lastGood: context.lastGood()?.trace };
}

export function completions(context: Context, position: Position): Completions | undefined {
  return completionsAt(questionAt(context, position));
}

export function hover(context: Context, position: Position): Hover | undefined {
  return hoverAt(questionAt(context, position));
}

export function definition(context: Context, position: Position): string | undefined {
  return definitionAt(questionAt(context, position));
}
