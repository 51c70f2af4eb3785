import { CircleCheck, CircleDashed } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { toPayload } from '../../workspace/link/payload.ts';
import { DEFAULTS, type ExerciseDraft } from '../../workspace/workspace.ts';
import { change, configure } from '../store/actions.ts';
import { useStore } from '../store/store.ts';
import { Button } from '../ui/Button.tsx';

const STEPS = [
  { key: 'start', title: 'Start', about: 'The files that learners get' },
  { key: 'solution', title: 'Solution', about: 'Learners get only its output' },
] as const;

export function ExerciseFields({ onDiscard }: { onDiscard(): void }): ReactNode {
  const workspace = useStore((state) => state.workspace);
  const { mode, files, dir, via, sources, variables, flags, patchType, exercise } = workspace;
  const snapshot = useMemo(
    () => toPayload({ ...DEFAULTS, mode, files, dir, via, sources, variables, flags, patchType }),
    [mode, files, dir, via, sources, variables, flags, patchType],
  );
  const draft = workspace.draft ?? { task: '' };
  const update = (changes: Partial<ExerciseDraft>): void => configure({ draft: { ...draft, ...changes } });
  // An exercise that came in a link has a goal, and no solution.
  const received = workspace.draft ? undefined : exercise;
  const discard = (): void => {
    change('Discard the exercise', { exercise: undefined, draft: undefined });
    onDiscard();
  };

  return (
    <div className="exercise-fields">
      {!received && (
        <ol className="exercise-steps">
          {STEPS.map(({ key, title, about }) => (
            <li key={key} data-set={draft[key] !== undefined}>
              {draft[key] ? <CircleCheck size={15} aria-hidden /> : <CircleDashed size={15} aria-hidden />}
              <span>
                <strong>{title}</strong>
                <span className="muted">{about}</span>
              </span>
              {draft[key] === snapshot ? (
                <span className="muted">As the files are now</span>
              ) : (
                <Button small title="To the files as they are now" onClick={() => update({ [key]: snapshot })}>
                  {draft[key] ? 'Replace' : 'Set'} the {key}
                </Button>
              )}
            </li>
          ))}
        </ol>
      )}
      <label className="labelled">
        Task
        <textarea
          className="field"
          rows={2}
          value={(received ?? draft).task}
          onChange={({ target: { value: task } }) =>
            received ? configure({ exercise: { ...received, task } }) : update({ task })
          }
        />
      </label>
      {(received || workspace.draft) && (
        <div className="button-row">
          <Button small onClick={discard}>
            Discard the exercise
          </Button>
        </div>
      )}
    </div>
  );
}
