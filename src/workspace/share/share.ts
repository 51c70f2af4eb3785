// The one rule for what leaves the user's machine in a link or a report.
import type { Engine, Files, Result } from '../../engine/api.ts';
import { contentOf, fromBase64 } from '../../engine/content.ts';
import { isKustomization } from '../../engine/kustomize/files/file-names.ts';
import { stepsOf } from '../../engine/trace/steps.ts';
import { entriesOf, get, textOf } from '../../engine/yaml/node.ts';
import { sourceOf } from '../../engine/yaml/source.ts';
import { onlyFiles } from '../files.ts';
import { resultsOf } from '../run.ts';
import { findLookAlikes, type LookAlike } from '../secrets/look-alikes.ts';
import { mentionsSecret } from '../secrets/loose-text.ts';
import { type Masked, maskSecrets } from '../secrets/mask.ts';
import type { Workspace } from '../workspace.ts';
import { lacksResources, neededFiles, withFoldersKept } from './needed.ts';
import { DIGEST, withStandInsRenamed } from './stand-ins.ts';

export interface ShareChoices {
  /** The paths that came from an import. These are left out unless the build needs them. */
  readonly imported: readonly string[];
  /** Files that the user has ticked or unticked. */
  readonly picked?: ReadonlyMap<string, boolean>;
  readonly realSecrets?: boolean;
  readonly maskLookAlikes?: boolean;
}

export interface Shared {
  /** The copy that leaves. */
  readonly workspace: Workspace;
  /** Paths are those of the original, here and below. */
  readonly included: readonly string[];
  readonly leftOut: readonly string[];
  /** The files that hold Secret values, masked or not. */
  readonly withSecrets: readonly string[];
  readonly masked: boolean;
  readonly lookAlikes: readonly LookAlike[];
  /** Whether the copy builds as the original does, or fails the same way. */
  readonly faithful: boolean;
}

export function prepareShare(engine: Engine, original: Workspace, choices: ShareChoices): Shared {
  const results = resultsOf(engine, original);
  const chosen = chosenFiles(original, results, choices);
  const finished = (copy: Workspace): Workspace => withStandInsRenamed(engine, copy, results[0]);
  const isFaithful = (copy: Workspace): boolean => outcomeOf(resultsOf(engine, finished(copy))) === outcomeOf(results);

  // A file that is left out may be the one that says which of the others are secret, so those are read as well.
  const context = { ...original, files: { ...contextFiles(original), ...chosen } };
  const also = results.flatMap(secretValuesIn);
  const incomplete = lacksResources(original, results);
  const mask = (guesses: boolean): Masked => {
    const attempt = (keepShapes: boolean): Masked => {
      const { workspace, spared } = maskSecrets(context, { also, keepShapes, incomplete, guesses });
      return {
        workspace: { ...workspace, files: onlyFiles(workspace.files, (path) => Object.hasOwn(chosen, path)) },
        spared,
      };
    };
    const plain = attempt(false);
    if (isFaithful(plain.workspace)) return plain;
    const shaped = attempt(true);
    return isFaithful(shaped.workspace) ? shaped : plain;
  };

  const masked = mask(false);
  const lookAlikes = findLookAlikes(masked.workspace.files, masked.spared);
  const workspace = choices.realSecrets
    ? { ...original, files: chosen }
    : (choices.maskLookAlikes ? mask(true) : masked).workspace;
  const withSecrets = Object.keys(chosen).filter((path) => masked.workspace.files[path] !== chosen[path]);
  return {
    workspace: finished(workspace),
    included: Object.keys(chosen),
    leftOut: Object.keys(original.files).filter((path) => !Object.hasOwn(chosen, path)),
    withSecrets,
    masked: withSecrets.length > 0 && !choices.realSecrets,
    lookAlikes,
    faithful: isFaithful(workspace),
  };
}

export function chosenFiles(workspace: Workspace, [result]: Result[], { imported, picked }: ShareChoices): Files {
  if (workspace.mode !== 'kustomize' || !result) return workspace.files;
  const needed = neededFiles(workspace, result);
  const optional = new Set(imported);
  const kept = onlyFiles(workspace.files, (path) => picked?.get(path) ?? (needed.has(path) || !optional.has(path)));
  return result.exit === 0 ? kept : withFoldersKept(workspace, kept);
}

function contextFiles({ files }: Workspace): Files {
  return onlyFiles(files, (path) => isKustomization(path) && mentionsSecret(sourceOf(path, files[path] ?? '').text));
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

function outcomeOf(results: readonly Result[]): string {
  const outcomes = results.map(({ exit, trace: { stop, output } }) => [
    exit,
    stop?.failure.kind,
    stop?.failure.at.source?.file.replace(DIGEST, ''),
    output.length,
  ]);
  return JSON.stringify(outcomes);
}
