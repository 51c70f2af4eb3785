import { PATCH_FILE, RESOURCE_FILE } from '../../engine/input.ts';
import { shellQuote } from '../../engine/shell-quote.ts';
import type { ToolInput } from '../../engine/stages.ts';

/** The real tool's command for an input whose files are in the current folder. */
export function commandFor(input: ToolInput): string {
  if (input.tool === 'kubectl') {
    return `kubectl patch --local -f ${RESOURCE_FILE} --type ${input.type} --patch-file ${PATCH_FILE} -o yaml`;
  }
  const { dir = '.', loadRestrictor, reorder, enableManagedbyLabel } = input;
  const flags = [
    loadRestrictor && `--load-restrictor ${loadRestrictor}`,
    reorder && `--reorder ${reorder}`,
    enableManagedbyLabel && '--enable-managedby-label',
  ];
  return ['kustomize build', pathWord(dir), ...flags.filter(Boolean)].join(' ');
}

/** A path as one word that reads as no option, variable or home folder, nor as a URL, as `github.com/x` would. */
export function pathWord(path: string): string {
  return shellQuote(/^[-$~]|^[^/]*[:@]|^[^/]*\w\.\w[^/]*\//.test(path) ? `./${path}` : path);
}
