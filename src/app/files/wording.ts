import type { BuildEffect } from '../../engine/exports/project.ts';
import { code, listed } from '../../engine/exports/support.ts';

const OUTCOMES: Record<BuildEffect['outcome'], Record<'did' | 'will', string>> = {
  fails: { did: 'This broke', will: 'This will break' },
  gone: { did: 'This leaves no kustomization in', will: 'This will leave no kustomization in' },
  differs: { did: 'This changed the output of', will: 'This will change the output of' },
  works: { did: 'This fixed', will: 'This will fix' },
};

/** A sentence for each outcome, the worst first. */
export function effectsText(effects: readonly BuildEffect[], tense: 'did' | 'will'): string {
  const sentences = Object.entries(OUTCOMES).flatMap(([outcome, words]) => {
    const ids = effects.filter((effect) => effect.outcome === outcome).map(({ id }) => id);
    return ids.length > 0 ? `${words[tense]} ${listOf(ids)}.` : [];
  });
  return sentences.join(' ');
}

export function listOf(paths: readonly string[]): string {
  return listed(paths.map((path) => (path === '.' ? 'the top folder' : code(path))));
}
