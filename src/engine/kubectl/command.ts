import type { PatchInput } from '../api.ts';
import { PATCH_FILE, RESOURCE_FILE } from '../input.ts';
import { shellQuote } from '../shell-quote.ts';

/** Control and invisible characters, which a terminal may act on or alter when they are pasted. */
const UNSAFE_TO_PASTE = /[^\P{Cc}\n]|\p{Cs}|[\ufeff\u202a-\u202e\u2066-\u2069]/u;

/** The kubectl command that prints the same output, given `resource.yaml`. The patch is inline if safe to paste. */
export function patchCommand({ type, patch, server }: Pick<PatchInput, 'type' | 'patch' | 'server'>): string {
  // Keep the final line break if the patch may end in a block scalar, where it is part of the value.
  const text = (/[|>]/.test(patch) ? patch : patch.trimEnd()).replaceAll('\r\n', '\n');
  const isInline = text !== '' && !UNSAFE_TO_PASTE.test(text);
  const patchArguments = isInline ? `-p ${shellQuote(text)}` : `--patch-file ${PATCH_FILE}`;
  return `kubectl patch ${server ? '' : '--local '}-f ${RESOURCE_FILE} --type ${type} -o yaml ${patchArguments}`;
}
