// The worker's side of the language features.

import type { Question } from '../../../engine/exports/author.ts';
import { type Completions, completionsAt, definitionAt, type Hover, hoverAt } from '../../../engine/exports/author.ts';
import type { Context } from '../context.ts';

export type Position = Pick<Question, 'file' | 'line' | 'column'>;

function questionAt(context: Context, position: Position): Question {
  return { ...position, trace: context.current().trace, lastGood: context.lastGood()?.trace };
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
