import type { Engine, PatchType } from '../api.ts';
import { writeYaml } from '../yaml/write.ts';
import { type ComparedPatch, type CompareInput, runPatches, wasRun } from './run-patches.ts';
import { type Variant, variantsOf } from './variants.ts';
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

/** The verdicts on the patches for the resource as written, and then for variants of it. */
export function whatIf(engine: Engine, input: CompareInput): WhatIfRow[] {
  const asWritten = runPatches(engine, input).filter(wasRun);
  const all = asWritten.flatMap(({ effect }) => effect ?? []);
  const rowOf = (resource: string, runs: readonly ComparedPatch[], variant?: Variant): WhatIfRow => {
    const verdicts = runs.map((run) => {
      const own = asWritten.find(({ type }) => type === run.type)?.effect;
      return [run.type, judge(run, { own, all }, variant)];
    });
    return { title: variant?.title ?? 'As written', resource, verdicts: Object.fromEntries(verdicts) };
  };

  const most = Math.min(MOST_VARIANTS, Math.floor(MOST_CHARACTERS / input.resource.length));
  const rows = (all[0] ? variantsOf(all[0].before, all, most) : []).map((variant) => {
    const resource = writeYaml(variant.resource);
    return rowOf(resource, runPatches(engine, { ...input, resource }).filter(wasRun), variant);
  });
  return [rowOf(input.resource, asWritten), ...rows];
}
