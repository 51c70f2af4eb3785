import { type NotReady, shareDraft, shareReceived } from '../../../../lessons/exercise-link.ts';
import { toReport } from '../../../../workspace/export/report.ts';
import { linkTo } from '../../../../workspace/link/link.ts';
import { prepareShare, type ShareChoices, type Shared } from '../../../../workspace/share/share.ts';
import type { Context } from '../../context.ts';

export type ShareForm = 'link' | 'report' | 'exercise';

export interface ShareAnswer extends Omit<Shared, 'workspace' | 'solution' | 'diagnostics'> {
  readonly text: string;
}

export function share(context: Context, form: ShareForm, choices: ShareChoices, base: string): ShareAnswer | NotReady {
  const shared = sharedAs(context, form, choices);
  if ('notReady' in shared) return shared;
  const { workspace: copy, diagnostics: _, ...facts } = shared;
  return { ...facts, text: form === 'report' ? toReport(context.engine, shared, base) : linkTo(copy, base) };
}

function sharedAs({ engine, workspace }: Context, form: ShareForm, choices: ShareChoices): Shared | NotReady {
  if (form !== 'exercise') return prepareShare(engine, { ...workspace, exercise: undefined }, choices);
  if (workspace.exercise && !workspace.draft) return shareReceived(engine, workspace, choices);
  return shareDraft(engine, workspace.draft ?? { task: '' }, choices);
}
