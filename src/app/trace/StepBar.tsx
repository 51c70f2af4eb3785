import type { ReactNode } from 'react';
import { useBuild } from '../store/build.ts';
import { useStore } from '../store/store.ts';
import { useTraceView } from '../store/trace-view.ts';
import { useCall } from '../store/use-call.ts';
import { Prose } from '../ui/Prose.tsx';
import { PlaceLink } from './PlaceLink.tsx';
import './StepBar.css';

const REMARKS = {
  changed: '',
  idle: 'Changed nothing.',
  failed: 'Failed. Below is what it was given, as far as it got.',
};

/** Says which step is on show, and how its patch treated each list. */
export default function StepBar(): ReactNode {
  const resource = useTraceView((view) => view.resource);
  const details = useCall('pointDetails', [resource], [useBuild((build) => build.renders)]);
  const isOneStep = useTraceView(({ against }) => against.kind === 'previous');
  const isYaml = useStore(({ workspace }) => workspace.view === 'yaml');
  if (!details) return null;
  const { title, dir, place, state, mechanisms } = details;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <section className="step-bar" aria-label="Step" aria-live="polite" tabIndex={0}>
      <div className="step-title">
        <strong>{title}</strong>
        {!place && dir !== '.' && <span className="muted">in {dir}</span>}
        <span className="spacer muted">{REMARKS[state]}</span>
        <PlaceLink place={place} />
      </div>
      {isOneStep && isYaml && <p className="muted">Only the resources that this step touched are shown.</p>}
      {mechanisms.map(({ text, on }) => (
        <p key={text}>
          <Prose text={`It ${text}`} /> <span className="muted">· {on}</span>
        </p>
      ))}
    </section>
  );
}
