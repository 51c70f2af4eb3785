// Diagnostics, and the catalogue of their codes.
export { engineOn, findingsOn, resultOf, STAGES } from '../engine.ts';
export { DEPLOYMENT, type Entry, type Speaker } from '../explain/entry.ts';
export { SECTIONS } from '../explain/sections.ts';
