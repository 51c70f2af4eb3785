import type { ReactNode } from 'react';
import { useBuild } from '../store/build.ts';
import { useLens } from '../store/lens.ts';
import { useCall } from '../store/use-call.ts';
import { Prose } from '../ui/Prose.tsx';
import { PlaceLink } from './PlaceLink.tsx';
import './MomentBar.css';

const REMARKS = {
  changed: '',
  idle: 'Changed nothing.',
  failed: 'Failed. Below is what it was given, as far as it got.',
};

/** Says which step is on show, and how its patch treated each list. */
export default function MomentBar(): ReactNode {
  const resource = useLens((lens) => lens.resource);
  const details = useCall('momentDetails', [resource], [useBuild((build) => build.renders)]);
  if (!details) return null;
  const { title, dir, place, state, moves } = details;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <section className="moment-bar" aria-label="Step" aria-live="polite" tabIndex={0}>
      <div className="moment-title">
        <strong>{title}</strong>
        {!place && dir !== '.' && <span className="muted">in {dir}</span>}
        <span className="spacer muted">{REMARKS[state]}</span>
        <PlaceLink place={place} />
      </div>
      {moves.map(({ text, on }) => (
        <p key={text}>
          <Prose text={`It ${text}`} /> <span className="muted">· {on}</span>
        </p>
      ))}
    </section>
  );
}
