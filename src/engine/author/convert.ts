// Rewrites a patch as the other type, by deriving one that has the same effect on the resources that it met.
import type { Fix, PatchType, Place } from '../api.ts';
import { placeName } from '../derive/address-words.ts';
import { type Difference, differencesBetween } from '../derive/differences.ts';
import { deriveMergePatch } from '../derive/merge-patch.ts';
import { type CandidateType, isMergeable } from '../derive/patch-candidates.ts';
import { deriveStrategicPatch } from '../derive/strategic-patch.ts';
import { attempt, Stop } from '../failure.ts';
import { PATCH_FILE, textIn, withFix } from '../input.ts';
import { PATCH_NAMES, PATCH_TYPES } from '../patch/patch-types.ts';
import { type FindingsOf, newWarning } from '../project/findings.ts';
import { risksOtherBuilds } from '../project/fix-notes.ts';
import { fewestBuildsFirst, withOtherBuilds } from '../project/other-builds.ts';
import { documentOf } from '../resource/document.ts';
import { nameOf } from '../resource/identity.ts';
import type { Resource } from '../resource/resource.ts';
import { lineageOf, type PlacedStep, stepsOf } from '../trace/steps.ts';
import type { PatchRun, Run, Runner, Step, Trace } from '../trace/trace.ts';
import { listed, sentence, valueText } from '../words.ts';
import { renderYaml } from '../yaml/edit/index.ts';
import { sameValue } from '../yaml/equal.ts';
import { jsonText } from '../yaml/json-form.ts';
import type { MapNode, Node } from '../yaml/node.ts';
import { rangeOf } from '../yaml/position.ts';
import { blockerOf } from './blockers.ts';
import { rewritesOf } from './convert-entry.ts';
import { derivePatch } from './for-kubectl.ts';
import { differencesInMeaning } from './meaning.ts';
import { mismatchesOf } from './mismatches.ts';

/** A patch that a file holds, inline or as the whole of it. */
export interface WrittenPatch {
  readonly line: number;
  readonly endLine: number;
  readonly type: PatchType;
}

export interface Conversion {
  readonly to: PatchType;
  /** Missing where no such patch gives the same output. */
  readonly fix?: Fix;
  /** With a fix: where the two would differ on other resources. Without: why there is none. */
  readonly notes: readonly string[];
}

export type PatchStep = PlacedStep & { readonly step: Step & { readonly patch: PatchRun } };

function writtenIn(file: string, { step: { patch } }: PlacedStep): WrittenPatch | undefined {
  const [first, last] = [patch?.documents[0], patch?.documents.at(-1)];
  const range = first?.source?.file === file ? rangeOf(first) : null;
  if (!patch || !range || !last) return undefined;
  return { line: range.line, endLine: rangeOf(last)?.endLine ?? range.endLine, type: patch.type };
}

/** Those that the run applied, from the top down. */
export function patchesIn(trace: Trace, file: string): WrittenPatch[] {
  const patches = stepsOf(trace).flatMap((placed) => writtenIn(file, placed) ?? []);
  return [...new Map(patches.map((patch) => [patch.line, patch])).values()].sort((a, b) => a.line - b.line);
}

/** The patch that starts on `line`, as each other type that the tool has. None unless the run succeeded. */
export function conversionsOf(run: Run, { file, line }: Place, rerun: Runner, findingsOf: FindingsOf): Conversion[] {
  const { trace, exit } = run;
  const placed = stepsOf(trace).find((step): step is PatchStep => writtenIn(file, step)?.line === line);
  if (!placed || exit !== 0) return [];
  const types = PATCH_TYPES.filter(
    (type) => type !== placed.step.patch.type && (type !== 'merge' || trace.tool === 'kubectl'),
  );
  return types.map((to) => {
    const converted = attempt(() => convert(run, placed, to, rerun, findingsOf));
    return {
      to,
      ...(converted instanceof Stop ? { notes: ['A resource that it meets cannot be read as JSON.'] } : converted),
    };
  });
}

/** A resource on either side of the whole patch, whose documents may each have changed it. */
export interface Effect {
  readonly resource: Resource;
  readonly after: MapNode | null;
}

function convert(
  run: Run,
  placed: PatchStep,
  to: PatchType,
  rerun: Runner,
  findingsOf: FindingsOf,
): Pick<Conversion, 'fix' | 'notes'> {
  const { trace, stdout } = run;
  const effects = effectsOf(placed.step);
  if (effects.every(({ resource, after }) => after && sameValue(documentOf(resource), after))) {
    return { notes: ['This patch changes nothing in this build, so there is nothing to derive the other from.'] };
  }
  const gone = effects.find(({ after }) => !after);
  if (gone) return { notes: [`This patch deletes ${nameOf(gone.resource.node)}, which a JSON patch cannot do.`] };

  const candidates =
    trace.tool === 'kubectl' ? forKubectl(trace, effects, to) : rewritesOf(trace, placed, effects, to as CandidateType);
  let nearest: Run | undefined;
  let warning: string | undefined;
  const same: Fix[] = [];
  for (const candidate of candidates) {
    const converted = rerun(withFix(trace.input, candidate));
    if (nearest?.exit !== 0) nearest = converted;
    if (converted.exit !== 0 || converted.stdout !== stdout) continue;
    warning = newWarning(converted, run, findingsOf)?.message;
    if (warning) continue;
    const fix = withOtherBuilds({ title: `Convert to a ${PATCH_NAMES[to]}`, ...candidate }, trace.input, rerun);
    same.push(fix);
    if (!risksOtherBuilds(fix)) break;
  }
  const [fix] = fewestBuildsFirst(same);
  if (fix) return { fix, notes: differencesInMeaning(trace, placed.step, to) };
  if (warning) return { notes: [`As a ${PATCH_NAMES[to]} it would draw a warning: ${warning}.`] };
  const reasons = obstaclesTo(trace, effects, to);
  const cause = reasons.length > 0 ? listed(reasons) : nearest ? shortfallOf(trace, nearest) : pluginObstacle(placed);
  return { notes: [sentence(`no ${PATCH_NAMES[to]} in its place gives the same output, because ${cause}`)] };
}

function effectsOf({ changes }: Step): Effect[] {
  const effects = new Map<string, Effect>();
  for (const change of changes) {
    const resource = effects.get(lineageOf(change))?.resource ?? (change.before as Resource);
    effects.set(resource.lineage, { resource, after: change.after && documentOf(change.after) });
  }
  return [...effects.values()];
}

export type Candidate = Omit<Fix, 'title'>;

function forKubectl(trace: Trace, [effect]: readonly Effect[], type: PatchType): Candidate[] {
  const { resource, after } = effect as Effect;
  const patch = derivePatch(type, resource.node, after as MapNode, trace);
  const isJson = /^\s*[[{]/.test(textIn(trace.input.files, PATCH_FILE));
  return [{ changes: { [PATCH_FILE]: isJson ? `${jsonText(patch)}\n` : renderYaml(patch) }, type }];
}

function obstaclesTo({ schema, tool }: Trace, effects: readonly Effect[], to: PatchType): string[] {
  const reasons = effects.flatMap(({ resource, after }) => {
    if (to === 'json' || !after) return [];
    const before = documentOf(resource);
    if (tool === 'kustomize' && !isMergeable(before, after))
      return 'it would have to change an API version, kind or namespace';
    const { obstacles } =
      to === 'merge' ? deriveMergePatch(before, after) : deriveStrategicPatch(before, after, schema, tool);
    return obstacles.map(({ why }) => why);
  });
  return [...new Set(reasons)];
}

/** Only a plugin's patch has no candidate at all, since Convert does not edit the rest of its config. */
function pluginObstacle({ step: { patch } }: PatchStep): string {
  return patch.target
    ? 'another entry lists the same file'
    : 'it would need a `target`, which this plugin config lacks';
}

function shortfallOf(trace: Trace, converted: Run): string {
  if (converted.exit !== 0) {
    const message = converted.stderr.slice(converted.stderr.search(/^error: /im)).trim();
    return `${trace.tool} refuses the nearest one with “${message.replace(/^error: /i, '')}”`;
  }
  const [mismatch] = mismatchesOf(trace, new Map(), converted.trace);
  if (!mismatch) return 'the nearest one gives the same values, but in another order or spelling';
  const { wanted, printed } = mismatch;
  if (!wanted || !printed)
    return `with the nearest one, ${nameOf((wanted ?? printed) as Node)} is ${wanted ? 'no longer' : 'also'} printed`;
  const [difference] = differencesBetween(wanted, printed) as [Difference];
  const result =
    difference.kind === 'changed'
      ? `${valueText(difference.after)} and not ${valueText(difference.before)}`
      : difference.kind;
  const blocker = trace.tool === 'kustomize' && blockerOf(trace, converted.trace, mismatch, true);
  const shortfall = `with the nearest one, ${placeName(difference.address)} of ${nameOf(wanted)} is ${result}`;
  return blocker ? `${shortfall}: ${blocker.message.replace(/\.$/, '')}` : shortfall;
}
