// Running the tools, without explanations.
export { patchCommand } from '../kubectl/command.ts';
export { PATCH_NAMES, PATCH_TYPES } from '../patch/patch-types.ts';
export { createRunner } from '../runner.ts';
export type { ToolInput } from '../stages.ts';
