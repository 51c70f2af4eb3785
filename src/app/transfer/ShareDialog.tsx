import { Download, FileArchive, Minimize2 } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { LINK_LENGTHS } from '../../workspace/link/fragment.ts';
import type { ShareChoices } from '../../workspace/share/share.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { exportName } from '../storage/rescue.ts';
import { call } from '../store/client.ts';
import { useStore } from '../store/store.ts';
import { Button } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { download } from '../ui/download.ts';
import { Notice } from '../ui/Notice.tsx';
import { Prose } from '../ui/Prose.tsx';
import { plural } from '../ui/plural.ts';
import type { ShareAnswer, ShareForm } from '../worker/methods/transfer/share.ts';
import { Check } from './Check.tsx';
import { ExerciseFields } from './ExerciseFields.tsx';
import { SharedFiles } from './SharedFiles.tsx';
import { SharedLosses } from './SharedLosses.tsx';
import { SharedSecrets } from './SharedSecrets.tsx';

interface Props {
  form: ShareForm;
  onShrink?(): void;
  onZip(): void;
  onClose(): void;
}

export default function ShareDialog({ form, onShrink, onZip, onClose }: Props): ReactNode {
  const [choices, setChoices] = useState<ShareChoices>(() => ({
    imported: Object.keys(useStore.getState().owner.imported ?? {}),
  }));
  const isLink = form !== 'report';
  const canBeExercise = useStore(
    ({ workspace }) => isLink && workspace.mode !== 'compare' && workspace.mode !== 'cluster',
  );
  // While an exercise is being written, default to the exercise link, since a plain link would contain the solution.
  const [isExercise, setIsExercise] = useState(() => {
    const { draft, exercise } = useStore.getState().workspace;
    return canBeExercise && (draft ?? exercise) !== undefined;
  });
  const { form: answerForm, answer, notReady, current, failure } = useShared(isExercise ? 'exercise' : form, choices);
  const choose = (changes: Partial<ShareChoices>): void => setChoices({ ...choices, ...changes });
  const length = answer?.text.length ?? 0;
  const unusable = isLink && length > LINK_LENGTHS.browser;
  // A link made for earlier choices may contain what the user has just excluded.
  const text = current && !unusable ? (answer?.text ?? '') : '';
  const shrink = onShrink && !isExercise && (
    <Button icon={Minimize2} onClick={onShrink}>
      Shrink
    </Button>
  );

  const footer = (
    <>
      <span className="muted shared-size" role="status">
        {answer
          ? `${plural(answer.included.length, 'file')} · ${plural(length, 'character')}`
          : !failure && !notReady && 'Preparing…'}
      </span>
      {shrink}
      {!isLink && (
        <Button icon={Download} disabled={!text} onClick={() => download(`${exportName()}.md`, text)}>
          Download
        </Button>
      )}
      <CopyButton variant="primary" label={isLink ? 'Copy link' : 'Copy report'} text={text} disabled={!text} />
    </>
  );
  const shown = { className: 'field shared-text', readOnly: true, value: text };

  return (
    <Dialog
      title={isLink ? 'Share' : 'Markdown bug report'}
      description={
        isLink
          ? 'The files travel inside the link. Nothing is uploaded.'
          : 'Ready for an issue, and complete without its link.'
      }
      footer={footer}
      onClose={onClose}
    >
      {isLink ? (
        <input
          {...shown}
          aria-label="Link"
          placeholder={notReady && 'No link yet'}
          onFocus={({ target }) => target.select()}
          onClick={({ currentTarget }) => currentTarget.select()}
        />
      ) : (
        <textarea {...shown} aria-label="Report" rows={10} />
      )}
      {failure && <Notice tone="error">{failure}</Notice>}
      {isLink && length > LINK_LENGTHS.chat && (
        <Notice tone={unusable ? 'error' : 'warning'}>
          <p>
            {unusable
              ? 'This link is too long for Firefox to open.'
              : 'This link is too long for many chat and mail clients, which would cut it short.'}{' '}
            {onShrink ? 'Shrink the workspace, or send a zip.' : 'Leave out some files, or send a zip.'} A zip holds
            every file, unmasked.
          </p>
          <div className="button-row">
            <Button small icon={FileArchive} onClick={onZip}>
              Download a zip
            </Button>
          </div>
        </Notice>
      )}
      {canBeExercise && (
        <Check checked={isExercise} onChange={setIsExercise}>
          Share as an exercise
        </Check>
      )}
      {isExercise && <ExerciseFields onDiscard={() => setIsExercise(false)} />}
      {notReady && (
        <Notice tone="info">
          <Prose text={notReady} />
        </Notice>
      )}
      {answer && (
        <>
          <SharedLosses answer={answer} />
          <SharedSecrets
            values={answer.values}
            unmasked={choices.unmasked}
            onChange={(unmasked) => choose({ unmasked })}
          />
          <SharedFiles
            key={`${answerForm} ${[...answer.included, ...answer.leftOut].sort()}`}
            answer={answer}
            picked={choices.picked}
            onPick={(picked) => choose({ picked })}
          />
        </>
      )}
    </Dialog>
  );
}

interface Asked {
  readonly form: ShareForm;
  readonly choices: ShareChoices;
  readonly workspace: Workspace;
  readonly answer?: ShareAnswer;
  /** What an exercise lacks before it can have a link. */
  readonly notReady?: string;
  readonly failure?: string;
}

/** The last answer, and whether it is the answer for things as they are now. */
function useShared(form: ShareForm, choices: ShareChoices): Partial<Asked> & { current: boolean } {
  const workspace = useStore((state) => state.workspace);
  const [last, setLast] = useState<Asked>();
  const isFirst = last === undefined;
  // biome-ignore lint/correctness/useExhaustiveDependencies: the first answer is no reason to ask again
  useEffect(() => {
    const ask = (): Promise<void> =>
      call('share', form, choices, location.origin + location.pathname).then(
        (answer) => setLast({ form, choices, workspace, ...('notReady' in answer ? answer : { answer }) }),
        ({ message }: Error) => setLast({ form, choices, workspace, failure: message }),
      );
    const timer = setTimeout(ask, isFirst ? 0 : 120);
    return () => clearTimeout(timer);
  }, [form, choices, workspace]);
  return { ...last, current: last?.form === form && last.choices === choices && last.workspace === workspace };
}
