import type { Engine } from '../api.ts';
import { writeYaml } from '../yaml/write.ts';
import { type ComparedPatch, type CompareInput, runPatches, wasRun } from './run-patches.ts';
import { type Variant, variantsOf } from './variants.ts';
import { judge, type Verdict } from './verdict.ts';
import type { Way } from './ways.ts';

export interface WhatIfRow {
  readonly title: string;
  readonly resource: string;
  /** A patch that was not run has none. */
  readonly verdicts: Partial<Record<Way, Verdict>>;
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
  const base = all[0]?.accepted?.manifest ?? all[0]?.before;
  const rows = (base ? variantsOf(base, all, most) : []).flatMap((variant) => {
    const resource = writeYaml(variant.resource);
    const runs = runPatches(engine, { ...input, resource }).filter(wasRun);
    // A variant that no cluster would hold, such as a Deployment without containers, is nothing to prepare for.
    return faultCount(runs) > faultCount(asWritten) ? [] : rowOf(resource, runs, variant);
  });
  return [rowOf(input.resource, asWritten), ...rows];
}

function faultCount(runs: readonly ComparedPatch[]): number {
  const counts = runs.map(({ result: { trace } }) =>
    trace.cluster?.start?.exit ? Infinity : (trace.cluster?.commands[0]?.requests[0]?.faults.length ?? 0),
  );
  return Math.max(0, ...counts);
}
