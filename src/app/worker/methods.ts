import type { Context } from './context.ts';

/** What the page can ask of a worker. Each module exports a function of the same name, and loads at first use. */
export const METHODS = {
  render: () => import('./methods/render.ts'),
  stdout: () => import('./methods/stdout.ts'),
  diagnose: () => import('./methods/diagnose.ts'),
  fixesOf: () => import('./methods/fixes-of.ts'),
  effectOn: () => import('./methods/effect-on.ts'),
  outline: () => import('./methods/outline.ts'),
  pin: () => import('../trace/methods/pin.ts'),
  timeline: () => import('../trace/methods/timeline.ts'),
  momentDetails: () => import('../trace/methods/timeline.ts'),
  origins: () => import('../trace/methods/lines.ts'),
  producedBy: () => import('../trace/methods/lines.ts'),
  field: () => import('../trace/methods/lines.ts'),
  wireIn: () => import('./methods/wire-in.ts'),
  rewire: () => import('./methods/rewire.ts'),
  kubectlCommand: () => import('./methods/kubectl-command.ts'),
  importRead: () => import('../transfer/methods/import-read.ts'),
  readPaste: () => import('../transfer/methods/read-paste.ts'),
  share: () => import('../transfer/methods/share.ts'),
  exportFiles: () => import('../transfer/methods/export-files.ts'),
  comparePatches: () => import('../compare/methods/compare.ts'),
  compareVariants: () => import('../compare/methods/compare.ts'),
  patchVariant: () => import('../compare/methods/compare.ts'),
  derivePatches: () => import('../compare/methods/compare.ts'),
  mergeReference: () => import('../compare/methods/compare.ts'),
  checkLesson: () => import('../learn/methods/check-lesson.ts'),
  checkExercise: () => import('../learn/methods/check-exercise.ts'),
  editableOutput: () => import('../author/methods/author.ts'),
  proposals: () => import('../author/methods/author.ts'),
  convertible: () => import('../author/methods/author.ts'),
  conversions: () => import('../author/methods/author.ts'),
  completions: () => import('../editors/language/methods.ts'),
  hover: () => import('../editors/language/methods.ts'),
  definition: () => import('../editors/language/methods.ts'),
  shrinkTo: () => import('../transfer/methods/shrink-to.ts'),
};

export type MethodName = keyof typeof METHODS;

/** These do not wait for the rest of the engine to load. */
export const BEFORE_FIRST_OUTPUT: readonly MethodName[] = [
  'outline',
  'render',
  'timeline',
  'origins',
  'kubectlCommand',
];

type ModuleOf<Name extends MethodName> = Awaited<ReturnType<(typeof METHODS)[Name]>>;
type MethodOf<Name extends MethodName> = ModuleOf<Name>[Name & keyof ModuleOf<Name>];

export type ArgsOf<Name extends MethodName> =
  MethodOf<Name> extends (context: Context, ...args: infer Args) => unknown ? Args : never;
export type AnswerOf<Name extends MethodName> =
  MethodOf<Name> extends (...args: never) => infer Answer ? Awaited<Answer> : never;
