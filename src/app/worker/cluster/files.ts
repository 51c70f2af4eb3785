// Adding and moving files, where commands name them.
import { linesOf } from '../../../engine/exports/cluster.ts';
import { joinPath, SCRIPT_FILE, textIn } from '../../../engine/exports/files.ts';
import type { FileChange } from '../../../engine/exports/project.ts';
import { Stop, shellQuote } from '../../../engine/exports/support.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import type { FileAction } from '../methods/files.ts';

const NAMES_PATH = /^(?:-[fk]|--filename|--kustomize|--patch-file|--from-file|--from-env-file|cat)$/;

/** Adapts the plan for a kustomize project, which has done its part for the folders of `-k`. */
export function forCommands(plan: FileChange, action: FileAction, { files, dir }: Workspace): FileChange {
  if (action.verb === 'add' && action.kind === 'resources' && plan.edited.length === 0)
    return { ...plan, dir, changes: { [action.path]: '' }, notes: [] };
  if (action.verb !== 'move') return { ...plan, dir };
  const script = textIn(files, SCRIPT_FILE);
  const moved = withPathMoved(script, action.path, action.to);
  if (moved === script) return { ...plan, dir };
  return { ...plan, dir, changes: { [SCRIPT_FILE]: moved, ...plan.changes }, edited: [...plan.edited, SCRIPT_FILE] };
}

function withPathMoved(script: string, from: string, to: string): string {
  const commands = linesOf({ file: SCRIPT_FILE, text: script }).flatMap(({ commands }) =>
    commands instanceof Stop ? [] : commands,
  );
  const edits = commands.flatMap(({ words }) =>
    words.flatMap(({ text, start, end }, index) => {
      const [, lead = '', flag = words[index - 1]?.text ?? '', written = ''] =
        /^((?:(-[\w-]+)=)?(?:[\w.-]+=)?)(.*)$/s.exec(text) ?? [];
      const path = joinPath(written);
      const isMoved = NAMES_PATH.test(flag) && `${path}/`.startsWith(`${from}/`);
      return isMoved ? { start, end, text: lead + shellQuote(to + path.slice(from.length)) } : [];
    }),
  );
  return edits.reduceRight((text, edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end), script);
}
