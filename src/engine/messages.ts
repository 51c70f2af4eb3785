import { type Failure, type Messages, type Stop, wordedBy } from './failure.ts';
import { KUBECTL_MESSAGES } from './kubectl/failures.ts';
import { LAYER_MESSAGES } from './kustomize/failures.ts';
import { PATCH_ENTRY_MESSAGES } from './kustomize/patches/failures.ts';
import { TRANSFORMER_MESSAGES } from './kustomize/transformers/failures.ts';
import { describeLimit } from './limits.ts';
import { JSON_PATCH_MESSAGES } from './patch/json-failures.ts';
import { MERGE_MESSAGES } from './patch/merge-failures.ts';
import { RESOURCE_MESSAGES } from './resource/failures.ts';
import { SCHEMA_MESSAGES } from './schema/failures.ts';
import { YAML_MESSAGES } from './yaml/failures.ts';

const MESSAGES: Messages<Failure> = {
  'limit-exceeded': ({ limit }) => `over Patchlab's limit of ${describeLimit(limit)}`,
  ...YAML_MESSAGES,
  ...RESOURCE_MESSAGES,
  ...SCHEMA_MESSAGES,
  ...JSON_PATCH_MESSAGES,
  ...MERGE_MESSAGES,
  ...KUBECTL_MESSAGES,
  ...LAYER_MESSAGES,
  ...PATCH_ENTRY_MESSAGES,
  ...TRANSFORMER_MESSAGES,
};

/** The real tool's text for a stop, without the leading `Error: `. */
export function toolMessage({ failure, wrappers }: Stop): string {
  return wrappers.reduce((message, wrap) => wrap(message), wordedBy(MESSAGES, failure));
}
