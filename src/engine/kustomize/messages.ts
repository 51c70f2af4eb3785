import type { Stop } from '../failure.ts';
import { toolMessage } from '../messages.ts';
import { LAYER_MESSAGES, type LayerFailure } from './failures.ts';
import { PATCH_ENTRY_MESSAGES, type PatchEntryFailure } from './patches/failures.ts';
import { TRANSFORMER_MESSAGES, type TransformerFailure } from './transformers/failures.ts';

export type KustomizeFailure = LayerFailure | PatchEntryFailure | TransformerFailure;

const MESSAGES = { ...LAYER_MESSAGES, ...PATCH_ENTRY_MESSAGES, ...TRANSFORMER_MESSAGES };

/** kustomize's message for a Stop, without the leading `Error: `. */
export function kustomizeMessage(stop: Stop): string {
  return toolMessage<KustomizeFailure>(stop, MESSAGES);
}
