import { type ReactNode, useCallback, useState } from 'react';
import type { Place } from '../../engine/api.ts';
import { call } from '../store/client.ts';
import { useCall } from '../store/use-call.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Prose } from '../ui/Prose.tsx';
import { PATCH_TITLES } from '../ui/titles.ts';
import { Proposal } from './Proposal.tsx';
import { useAnswer } from './use-answer.ts';

/** `line` is where the cursor was, which picks among the inline patches of a kustomization. */
export default function ConvertDialog({ file, line, onClose }: Place & { onClose(): void }): ReactNode {
  const patches = useCall('convertible', [file]);
  const [picked, setPicked] = useState(line);
  const patch = patches?.find(({ endLine }) => endLine >= picked) ?? patches?.at(-1);
  return (
    <Dialog
      wide
      title="Convert a patch"
      description={`${file}, rewritten so that this build prints the same.`}
      onClose={onClose}
    >
      {patches?.length === 0 && (
        <Notice>
          A patch is converted from what it does, and this file holds none that runs in a build that succeeds.
        </Notice>
      )}
      {patch && patches && patches.length > 1 && (
        <select
          className="field convert-choice"
          aria-label="Patch to convert"
          value={patch.line}
          onChange={({ target }) => setPicked(Number(target.value))}
        >
          {patches.map((other) => (
            <option key={other.line} value={other.line}>
              {PATCH_TITLES[other.type]} on line {other.line}
            </option>
          ))}
        </select>
      )}
      {patch && <Conversions file={file} line={patch.line} onClose={onClose} />}
    </Dialog>
  );
}

function Conversions({ file, line, onClose }: Place & { onClose(): void }): ReactNode {
  const ask = useCallback(() => call('conversions', { file, line }), [file, line]);
  const { value: conversions = [], trouble, isCurrent } = useAnswer(ask);
  if (trouble) return <Notice tone="error">{trouble}</Notice>;
  return conversions.map(({ to, fix, notes }, index) =>
    fix ? (
      <Proposal key={to} fix={fix} primary={index === 0} disabled={!isCurrent} onApplied={onClose}>
        {notes.length > 0 && <h4>Where the meaning differs</h4>}
        <ul className="convert-notes">
          {notes.map((note) => (
            <li key={note}>
              <Prose text={note} />
            </li>
          ))}
        </ul>
      </Proposal>
    ) : (
      <Notice key={to} tone="warning">
        <Prose text={notes.join(' ')} />
      </Notice>
    ),
  );
}
