import type { ReactNode } from 'react';
import { useBuild } from '../store/build.ts';
import { useCall } from '../store/use-call.ts';
import { PlaceLink } from '../trace/PlaceLink.tsx';
import '../trace/StepBar.css';
import './CommandBar.css';

/** `kubectl get` of many objects can print megabytes. */
const LONGEST_SHOWN = 50_000;

/** The command on show, with what it printed and its exit status. */
export default function CommandBar(): ReactNode {
  const details = useCall('commandDetails', [], [useBuild((build) => build.renders)]);
  if (!details) return null;
  const { text, place, exit, stdout, stderr, writes } = details;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <section className="step-bar command-bar" aria-label="Command" data-writes={writes} tabIndex={0}>
      <div className="command-line">
        {text === undefined ? <strong>What the cluster starts with</strong> : <code>{text}</code>}
        <span className="spacer" />
        {text !== undefined && (
          <span className="command-exit" data-failed={exit !== 0}>
            exit {exit}
          </span>
        )}
        <PlaceLink place={place} />
      </div>
      <Stream name="stdout" text={stdout} />
      <Stream name="stderr" text={stderr} />
    </section>
  );
}

function Stream({ name, text }: { name: string; text: string }): ReactNode {
  if (!text) return null;
  return (
    <div className="command-stream">
      <span className="muted">{name}</span>
      <pre>
        {text.slice(0, LONGEST_SHOWN)}
        {text.length > LONGEST_SHOWN && '\n… The rest is left out.'}
      </pre>
    </div>
  );
}
