// For a text with no kustomization and no command: manifests, perhaps with patches.
import { DEFAULTS } from '../../workspace.ts';
import { resourcesField } from '../classify.ts';
import type { Attempt, Report } from './block.ts';
import { mayBePatch, resourcesAmong, traitsOf, withFileNames } from './fit.ts';
import { kubectlLayout, whole } from './read-kubectl.ts';

export function readManifests({ blocks }: Report): Attempt[] {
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
