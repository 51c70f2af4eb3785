import { addOverwrites } from './course/add-overwrites.ts';
import { annotationsPuzzle } from './course/annotations-puzzle.ts';
import { appending } from './course/appending.ts';
import { customResources } from './course/custom-resources.ts';
import { defaults } from './course/defaults.ts';
import { escaping } from './course/escaping.ts';
import { fieldOwnership } from './course/field-ownership.ts';
import { fluxOrder } from './course/flux-order.ts';
import { generatedNames } from './course/generated-names.ts';
import { immutableFields } from './course/immutable-fields.ts';
import { mergeKeys } from './course/merge-keys.ts';
import { mergePatch } from './course/merge-patch.ts';
import { missingLists } from './course/missing-lists.ts';
import { missingParents } from './course/missing-parents.ts';
import { patchDelete } from './course/patch-delete.ts';
import { patchEntries } from './course/patch-entries.ts';
import { patchReplace } from './course/patch-replace.ts';
import { pointers } from './course/pointers.ts';
import { shiftingIndexes } from './course/shifting-indexes.ts';
import { targets } from './course/targets.ts';
import { testGuards } from './course/test-guards.ts';
import { threeWayMerge } from './course/three-way-merge.ts';
import { transformerOrder } from './course/transformer-order.ts';
import { unkeyedLists } from './course/unkeyed-lists.ts';
import type { Lesson } from './lesson.ts';

export interface Chapter {
  readonly title: string;
  readonly lessons: readonly Lesson[];
}

export const CHAPTERS: readonly Chapter[] = [
  {
    title: 'JSON patch',
    lessons: [
      pointers,
      escaping,
      addOverwrites,
      missingParents,
      annotationsPuzzle,
      appending,
      missingLists,
      shiftingIndexes,
      testGuards,
    ],
  },
  {
    title: 'Patches that merge',
    lessons: [mergePatch, mergeKeys, unkeyedLists, patchDelete, patchReplace, customResources],
  },
  {
    title: 'Patches in a kustomization',
    lessons: [patchEntries, targets, transformerOrder, generatedNames],
  },
  { title: 'Patches from outside the folder', lessons: [fluxOrder] },
  { title: 'On a cluster', lessons: [threeWayMerge, defaults, immutableFields, fieldOwnership] },
];

export const LESSONS: readonly Lesson[] = CHAPTERS.flatMap((chapter) => chapter.lessons);

export function findLesson(id: string | undefined): Lesson | undefined {
  return LESSONS.find((lesson) => lesson.id === id);
}
