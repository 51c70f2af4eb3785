import type { Diagnostic, Excerpt, Fix } from '../../../../engine/api.ts';
import type { Way } from '../../../../engine/exports/compare.ts';
import { type ComparedPatch, mechanismsOf, type Skipped, wasRun } from '../../../../engine/exports/compare.ts';
import { PATCH_FILE, RESOURCE_FILE, STATE_FILE } from '../../../../engine/exports/files.ts';
import { baseResources, type Resource } from '../../../../engine/exports/trace.ts';
import { COMPARE_FILES } from '../../../../workspace/workspace.ts';
import type { TextDiff } from '../../../diff/rows.ts';
import { textDiffs } from '../../text-diffs.ts';

/** What one patch did, as plain data. */
interface Outcome {
  readonly type: Way;
  /** Missing where the patch failed. */
  readonly diffs?: readonly TextDiff[];
  /** Clauses that follow "it", such as "merges `containers` by `name`". */
  readonly mechanisms: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
  readonly stderr: string;
}

export type Column = Outcome | Skipped;

export function columnOf(run: ComparedPatch | Skipped): Column {
  if (!wasRun(run)) return run;
  const { type, result, effect } = run;
  return {
    type,
    diffs: diffsOf(run),
    mechanisms: effect ? mechanismsOf(effect).map(({ text }) => text) : [],
    diagnostics: result.explain().map((diagnostic) => inCompareFiles(diagnostic, COMPARE_FILES[type])),
    stderr: result.stderr,
  };
}

export function diffsOf({ result: { trace }, effect }: ComparedPatch): TextDiff[] | undefined {
  if (!effect) return undefined;
  if (!effect.accepted) return textDiffs(baseResources(trace), trace.output);
  // On a cluster: from one stored object to the next, so that neither defaults nor `resourceVersion` count as changes.
  const holding = (resources: readonly Resource[], node: Resource['node']): Resource[] =>
    resources.map((resource) => ({ ...resource, node }));
  return textDiffs(holding(baseResources(trace), effect.before), holding(trace.output, effect.after));
}

/** Each run calls its patch `patch.yaml`, and may have a kustomization or a script that the user never sees. */
function inCompareFiles(diagnostic: Diagnostic, patchFile: string): Diagnostic {
  const isResource = (file: string): boolean => file === RESOURCE_FILE || file === STATE_FILE;
  const isShown = (file: string): boolean => isResource(file) || file === PATCH_FILE;
  const renamed = (file: string): string => (isResource(file) ? RESOURCE_FILE : patchFile);
  const placed = (excerpt: Excerpt): Excerpt => ({ ...excerpt, file: renamed(excerpt.file) });
  const staysInColumn = ({ type, changes }: Fix): boolean => !type && Object.keys(changes).every(isShown);
  return {
    ...diagnostic,
    file: renamed(diagnostic.file),
    ...(!isShown(diagnostic.file) && { line: 1, column: 1, endLine: 1, endColumn: 1, label: '' }),
    why: diagnostic.why.replaceAll(STATE_FILE, RESOURCE_FILE),
    related: diagnostic.related.filter(({ file }) => isShown(file)).map(placed),
    fixes: diagnostic.fixes.filter(staysInColumn).map((fix) => ({
      ...fix,
      changes: Object.fromEntries(Object.entries(fix.changes).map(([file, text]) => [renamed(file), text])),
    })),
  };
}
