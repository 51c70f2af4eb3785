// A file outside the folder of the kustomization that lists it.

import { type Node, type Scalar, textOf } from '../../../yaml/node.ts';
import { DEPLOYMENT, type Entry, tree } from '../../entry.ts';
import { type Candidate, failures } from '../../finding.ts';
import { changesOf, listingOf, remove, replaceValue } from '../../shared/edits.ts';
import { baseName, dirName, isKustomization, joinPath, pathsOf, relativePath, sourceAt } from '../../shared/files.ts';
import { failedLayer, type Trace } from '../../shared/steps.ts';
import { code } from '../../shared/wording.ts';
import { kustomizationOf, repointing } from './paths.ts';

export const LOAD_RESTRICTION: Entry = {
  code: 'load-restriction',
  title: "A file lies outside the kustomization's folder",
  explanation:
    'A kustomization may list files only in or below its own folder, but folders anywhere. Give the other folder a kustomization and list the folder, or build with `--load-restrictor LoadRestrictionsNone`.',
  messages: { kustomize: ['security; file … is not in or below'] },
  example: () =>
    tree({ 'prod/kustomization.yaml': 'resources:\n- ../shared/app.yaml\n', 'shared/app.yaml': DEPLOYMENT }, 'prod'),
};

export const LOAD_RESTRICTION_FAILURES = failures('load-restriction', {
  'load-restriction': ({ at, path, dir }, trace) => ({
    message: `${code(at.text)} lies outside the folder of this kustomization`,
    label: `not in or below ${code(dir)}`,
    why: 'A kustomization may read files only from its own folder and below. It may include any folder that has a kustomization of its own.',
    notes:
      '`--load-restrictor LoadRestrictionsNone` lifts the rule, but every tool that builds this folder then needs that flag.',
    candidates: () => [sharingFolder(at, path, trace), copying(at, path, dir, trace)],
  }),
});

/** Lists the file's folder instead, along with the other files that this kustomization takes from it. */
function sharingFolder(at: Scalar, path: string, trace: Trace): Candidate[] {
  const listing = listingOf(trace, at);
  if (listing?.field !== 'resources' && listing?.field !== 'bases') return [];
  const { dir } = failedLayer(trace);
  const folder = dirName(path);
  const reference = relativePath(dir, folder);
  const pathOf = (item: Node): string => joinPath(dir, textOf(item));
  const entries = listing.list.items.filter(
    (item) => dirName(pathOf(item)) === folder && sourceAt(trace, pathOf(item)),
  );
  const changes = changesOf(entries.map((item, index) => (index === 0 ? replaceValue(item, reference) : remove(item))));
  if (!pathsOf(trace).some((other) => dirName(other) === folder && isKustomization(other))) {
    const title = `Give ${code(reference)} a kustomization, and list the folder`;
    return [{ title, changes: { ...changes, ...kustomizationOf(folder, entries.map(pathOf)) } }];
  }
  return [
    {
      title: `List the folder ${code(reference)}`,
      changes,
      note: isKustomization(path) ? undefined : 'That brings in all that its kustomization lists.',
      // Its kustomization may not list these files, which would then drop out of the build.
      accepts: (fixed) => entries.every((item) => fixed.trace.filesRead.has(pathOf(item))),
    },
  ];
}

function copying(at: Scalar, path: string, dir: string, trace: Trace): Candidate[] {
  const source = sourceAt(trace, path);
  const copy = joinPath(dir, baseName(path));
  if (!source || source.bytes || sourceAt(trace, copy) || isKustomization(path)) return [];
  return repointing(`Copy ${code(baseName(path))} into this folder`, at, baseName(path)).map(({ title, changes }) => ({
    title,
    changes: { ...changes, [copy]: source.text },
    note: 'The copy will not follow later changes to the original.',
  }));
}
