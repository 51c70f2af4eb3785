import { type ReactNode, useMemo } from 'react';
import { DiffView } from '../diff/DiffView.tsx';
import type { TextDiff } from '../diff/rows.ts';
import { useBuild } from '../store/build.ts';
import { useStore } from '../store/store.ts';
import { useCall } from '../store/use-call.ts';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Pane } from '../ui/Pane.tsx';

/** The requests of the command on show. For `apply`, this is the patch that kubectl worked out. */
export function Sent(): ReactNode {
  const resultHidden = useStore((state) => state.resultHidden);
  const details = useCall('commandDetails', resultHidden ? null : [], [useBuild((build) => build.renders)]);
  const sent = details?.sent ?? '';
  const texts = useMemo(
    (): TextDiff[] => [{ key: '', kind: '', name: '', status: 'unchanged', before: '', after: sent, hunks: [] }],
    [sent],
  );
  const header = (
    <>
      <span className="muted truncate">{details?.text}</span>
      <span className="spacer" />
      <CopyButton iconOnly label="Copy what was sent" text={sent} disabled={!sent} />
    </>
  );
  return (
    <Pane name="Sent" header={header}>
      {sent ? (
        <DiffView diffs={texts} view="yaml" label="What kubectl sent" />
      ) : (
        <p className="pane-empty">{details && 'No change was sent to the server.'}</p>
      )}
    </Pane>
  );
}
