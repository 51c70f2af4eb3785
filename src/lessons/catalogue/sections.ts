// The rules' entries as plain data. The site's build replaces this module by its value, so the page loads no rule for it.
import type { Entry } from '../../engine/exports/explain.ts';
import { SECTIONS as BY_SUBJECT } from '../../engine/exports/explain.ts';
import type { ToolInput } from '../../engine/exports/run.ts';
import { DEFAULTS, type Workspace } from '../../workspace/workspace.ts';

export interface CatalogueEntry extends Omit<Entry, 'example'> {
  readonly example: Workspace;
}

export const SECTIONS: readonly { title: string; entries: readonly CatalogueEntry[] }[] = BY_SUBJECT.map(
  ({ title, entries }) => ({
    title,
    entries: entries.flat().map((entry) => ({ ...entry, example: workspaceOf(entry.example()) })),
  }),
);

function workspaceOf(input: ToolInput): Workspace {
  if (input.tool === 'gitops') return { ...DEFAULTS, files: input.files, via: input.via };
  if (input.tool === 'cluster') return { ...DEFAULTS, mode: 'cluster', files: input.files };
  return input.tool === 'kubectl'
    ? {
        ...DEFAULTS,
        mode: 'kubectl',
        files: input.files,
        patchType: input.type ?? DEFAULTS.patchType,
        server: input.server,
      }
    : { ...DEFAULTS, files: input.files, dir: input.dir ?? DEFAULTS.dir };
}
