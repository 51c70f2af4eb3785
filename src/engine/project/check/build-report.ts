// Checks one build. The report keeps no trace, since a repository may have hundreds of builds.
import type { CheckedBuild } from '../../api.ts';
import { idOf } from '../../resource/identity.ts';
import { changesByLineage, layersOf } from '../../trace/steps.ts';
import type { Run, Runner, Trace } from '../../trace/trace.ts';
import type { Build, Project } from '../project.ts';
import type { CheckRules, Observation } from './rules.ts';

export interface BuildReport extends CheckedBuild {
  readonly observations: readonly Observation[];
  readonly steps: ReadonlySet<string>;
  /** The files that it reads, or would read if it did not stop. */
  readonly files: ReadonlySet<string>;
  /** The file that defines each resource, by `resourceKey`. */
  readonly definitions: ReadonlyMap<string, string>;
}

/** The real tool can build these, from what is not among the files. */
const NOT_CHECKED = new Set(['needs-stand-in', 'source-unknown']);

export function reportOn(build: Build, project: Project, runner: Runner, rules: CheckRules): BuildReport {
  const run = runner(build.input);
  const observations = rules.observe(run).map(withCheckSeverity);
  const hasError = observations.some(({ diagnostic }) => diagnostic.severity === 'error');
  return {
    id: build.id,
    exit: run.exit || Number(hasError),
    state: hasError ? 'failed' : run.exit === 0 ? 'built' : 'not-checked',
    observations,
    steps: new Set(rules.stepsJudged(run)),
    files: filesOf(build, run, project),
    definitions: definitionsIn(run.trace),
  };
}

/** A check speaks for the real tools, which fetch what Patchlab cannot, and have no `createParent`. */
function withCheckSeverity(observation: Observation): Observation {
  const { diagnostic } = observation;
  if (diagnostic.code === 'create-parent') return { ...observation, diagnostic: { ...diagnostic, severity: 'error' } };
  if (!NOT_CHECKED.has(diagnostic.code)) return observation;
  const message = `Not checked: ${diagnostic.message.charAt(0).toLowerCase()}${diagnostic.message.slice(1)}`;
  return { ...observation, diagnostic: { ...diagnostic, severity: 'note', message } };
}

function filesOf({ dir, deployed }: Build, { exit, trace }: Run, project: Project): ReadonlySet<string> {
  if (exit === 0) return trace.filesRead;
  const dirs = deployed
    ? [...deployed.dirs, ...layersOf(trace.root).flatMap((layer) => (layer.file ? layer.dir : []))]
    : [dir];
  return new Set([...trace.filesRead, ...dirs.flatMap((one) => [...project.reach(one).files])]);
}

export function resourceKey(kind: string, name: string): string {
  return `${kind}/${name}`;
}

/** A patch may call a resource by its first name or by a later one. */
function definitionsIn(trace: Trace): Map<string, string> {
  const definitions = new Map<string, string>();
  for (const history of changesByLineage(trace).values()) {
    const [first] = history;
    const file = (first?.change.after?.node.source ?? first?.placed.step.at.source)?.file;
    for (const { change } of history) {
      const id = change.after && idOf(change.after.node);
      if (id && file) definitions.set(resourceKey(id.kind, id.name), file);
    }
  }
  return definitions;
}
