// The one rule for what leaves the user's machine in a link or a report.

import type { Diagnostic, Engine, Files, Result } from '../../engine/api.ts';
import { contentOf, dirName, fromBase64, isKustomization, joinPath, SCRIPT_FILE } from '../../engine/exports/files.ts';
import { kustomizationPaths } from '../../engine/exports/project.ts';
import { stepsOf } from '../../engine/exports/trace.ts';
import { entriesOf, get, sourceOf, textOf } from '../../engine/exports/yaml.ts';
import { changedPaths, onlyFiles } from '../files.ts';
import { resultsOf } from '../run.ts';
import { legibleText } from '../secrets/encodings.ts';
import { listMasked, type MaskedValue } from '../secrets/listing.ts';
import { mentionsSecret, SECRET_DOCUMENT, SECRET_GENERATOR } from '../secrets/loose-text.ts';
import { type Masked, maskSecrets } from '../secrets/mask.ts';
import type { Workspace } from '../workspace.ts';
import { counterparts } from './counterparts.ts';
import { withAnswersUsed, withShortestVia } from './deployed.ts';
import { chosenFiles, type FileChoices } from './files.ts';
import { lacksResources } from './needed.ts';
import { DIGEST, withStandInsRenamed } from './stand-ins.ts';

export interface ShareChoices extends FileChoices {
  /** The values that the user has unticked, or `all` for no masking. */
  readonly unmasked?: ReadonlySet<string> | 'all';
}

/** A diagnostic of the original that the copy lacks, or has without a fix. */
export interface Loss extends Pick<Diagnostic, 'code' | 'message' | 'file' | 'line'> {
  readonly lost: 'diagnostic' | 'fix';
}

export interface Shared {
  /** The copy that leaves. */
  readonly workspace: Workspace;
  /** The solution that was given, masked alike. */
  readonly solution?: Workspace;
  /** Paths are those of the original, here and below. */
  readonly included: readonly string[];
  readonly leftOut: readonly string[];
  /** All that is masked by default, whether or not the user has unticked it. */
  readonly values: readonly MaskedValue[];
  /** The files that differ in the copy. */
  readonly maskedFiles: readonly string[];
  /** Whether the copy builds as the original does or fails the same way, and has no diagnostic of its own. */
  readonly faithful: boolean;
  readonly losses: readonly Loss[];
  /** For each diagnostic of the original, in order: the same one in the copy. */
  readonly diagnostics: readonly (Diagnostic | undefined)[];
}

type Comparison = Pick<Shared, 'faithful' | 'losses' | 'diagnostics'>;

interface Copy extends Comparison {
  readonly workspace: Workspace;
  readonly masked: Masked;
}

const NONE: ReadonlySet<string> = new Set();

/** With the `solution` of an exercise, the copy also has the files that solving it needs. */
export function prepareShare(engine: Engine, given: Workspace, choices: ShareChoices, solution?: Workspace): Shared {
  const { draft: _, ...whole } = given;
  const original = solution?.via ? whole : withAnswersUsed(engine, withShortestVia(engine, whole));
  const results = resultsOf(engine, original);
  const solvedResults = solution ? resultsOf(engine, solution) : [];
  const solved = solution ? chosenFiles(engine, solution, { imported: choices.imported }) : {};
  const chosen = {
    ...chosenFiles(engine, original, choices),
    ...onlyFiles(original.files, (path) => choices.picked?.get(path) ?? Object.hasOwn(solved, path)),
  };
  // A file that is left out may be the one that says which of the others are secret, so those are read as well.
  const context = { ...original, files: { ...contextFiles(original), ...chosen } };
  const also = [...results, ...solvedResults].flatMap(secretValuesIn);
  const printed = [...results, ...solvedResults]
    .flatMap(({ stdout }) => stdout.split(/^---\n/m))
    .filter((document) => !/^kind: Secret$/m.test(document));
  const incomplete = lacksResources(original, results);

  const checked = (masked: Masked): Copy => {
    const paths = new Set(Object.keys(chosen).map(masked.pathOf));
    const files = onlyFiles(masked.workspace.files, (path) => paths.has(path));
    const workspace = withStandInsRenamed(engine, { ...masked.workspace, files }, results[0]);
    const isSame = changedPaths(original.files, workspace.files).length === 0;
    return { masked, workspace, ...compare(results, isSame ? results : resultsOf(engine, workspace), masked.pathOf) };
  };
  const mask = (kept: ReadonlySet<string>): Copy => {
    const attempt = (keepShapes: boolean): Copy =>
      checked(maskSecrets(context, { also, printed, kept, keepShapes, incomplete, solution: solved }));
    const plain = attempt(false);
    if (plain.faithful) return plain;
    const shaped = attempt(true);
    return shaped.faithful ? shaped : plain;
  };

  const byDefault = mask(NONE);
  const { unmasked = NONE } = choices;
  const { masked, ...copy } =
    unmasked === 'all'
      ? checked({ workspace: context, solution: solved, secrets: [], spared: [], pathOf: (path) => path })
      : unmasked.size > 0
        ? mask(unmasked)
        : byDefault;
  const { dir, via, sources, variables } = masked.workspace;
  const maskedSolution = solution && { ...solution, dir, via, sources, variables, files: masked.solution };
  return {
    ...copy,
    ...(maskedSolution && { solution: withStandInsRenamed(engine, maskedSolution, solvedResults[0]) }),
    included: Object.keys(chosen),
    leftOut: Object.keys(original.files).filter((path) => !Object.hasOwn(chosen, path)),
    values: listMasked(chosen, byDefault.masked),
    maskedFiles: Object.keys(chosen).filter((path) => masked.workspace.files[path] !== chosen[path]),
  };
}

/** The files that hold Secrets or generate them, and those that they are generated from. */
function contextFiles({ files }: Workspace): Files {
  const paths = Object.entries(files).flatMap(([path, content]) => {
    const text = legibleText(content);
    if (path === SCRIPT_FILE) return path;
    if (!isKustomization(path)) return SECRET_DOCUMENT.test(text) ? path : [];
    if (!mentionsSecret(text)) return [];
    const sources = kustomizationPaths(sourceOf(path, content)).filter(({ field }) => SECRET_GENERATOR.test(field));
    return [path, ...sources.map((entry) => joinPath(dirName(path), entry.path))];
  });
  const wanted = new Set(paths);
  return onlyFiles(files, (path) => wanted.has(path));
}

/** What the run put into Secrets, by whatever route. */
function secretValuesIn({ trace }: Result): string[] {
  const nodes = stepsOf(trace).flatMap(({ step }) => step.changes.flatMap(({ after }) => after?.node ?? []));
  const values = new Set<string>();
  for (const node of nodes.filter((resource) => textOf(get(resource, 'kind')) === 'Secret')) {
    for (const [, value] of entriesOf(get(node, 'stringData'))) values.add(textOf(value));
    for (const [, value] of entriesOf(get(node, 'data'))) {
      const decoded = contentOf(fromBase64(textOf(value)) ?? Uint8Array.of(0xff));
      values.add(typeof decoded === 'string' ? decoded : textOf(value));
    }
  }
  return [...values];
}

function compare(original: Result[], copy: Result[], pathOf: Masked['pathOf']): Comparison {
  const [before, after] = [original.flatMap((result) => result.explain()), copy.flatMap((result) => result.explain())];
  const pairs = counterparts(before, after, pathOf);
  const losses = before.flatMap((diagnostic, index): Loss[] => {
    const kept = pairs[index];
    // Reading `fixes` rebuilds with each candidate, so they are read last.
    if (kept && (original === copy || kept.fixes.length > 0 || diagnostic.fixes.length === 0)) return [];
    const { code, message, file, line } = diagnostic;
    return [{ code, message, file, line, lost: kept ? 'fix' : 'diagnostic' }];
  });
  const outcomeOf = (results: Result[], rename: Masked['pathOf']): string =>
    JSON.stringify(
      results.map(({ exit, trace: { stop, output } }) => [
        exit,
        stop?.failure.kind,
        rename(stop?.failure.at.source?.file ?? '').replace(DIGEST, ''),
        output.length,
      ]),
    );
  const hasNoNewDiagnostic = pairs.filter(Boolean).length === after.length;
  return {
    faithful: hasNoNewDiagnostic && outcomeOf(original, pathOf) === outcomeOf(copy, (path) => path),
    losses,
    diagnostics: pairs,
  };
}
