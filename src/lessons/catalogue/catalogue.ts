// Every diagnostic code, explained. The page's lookup and docs/errors.md are both made from this.
import type { Speaker } from '../../engine/exports/explain.ts';
import { type CatalogueEntry, SECTIONS } from './sections.ts';

export { type CatalogueEntry, SECTIONS };

export const ENTRIES: readonly CatalogueEntry[] = SECTIONS.flatMap(({ entries }) => entries);

export const SPEAKERS: Record<Speaker, string> = {
  kustomize: 'kustomize',
  kubectl: 'kubectl',
  server: 'the cluster',
  flux: 'Flux',
  argocd: 'Argo CD',
  patchlab: 'Patchlab',
};

export function messagesOf({ messages = {} }: CatalogueEntry): { speaker: Speaker; text: string }[] {
  return Object.entries(messages).flatMap(([speaker, texts]) =>
    texts.map((text) => ({ speaker: speaker as Speaker, text })),
  );
}
