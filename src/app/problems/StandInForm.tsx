import { type ReactNode, useState } from 'react';
import { applyFix, chooseBuild } from '../store/actions.ts';
import { call } from '../store/client.ts';
import { useStore } from '../store/store.ts';
import { Button } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';

/** Takes the output of a command that cannot run in a browser. */
export function StandInForm({ command, file }: { command: string; file: string }): ReactNode {
  const [pasted, setPasted] = useState('');
  return (
    <div className="stand-in-form">
      <pre className="code-block">{command}</pre>
      <CopyButton small label="Copy the command" text={command} />
      <textarea
        className="field"
        rows={3}
        aria-label="Output of the command"
        placeholder="Run it, and paste its output here"
        spellCheck={false}
        value={pasted}
        onChange={({ target }) => setPasted(target.value)}
      />
      <Button small variant="primary" disabled={pasted.trim() === ''} onClick={() => addStandIn(file, pasted)}>
        Use as a stand-in
      </Button>
    </div>
  );
}

/** A HelmRelease's post-renderers run in a build of their own, which exists from now on and is what the user is after. */
async function addStandIn(file: string, text: string): Promise<void> {
  applyFix({ title: 'Add a stand-in', changes: { [file]: text } });
  const { workspace } = useStore.getState();
  const reader = await call('buildReading', file).catch(() => undefined);
  if (reader?.via && useStore.getState().workspace === workspace) chooseBuild(reader);
}
