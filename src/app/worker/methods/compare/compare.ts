// The worker's side of Compare.
import type { Way } from '../../../../engine/exports/compare.ts';
import {
  compareResults,
  type ReferenceEntry,
  type ResultComparison,
  runPatch,
  runPatches,
  searchReference,
  type Translation,
  translate,
  type WhatIfRow,
  wasRun,
  whatIf,
} from '../../../../engine/exports/compare.ts';
import { baseResources } from '../../../../engine/exports/trace.ts';
import { compareInputOf } from '../../../../workspace/input.ts';
import type { TextDiff } from '../../../diff/rows.ts';
import type { Context } from '../../context.ts';
import { textDiffs } from '../../text-diffs.ts';
import { type Column, columnOf, diffsOf } from './column.ts';

const MOST_ENTRIES = 60;

export function comparePatches({ engine, workspace }: Context): { columns: Column[]; differences: ResultComparison } {
  const runs = runPatches(engine, compareInputOf(workspace));
  return { columns: runs.map(columnOf), differences: compareResults(runs.filter(wasRun)) };
}

export function compareVariants({ engine, workspace }: Context): WhatIfRow[] {
  return whatIf(engine, compareInputOf(workspace));
}

interface PatchedVariant {
  readonly variant: readonly TextDiff[];
  /** Missing where the patch failed. */
  readonly diffs?: readonly TextDiff[];
  readonly stderr: string;
}

export function patchVariant({ engine, workspace }: Context, resource: string, type: Way): PatchedVariant | undefined {
  const run = runPatch(engine, { ...compareInputOf(workspace), resource }, type);
  if (!wasRun(run)) return undefined;
  const { trace, stderr } = run.result;
  const base = baseResources(trace);
  return { variant: textDiffs(base, base), diffs: diffsOf(run), stderr };
}

export function derivePatches({ engine, workspace }: Context, from: Way): Translation[] {
  return translate(engine, compareInputOf(workspace), from);
}

export function mergeReference(_: Context, query: string): { entries: ReferenceEntry[]; total: number } {
  const entries = searchReference(query);
  return { entries: entries.slice(0, MOST_ENTRIES), total: entries.length };
}
