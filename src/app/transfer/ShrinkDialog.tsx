import { type ReactNode, useState } from 'react';
import type { Diagnostic } from '../../engine/api.ts';
import { lineCount } from '../../workspace/files.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { saveAsNew } from '../storage/autosave.ts';
import { open } from '../store/actions.ts';
import { useBuild } from '../store/build.ts';
import { startJob } from '../store/client.ts';
import { useStore } from '../store/store.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Prose } from '../ui/Prose.tsx';
import { plural } from '../ui/plural.ts';
import { useJob } from './use-job.ts';

export default function ShrinkDialog({ onShare, onClose }: { onShare(): void; onClose(): void }): ReactNode {
  const [problems] = useState(() => useBuild.getState().diagnostics);
  const [before] = useState(() => sizeOf(useStore.getState().workspace));
  const [chosen, choose] = useState<Diagnostic | undefined>(problems[0]);
  const [running, setRunning] = useState(false);
  const [smallest, setSmallest] = useState<Workspace>();
  const [refused, setRefused] = useState<string>();
  const job = useJob();

  const start = async ({ code, message }: Diagnostic): Promise<void> => {
    job.begin();
    setRunning(true);
    setRefused(undefined);
    const answer = await job.run(startJob('shrinkTo', [{ code, message }], setSmallest));
    setRunning(false);
    if (answer && 'refused' in answer) setRefused(answer.refused);
    else if (answer) setSmallest(answer);
  };

  const keep = (workspace: Workspace, then: () => void): void => {
    const name = `${useStore.getState().owner.name} (minimal)`;
    open(workspace, { kind: 'folder', name });
    saveAsNew(name);
    then();
  };

  const footer = running ? (
    <Button onClick={job.cancel}>Stop</Button>
  ) : smallest ? (
    <>
      <Button onClick={() => keep(smallest, onClose)}>Open it</Button>
      <Button variant="primary" onClick={() => keep(smallest, onShare)}>
        Open and share
      </Button>
    </>
  ) : (
    <Button variant="primary" disabled={!chosen} onClick={() => chosen && start(chosen)}>
      Shrink
    </Button>
  );

  return (
    <Dialog
      title="Shrink to a minimal reproduction"
      description="Removes files, resources and fields for as long as this problem stays. The result is a new workspace."
      footer={footer}
      onClose={onClose}
    >
      <fieldset className="shrink-problems" aria-label="Problem to keep" disabled={running || smallest !== undefined}>
        {problems.map((problem) => (
          <label className="check" key={`${problem.file}:${problem.line}:${problem.message}`}>
            <input type="radio" name="problem" checked={problem === chosen} onChange={() => choose(problem)} />
            <Prose text={problem.message} />
          </label>
        ))}
      </fieldset>
      {refused && <Notice tone="error">{refused}</Notice>}
      {(running || smallest) && (
        <p className="shrink-progress" role="status">
          <span className="muted">{before} →</span> <strong>{smallest ? sizeOf(smallest) : '…'}</strong>
          {running && <progress aria-label="Shrinking" />}
        </p>
      )}
      {smallest && !running && lineCount(smallest.files) <= 200 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
        <pre className="code-block shrink-preview" tabIndex={0}>
          {Object.entries(smallest.files)
            .map(([path, content]) => `# ${path}\n${typeof content === 'string' ? content.trimEnd() : '(binary)'}`)
            .join('\n\n')}
        </pre>
      )}
    </Dialog>
  );
}

function sizeOf({ files }: Workspace): string {
  return `${plural(lineCount(files), 'line')} in ${plural(Object.keys(files).length, 'file')}`;
}
