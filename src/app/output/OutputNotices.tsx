import type { ReactNode } from 'react';
import { rebuild, useBuild } from '../store/build.ts';
import { stopIfBusyFor } from '../store/client.ts';
import { useStore } from '../store/store.ts';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Prose } from '../ui/Prose.tsx';

const WARNINGS = {
  current: undefined,
  stale: 'Stale: this is the last output that built.',
  failure: 'Nothing is printed. This is what the failing step saw.',
};

/** Warnings about the output below, such as that it is stale. */
export function OutputNotices(): ReactNode {
  const trouble = useBuild((build) => build.trouble);
  const slow = useBuild((build) => build.slow);
  const shows = useBuild((build) => build.shows);
  const caveat = useBuild((build) => build.caveat);

  if (slow) {
    return (
      <Notice banner>
        <div className="output-notice-line">
          Still building…
          <Button small onClick={() => stopIfBusyFor(0)}>
            Stop
          </Button>
        </div>
      </Notice>
    );
  }
  if (trouble) {
    return (
      <Notice banner tone="error">
        <div className="output-notice-line">
          {trouble} Your files are intact, and the next edit starts it again.
          <Button small onClick={rebuild}>
            Try again
          </Button>
        </div>
      </Notice>
    );
  }
  const warning = WARNINGS[shows ?? 'current'] ?? (caveat && `${caveat} This is the diff against the base.`);
  if (!warning) {
    return (
      <>
        <CreateParentNotice />
        <LastStepNotice />
      </>
    );
  }
  return (
    <Notice banner tone="warning">
      <Prose text={warning} />
    </Notice>
  );
}

function LastStepNotice(): ReactNode {
  const lastStep = useBuild((build) => build.lastStep);
  const isDiff = useStore(({ workspace }) => workspace.view !== 'yaml');
  if (!lastStep || !isDiff) return null;
  return (
    <Notice banner>
      <span>
        The diff shows only what <strong>{lastStep}</strong> did, which is the last step that changes the output.
      </span>
    </Notice>
  );
}

function CreateParentNotice(): ReactNode {
  const tool = useStore(({ workspace }) => workspace.mode);
  const diagnostic = useBuild(({ diagnostics, exit }) =>
    diagnostics.find(({ code }) => exit === 0 && code === 'create-parent'),
  );
  if (!diagnostic) return null;
  const { toolMessage } = diagnostic;
  const lead = `This output depends on \`createParent\`. Real ${tool} ignores that key`;
  return (
    <Notice banner tone="warning">
      <div className="output-notice">
        <Prose text={toolMessage ? `${lead}, and prints:` : `${lead}.`} />
        {toolMessage && <pre className="code-block">{toolMessage}</pre>}
      </div>
    </Notice>
  );
}
