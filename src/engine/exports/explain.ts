// Diagnostics, and the catalogue of their codes.
export { engineOn, findingsOn, resultOf, STAGES } from '../engine.ts';
export type { Entry, Speaker } from '../explain/entry.ts';
export { DEPLOYMENT } from '../explain/examples.ts';
export { SECTIONS } from '../explain/sections.ts';
