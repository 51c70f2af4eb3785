import type { Engine, PatchType } from '../api.ts';
import { writeYaml } from '../yaml/write.ts';
import { type ComparedPatch, type CompareInput, runPatches, type Skipped, wasRun } from './run-patches.ts';
import { variantsOf } from './variants.ts';
import { judge, type Verdict } from './verdict.ts';

export interface WhatIfRow {
  readonly title: string;
  readonly resource: string;
  /** A patch that was not run has none. */
  readonly verdicts: Partial<Record<PatchType, Verdict>>;
}

const MOST_VARIANTS = 12;

/** Each variant is printed and read again, so a huge resource gets fewer. */
const MOST_CHARACTERS = 2_000_000;

/** How the patches fare on the resource as written, and then on variants of it. */
export function whatIf(engine: Engine, input: CompareInput): WhatIfRow[] {
  const asWritten = runPatches(engine, input).filter(wasRun);
  const all = asWritten.flatMap(({ effect }) => effect ?? []);
  const rowOf = (title: string, resource: string, runs: readonly (ComparedPatch | Skipped)[]): WhatIfRow => {
    const verdicts = runs.filter(wasRun).map((patch) => {
      const own = asWritten.find(({ type }) => type === patch.type)?.effect;
      return [patch.type, judge(patch, { own, all })];
    });
    return { title, resource, verdicts: Object.fromEntries(verdicts) };
  };

  const most = Math.min(MOST_VARIANTS, Math.floor(MOST_CHARACTERS / input.resource.length));
  const rows = (all[0] ? variantsOf(all[0].before, all, most) : []).map(({ title, resource: node }) => {
    const resource = writeYaml(node);
    return rowOf(title, resource, runPatches(engine, { ...input, resource }));
  });
  return [rowOf('As written', input.resource, asWritten), ...rows];
}
