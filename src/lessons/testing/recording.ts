import { PATCH_FILE, RESOURCE_FILE } from '../../engine/input.ts';
import type { Case } from '../../engine/testing/cases.ts';
import { type Lesson, type Texts, workspaceOf } from '../lesson.ts';
import { RIGHT_ANSWERS } from './answers.ts';

export const RECORDING = new URL('./recorded.generated.json', import.meta.url);

/** What the real tool is asked about a lesson, by name. */
export function casesOf(lesson: Lesson): [string, Case][] {
  const caseOf = (changes: Texts): Case => {
    const { files, patchType } = workspaceOf(lesson, changes);
    const texts = files as Texts;
    if (lesson.tool === 'kustomize') return { files: texts, via: lesson.via && [...lesson.via] };
    return { resource: texts[RESOURCE_FILE] ?? '', patch: texts[PATCH_FILE] ?? '', type: patchType };
  };
  const others = RIGHT_ANSWERS.filter((answer) => answer.lesson === lesson.id);
  return [
    ['start', caseOf({})],
    ['solution', caseOf(lesson.stockSolution ?? lesson.solution)],
    ...others.map(({ name, files }): [string, Case] => [name, caseOf(files)]),
  ];
}
