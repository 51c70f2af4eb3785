// Files of a directory source that are meant as manifests, and that Argo CD skips or cannot apply. It renders without an error.
import { chosenFiles, SKIP_MARKER } from '../../../gitops/argocd/directory.ts';
import { idOf } from '../../../resource/identity.ts';
import { schemaView } from '../../../schema-view/view.ts';
import { entriesOf, type MapNode, type Span } from '../../../yaml/node.ts';
import { DEPLOYMENT, type Entry } from '../../entry.ts';
import { type Candidate, candidate, type Finding, warning } from '../../finding.ts';
import { argoEvents } from '../../shared/argocd.ts';
import { addEntry, renameKey, siteOf } from '../../shared/edits.ts';
import { joinPath, sourceAt } from '../../shared/files.ts';
import { nearMatches } from '../../shared/near.ts';
import { headOf } from '../../shared/spans.ts';
import type { Trace } from '../../shared/steps.ts';
import { code, nameOf } from '../../shared/wording.ts';
import { application } from './examples.ts';

export const ARGOCD_MANIFEST_LOST: Entry = {
  code: 'argocd-manifest-lost',
  title: 'Argo CD skips a manifest, or cannot apply it',
  explanation:
    'In a directory source, a YAML file that cannot be read is skipped without a word, unless it has `apiVersion:`, `kind:` and `metadata:`. With pruning, its resources are then deleted.',
  example: () => application('', { 'shop/app.yaml': DEPLOYMENT.replace('kind:', 'Kind:') }),
};

export function lostManifests(trace: Trace): Finding[] {
  return argoEvents(trace, 'argocd-source').flatMap(({ source, dir, files, resources }) => {
    if (!files || !resources) return [];
    const loaded = new Set(resources.map(({ node }) => node.source?.file));
    const skipped = chosenFiles(files, source)
      .map((file) => joinPath(dir, file))
      .filter((file) => !loaded.has(file));
    return [
      ...skipped.flatMap((file) => skippedFile(file, trace)),
      ...resources.flatMap(({ node }) => withoutVersion(node)),
    ];
  });
}

function skippedFile(file: string, trace: Trace): Finding[] {
  const source = sourceAt(trace, file);
  const words = [...(source?.text.matchAll(/^(?:apiVersion|kind|metadata)(?=:)/gm) ?? [])];
  const names = new Set(words.map(([word]) => word));
  if (!source || !words[0] || names.size !== 2 || source.text.includes(SKIP_MARKER) || /^items:/m.test(source.text))
    return [];
  const at = { source, start: words[0].index, end: words[0].index + words[0][0].length };
  return warning('argocd-manifest-lost', {
    message: `Argo CD skips ${code(file)}, which ${names.has('kind') ? 'it cannot read' : 'has no `kind`'}`,
    at,
    label: 'not applied',
    why: 'A YAML file that gives no manifest is an error only if it has `apiVersion:`, `kind:` and `metadata:`. Otherwise it counts as some other file.',
    candidates: () => renamingTo('kind', at),
  });
}

function withoutVersion(resource: MapNode): Finding[] {
  const { kind, version } = idOf(resource);
  if (version || kind === 'Kustomization') return [];
  const known = schemaView()
    .kinds()
    .find((other) => other.kind === kind);
  return warning('argocd-manifest-lost', {
    message: `${nameOf(resource)} has no \`apiVersion\``,
    at: headOf(resource),
    label: 'cannot be applied',
    why: 'Argo CD renders it, and fails when it syncs.',
    candidates() {
      const renamings = renamingTo('apiVersion', resource);
      return renamings.length > 0
        ? renamings
        : known &&
            candidate(
              `Add ${code(`apiVersion: ${known.apiVersion}`)}`,
              addEntry(resource, 'apiVersion', known.apiVersion, 'kind'),
            );
    },
  });
}

/** For a misspelt key of the document that holds `at`. */
export function renamingTo(name: string, at: Span): Candidate[] {
  const keys = entriesOf(siteOf(at)?.root).map(([key]) => key);
  return keys.flatMap((key) =>
    nearMatches(key.text, [name]).length > 0
      ? candidate(`Rename ${code(key.text)} to ${code(name)}`, renameKey(key, name))
      : [],
  );
}
