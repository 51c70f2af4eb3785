import { type Failure, type Messages, type SharedFailure, type Stop, wordedBy } from './failure.ts';
import { describeLimit } from './limits.ts';
import { JSON_PATCH_MESSAGES } from './patch/json-failures.ts';
import { MERGE_MESSAGES } from './patch/merge-failures.ts';
import { RESOURCE_MESSAGES } from './resource/failures.ts';
import { SCHEMA_MESSAGES } from './schema/failures.ts';
import { YAML_MESSAGES } from './yaml/failures.ts';

/** The messages of the failures that both tools can have. */
const SHARED_MESSAGES: Messages<SharedFailure> = {
  'limit-exceeded': ({ limit }) => `over Patchlab's limit of ${describeLimit(limit)}`,
  ...YAML_MESSAGES,
  ...RESOURCE_MESSAGES,
  ...SCHEMA_MESSAGES,
  ...JSON_PATCH_MESSAGES,
  ...MERGE_MESSAGES,
};

/** The real tool's message for a Stop, without the leading `Error: `. `own` has the messages specific to that tool. */
export function toolMessage<Own extends Failure>({ failure, wrappers }: Stop, own?: Messages<Own>): string {
  const messages = { ...SHARED_MESSAGES, ...own } as Messages<Failure>;
  return wrappers.reduce((message, wrap) => wrap(message), wordedBy(messages, failure));
}
