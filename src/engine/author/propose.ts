// From an edited output to the changes that make the tool print it.
import type { Fix } from '../api.ts';
import { attempt, Stop } from '../failure.ts';
import { withFix } from '../input.ts';
import { exceedsBytes, LIMITS } from '../limits.ts';
import { toolMessage } from '../messages.ts';
import { type FindingsOf, newWarning } from '../project/findings.ts';
import { checkedAgainstOtherBuilds, editedOutside } from '../project/other-builds.ts';
import { idOf } from '../resource/identity.ts';
import type { Run, Runner, Trace } from '../trace/trace.ts';
import type { MapNode, Node, Span } from '../yaml/node.ts';
import { placeOf } from '../yaml/position.ts';
import type { Blocker } from './blockers.ts';
import { goalOf, readEditedOutput } from './edited-output.ts';
import { proposeForBuild } from './for-build.ts';
import { proposeForKubectl, unpatched } from './for-kubectl.ts';
import { frozenHash, withoutHash } from './hashes.ts';
import { nodesOf } from './misses.ts';
import { settingsFor } from './settings.ts';

export interface Proposals {
  /** Best first. Each has been run, and gives the edited output. */
  readonly fixes: Fix[];
  /** There may be fixes all the same, that change the line to blame or run after it. */
  readonly blockers: readonly Blocker[];
  /** Set where the edit is not a list of resources. The line counts in the edited text. */
  readonly unreadable?: { readonly message: string; readonly line: number };
  /** Set where the edit says the same as the output. */
  readonly unchanged?: true;
}

const FROZEN_NOTE =
  'It spells out the hash of a generated name, which will point at nothing once the generated content changes.';

export function propose(run: Run, editedOutput: string, rerun: Runner, findingsOf: FindingsOf): Proposals {
  const proposals = proposalsFor(run.trace, editedOutput, rerun);
  const { input } = run.trace;
  const checked = proposals.fixes.map((fix) => ({
    fix,
    warning: newWarning(rerun(withFix(input, fix)), run, findingsOf),
  }));
  const quiet = checked.flatMap(({ fix, warning }) => (warning ? [] : fix));
  if (quiet.some(({ changes }) => editedOutside(changes, input).length === 0)) return { ...proposals, fixes: quiet };
  // Every way draws a warning, so that is about the edit itself.
  const fixes = checked.map(({ fix, warning }) =>
    warning ? withNote(fix, `It draws a warning: ${warning.message}.`) : fix,
  );
  return { ...proposals, fixes };
}

function proposalsFor(trace: Trace, editedOutput: string, rerun: Runner): Proposals {
  if (trace.stop && trace.tool === 'kustomize') {
    return { fixes: [], blockers: [{ message: 'The build fails, so there is no output to change.' }] };
  }
  if (exceedsBytes([editedOutput], LIMITS.totalBytes)) return unreadable('This is more than a build may print.');
  // kubectl's patch is about to be written anew, so it does not matter that it fails.
  const proposals = attempt(() =>
    fromOutput(trace.stop ? { ...trace, output: unpatched(trace) } : trace, editedOutput, rerun),
  );
  if (!(proposals instanceof Stop)) return proposals;
  const reason = toolMessage(proposals).replace(/^(?:yaml: |line \d+: |unmarshal errors:\s*)+/, '');
  return unreadable(`This is not valid YAML: ${reason}`, proposals.failure.at);
}

function fromOutput(trace: Trace, editedOutput: string, rerun: Runner): Proposals {
  const { missing, documents } = readEditedOutput(trace.tool, trace.output, editedOutput);
  const stray = documents.find(({ kind }) => kind !== 'map');
  if (stray) return unreadable('Each document must be a resource.', stray);

  const goal = goalOf(missing, documents as MapNode[], true);
  if (goal.changed.size + goal.added.length === 0) return { fixes: [], blockers: [], unchanged: true };
  if (trace.tool === 'kubectl') return proposeForKubectl(trace, goal, rerun);

  const bySettings = ranked(
    settingsFor(trace, goal).flatMap((fix) => completed(fix, trace, editedOutput, rerun)),
    trace,
    rerun,
  );
  if (bySettings[0] && editedOutside(bySettings[0].changes, trace.input).length === 0)
    return { fixes: bySettings, blockers: [] };
  let { fixes, blockers } = proposeForBuild(trace, goal, rerun);
  // References follow a rename. Where the edit leaves them behind, only a new resource in the old one's place will do.
  const replacing = fixes.length > 0 ? goal : goalOf(missing, documents as MapNode[], false);
  if (replacing.added.length !== goal.added.length) fixes = proposeForBuild(trace, replacing, rerun).fixes;
  return { fixes: ranked([...bySettings, ...fixes], trace, rerun), blockers };
}

/** A change of settings, with patches for the rest of the edit. None unless it gives every name and namespace. */
function completed(settings: Fix, trace: Trace, editedOutput: string, rerun: Runner): Fix[] {
  const { trace: rebuilt, exit } = rerun(withFix(trace.input, settings));
  if (exit !== 0) return [];
  const { missing, documents } = readEditedOutput(rebuilt.tool, rebuilt.output, editedOutput);
  const rest = goalOf(missing, documents as MapNode[], true);
  if (rest.changed.size + rest.added.length === 0) return [settings];
  const printed = nodesOf(rebuilt);
  const placeIn = (lineage: string, node: Node): string =>
    `${idOf(node).namespace}/${withoutHash(rebuilt, lineage, idOf(node).name)}`;
  const isRenamed = ([lineage, wanted]: [string, MapNode | null]): boolean =>
    wanted !== null && placeIn(lineage, wanted) !== placeIn(lineage, printed.get(lineage) as Node);
  if ([...rest.changed].some(isRenamed)) return [];
  return proposeForBuild(rebuilt, rest, rerun).fixes.map((fix) => ({
    ...fix,
    title: `${settings.title}, and ${fix.title.charAt(0).toLowerCase()}${fix.title.slice(1)}`,
    changes: { ...settings.changes, ...fix.changes },
  }));
}

/** The user edited one build's output, so what keeps to that build's folder comes first, whatever other builds are here. */
function ranked(fixes: readonly Fix[], trace: Trace, rerun: Runner): Fix[] {
  const following = fixes.filter(({ changes }) => !frozenHash(trace, changes));
  const usable = following.length > 0 ? following : fixes.map((fix) => withNote(fix, FROZEN_NOTE));
  const isOutside = ({ changes }: Fix): number => Number(editedOutside(changes, trace.input).length > 0);
  return checkedAgainstOtherBuilds(
    usable.toSorted((a, b) => isOutside(a) - isOutside(b)),
    trace.input,
    rerun,
  );
}

function withNote(fix: Fix, note: string): Fix {
  return { ...fix, note: fix.note ? `${fix.note} ${note}` : note };
}

function unreadable(message: string, at?: Span): Proposals {
  const line = (at?.source?.file === '' && placeOf(at)?.line) || 1;
  return { fixes: [], blockers: [], unreadable: { message, line } };
}
