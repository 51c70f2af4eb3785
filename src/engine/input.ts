import type { FileContent, Files, Fix } from './api.ts';
import type { ToolInput } from './stages.ts';

export const RESOURCE_FILE = 'resource.yaml';
export const PATCH_FILE = 'patch.yaml';
export const SCRIPT_FILE = 'commands.sh';
/** What a cluster holds before the first command, as `kubectl get -o yaml` prints it. */
export const STATE_FILE = 'cluster-state.yaml';

export function withChanges(files: Files, changes: Fix['changes']): Files {
  const changed = { ...files, ...changes };
  for (const path of Object.keys(changes)) if (changes[path] === null) delete changed[path];
  return changed as Files;
}

export function withFix<Input extends ToolInput>(
  input: Input,
  { changes, type }: Pick<Fix, 'changes' | 'type'>,
): Input {
  return { ...input, files: withChanges(input.files, changes), ...(type && { type }) };
}

export function contentIn(files: Files, path: string): FileContent | undefined {
  return Object.hasOwn(files, path) ? files[path] : undefined;
}

/** The text of a file. Empty if the file is missing or binary. */
export function textIn(files: Files, path: string): string {
  const content = contentIn(files, path);
  return typeof content === 'string' ? content : '';
}
