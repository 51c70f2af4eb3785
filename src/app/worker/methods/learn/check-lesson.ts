import { checkAnswer } from '../../../../lessons/check.ts';
import { findLesson } from '../../../../lessons/course.ts';
import type { Context } from '../../context.ts';

/** A worker method. */
export function checkLesson({ engine, workspace }: Context, id: string): string[] | undefined {
  const lesson = findLesson(id);
  return lesson && checkAnswer(engine, lesson, workspace);
}
