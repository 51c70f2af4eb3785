// Runs `kubectl patch --local -f resource.yaml --type TYPE --patch-file patch.yaml -o yaml`
// (kubectl: pkg/cmd/patch/patch.go).

import { attempt, type Failure, fail, Stop } from '../failure.ts';
import { PATCH_FILE, RESOURCE_FILE, textIn } from '../input.ts';
import { LIMITS } from '../limits.ts';
import type { Resource } from '../resource/resource.ts';
import { KUBECTL_SCHEMA } from '../schema/builtin.ts';
import type { Change, Run, Step } from '../trace/trace.ts';
import { NOWHERE, type Node, type Source, type Span } from '../yaml/node.ts';
import { writeYaml } from '../yaml/write.ts';
import { applyPatch, readPatch } from './apply.ts';
import { withLastLineEnded } from './documents.ts';
import { type Loaded, loadResources } from './load.ts';
import { decodeObject, withoutManagedFields } from './object.ts';
import { reportOf, stopsIn } from './report.ts';
import type { KubectlInput } from './stage.ts';

/** After one of these failures no further resource is patched. The last two are panics in the real kubectl. */
const FATAL: readonly Failure['kind'][] = ['limit-exceeded', 'json-operation-crashes', 'strategic-crashes'];

interface Patched {
  readonly changes: Change[];
  readonly stops: Stop[];
  stdout: string;
}

/** The runner keeps the last text of each file, so that editing one file does not parse the other again. */
export function createPatcher(): (input: KubectlInput) => Run {
  const sources = new Map<string, Source>();
  const sourceFor = (file: string, text: string): Source => {
    if (sources.get(file)?.text !== text) sources.set(file, { file, text });
    return sources.get(file) as Source;
  };
  return (input) =>
    run(
      input,
      sourceFor(RESOURCE_FILE, withLastLineEnded(textIn(input.files, RESOURCE_FILE))),
      sourceFor(PATCH_FILE, textIn(input.files, PATCH_FILE)),
    );
}

function run(input: KubectlInput, resourceFile: Source, patchFile: Source): Run {
  const { resources, problems } = load(resourceFile);
  const patched: Patched = { changes: [], stops: [], stdout: '' };
  const documents: Node[] = [];
  const fatal = attempt(() => {
    const patch = readPatch(patchFile);
    if (!(patch instanceof Stop)) documents.push(patch);
    for (const resource of resources) patchOne(resource, patch, input, patched);
  });
  const { changes, stdout } = patched;
  // A fatal error hides the others: kubectl reads the patch first, and a panic loses the errors collected so far.
  const [patchStops, loadProblems] = fatal instanceof Stop ? [[fatal], []] : [patched.stops, problems];
  const stop = patchStops[0] ?? stopsIn(loadProblems)[0];

  const loadStep: Step = {
    kind: 'step',
    action: 'load',
    title: `load ${RESOURCE_FILE}`,
    at: startOf(resourceFile),
    changes: resources.map((after) => ({ before: null, after })),
    failed: loadProblems.length > 0,
  };
  const patchStep: Step = {
    kind: 'step',
    action: 'patch',
    title: `patch ${PATCH_FILE}`,
    at: documents[0] ?? startOf(patchFile),
    changes,
    patch: { type: input.type, via: 'kubectl', documents, matched: resources },
    failed: patchStops.length > 0,
  };
  const children = loadStep.failed && !patchStep.failed && changes.length === 0 ? [loadStep] : [loadStep, patchStep];
  return {
    exit: stop ? 1 : 0,
    stdout,
    stderr: reportOf(patchStops, loadProblems),
    trace: {
      tool: 'kubectl',
      input,
      root: { kind: 'layer', dir: '.', component: false, at: NOWHERE, children, failed: stop !== undefined },
      output: changes.map(({ after }) => printed(after as Resource)),
      schema: KUBECTL_SCHEMA,
      filesRead: new Set([RESOURCE_FILE, PATCH_FILE]),
      stop,
    },
  };
}

function load(file: Source): Loaded {
  const loaded = attempt(() => loadResources(file));
  if (loaded instanceof Stop) return { resources: [], problems: [loaded] };
  if (loaded.resources.length + loaded.problems.length > 0) return loaded;
  return { resources: [], problems: [new Stop({ kind: 'kubectl-no-resources', at: startOf(file) })] };
}

/** Patches one resource. kubectl prints each resource that it could patch, with no `---` between them. */
function patchOne(before: Resource, patch: Node | Stop, input: KubectlInput, patched: Patched): void {
  const outcome = attempt(() => {
    const { after: document, ...detail } = applyPatch(before.node, patch, input);
    const after = { ...before, node: decodeObject(document) };
    const text = writeYaml(printed(after).node);
    if (patched.stdout.length + text.length > LIMITS.totalBytes) {
      fail({ kind: 'limit-exceeded', at: before.node, limit: 'totalBytes' });
    }
    patched.stdout += text;
    patched.changes.push({ before, after, ...detail });
  });
  if (!(outcome instanceof Stop)) return;
  if (FATAL.includes(outcome.failure.kind)) throw outcome;
  patched.stops.push(outcome);
}

function printed(resource: Resource): Resource {
  return { ...resource, node: withoutManagedFields(resource.node) };
}

function startOf(source: Source): Span {
  return { source, start: 0, end: 0 };
}
