// For a text with no kustomization and no command: manifests, perhaps with patches.
import { SCRIPT_FILE, STATE_FILE } from '../../../engine/exports/files.ts';
import { DEFAULTS } from '../../workspace.ts';
import { resourcesField } from '../classify.ts';
import { type Attempt, type Block, isFile, type Layout, type Report, textOf } from './block.ts';
import { mayBePatch, resourcesAmong, traitsOf, withFileNames } from './fit.ts';
import { kubectlLayout, whole } from './read-kubectl.ts';

export function readManifests({ blocks }: Report): Attempt[] {
  const shown = blocks.filter(isFile);
  const [only] = shown;
  const state = only && shown.length === 1 && isFromCluster(only) ? [[startingState(only)]] : [];
  return [...state, ...asManifests(blocks)];
}

/** Only a server writes `managedFields`. A block that the user has named is a file like any other. */
function isFromCluster(block: Block): boolean {
  return (
    block.sort === 'manifest' && block.namedBy !== 'user' && /^[ \t]+"?managedFields"?:\s*[-[]/m.test(textOf(block))
  );
}

function startingState(block: Block): Layout {
  const files = {
    [SCRIPT_FILE]: `kubectl get -f ${STATE_FILE} -o yaml\n`,
    [STATE_FILE]: block.content,
  };
  const sources = new Map([[STATE_FILE, block]]);
  return { workspace: { ...DEFAULTS, mode: 'cluster', files }, sources, missing: [], notes: [] };
}

function asManifests(blocks: readonly Block[]): Attempt[] {
  const resources = new Set(resourcesAmong(blocks));
  if (resources.size === 0) return [];
  const patches = blocks.filter((block) => !resources.has(block) && mayBePatch(block));
  const patched = patches.flatMap((patch) => {
    const { kinds, words } = traitsOf(patch);
    if (patch.sort === 'other' && !words.has('spec') && !words.has('metadata')) return [];
    const targets = [...resources].filter((resource) => !kinds[0] || traitsOf(resource).kinds.includes(kinds[0]));
    const type = patch.sort === 'operations' ? 'json' : 'strategic';
    return [targets.slice(0, 5).map((resource) => kubectlLayout(whole(resource), type, whole(patch)))];
  });
  const sources = withFileNames([...resources], (name) => name === 'kustomization.yaml');
  const files = Object.fromEntries([...sources].map(([path, { content }]) => [path, content]));
  const workspace = { ...DEFAULTS, files: { 'kustomization.yaml': resourcesField([...sources.keys()]), ...files } };
  return [...patched, [{ workspace, sources, missing: [], notes: [] }]];
}
