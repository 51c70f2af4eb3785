// Builds the last object of `via`, as the builds before it deliver it.
import type { Files } from '../api.ts';
import { attempt, fail, Stop } from '../failure.ts';
import { createBuilder } from '../kustomize/build.ts';
import { createFileCache, FileTree } from '../kustomize/files/file-tree.ts';
import { print } from '../kustomize/layers/finish.ts';
import { LIMITS } from '../limits.ts';
import { memoize } from '../memoize.ts';
import { toolMessage } from '../messages.ts';
import { KUSTOMIZE_SCHEMA } from '../schema/builtin.ts';
import type { Run } from '../trace/trace.ts';
import { NOWHERE } from '../yaml/node.ts';
import { DEPLOYERS } from './deployers.ts';
import { VIA_MESSAGES } from './failures.ts';
import { Rendering, type Surroundings } from './rendering.ts';
import { Repository } from './repository.ts';
import type { GitopsInput } from './stage.ts';
import { idOfVia, objectNamed, writtenObject } from './via.ts';

/** What the builds of one version of the files share. */
interface Shared {
  readonly repository: Repository;
  /** By id: the builds that others have needed. Undefined while one is under way. */
  readonly runs: Map<string, Run | undefined>;
}

export function createDeployRunner(): (input: GitopsInput) => Run {
  const cache = createFileCache();
  const build = createBuilder(cache);
  const sharedBy = memoize((_: Files) => new Map<string, Shared>());
  return (input) => {
    const { files, via: _via, ...settings } = input;
    const key = JSON.stringify(settings);
    const shared = sharedBy(files).get(key) ?? {
      repository: new Repository(new FileTree(input, cache), DEPLOYERS),
      runs: new Map<string, Run | undefined>(),
    };
    sharedBy(files).set(key, shared);
    const { repository, runs } = shared;
    const runVia = (via: readonly string[]): Run | undefined => {
      const id = idOfVia(via);
      if (runs.has(id)) return runs.get(id);
      runs.set(id, undefined);
      try {
        runs.set(id, deploy({ input: { ...input, via }, repository, build, runVia }));
      } finally {
        if (!runs.get(id)) runs.delete(id);
      }
      return runs.get(id);
    };
    return runs.get(idOfVia(input.via)) ?? deploy({ input, repository, build, runVia });
  };
}

function deploy(around: Surroundings): Run {
  const { input, repository } = around;
  const above = input.via.slice(0, -1);
  const entry = input.via.at(-1) ?? '';
  const isTooLong = input.via.length > LIMITS.chain;
  const run = above.length > 0 && !isTooLong ? around.runVia(above) : undefined;
  if (run?.trace.stop) return { ...run, trace: { ...run.trace, input } };
  const object = attempt(() => {
    if (isTooLong) fail({ kind: 'limit-exceeded', at: NOWHERE, limit: 'chain' });
    if (repository.tree.isTooLarge) fail({ kind: 'limit-exceeded', at: NOWHERE, limit: 'totalBytes' });
    if (!run) return writtenObject(entry, repository);
    const at = run.trace.deployment?.object ?? NOWHERE;
    return objectNamed(entry, repository.objectsAmong(run.trace.output), idOfVia(above), at);
  });
  if (object instanceof Stop) return withoutObject(object, input, run);

  const rendering = new Rendering(object, run && { run, lineage: object.lineage }, around);
  const outcome = attempt(() => {
    const output = object.deployer.render(rendering);
    return { output, stdout: print(output) };
  });
  if (!(outcome instanceof Stop)) {
    const { output, stdout } = outcome;
    return { exit: 0, stdout, stderr: rendering.warnings, trace: rendering.trace({ output }) };
  }
  const isOurs = outcome.failure.kind in VIA_MESSAGES || outcome.failure.kind === 'limit-exceeded';
  const message = isOurs ? ownMessage(new Stop(outcome.failure)) : object.deployer.message(outcome);
  const trace = rendering.trace({ output: [], stop: outcome });
  return { exit: 1, stdout: '', stderr: `${rendering.warnings}${message}\n`, trace };
}

function ownMessage(stop: Stop): string {
  return `Error: ${toolMessage(stop, VIA_MESSAGES)}`;
}

function withoutObject(stop: Stop, input: GitopsInput, parent: Run | undefined): Run {
  const root = { kind: 'layer', dir: '.', component: false, at: NOWHERE, children: [], failed: true } as const;
  const file = stop.failure.at.source?.file;
  const filesRead = parent?.trace.filesRead ?? new Set(file ? [file] : []);
  return {
    exit: 1,
    stdout: '',
    stderr: `${ownMessage(stop)}\n`,
    trace: { tool: 'kustomize', input, root, output: [], schema: KUSTOMIZE_SCHEMA, filesRead, stop },
  };
}
