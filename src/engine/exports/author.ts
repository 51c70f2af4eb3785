// Help with writing patches: from an edited output, by conversion, and in the editor.
export { type Completions, completionsAt, definitionAt, type Hover, hoverAt } from '../assist/assist.ts';
export type { Question } from '../assist/surroundings.ts';
export { type Conversion, conversionsOf, patchesIn, type WrittenPatch } from '../author/convert.ts';
export { unpatched } from '../author/for-kubectl.ts';
export { fixesForOutput, type OutputFixes } from '../author/output-fixes.ts';
