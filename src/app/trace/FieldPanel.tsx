import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LineAddress } from '../diff/rows.ts';
import { useBuild } from '../store/build.ts';
import { goTo, useTraceView } from '../store/trace-view.ts';
import { useCall } from '../store/use-call.ts';
import { IconButton } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { PlaceLink } from './PlaceLink.tsx';
import './FieldPanel.css';

/** One output line's pointer, and every step that set it. */
export default function FieldPanel({ address }: { address: LineAddress }): ReactNode {
  const field = useCall('field', [address], [useBuild((build) => build.renders)]);
  if (!field) return null;
  const { pointer, origin, history } = field;
  return (
    <section className="field-panel" aria-label="Field history">
      <div className="field-panel-bar">
        <code>{pointer}</code>
        <CopyButton small variant="ghost" label="Copy pointer" text={pointer} />
        <IconButton icon={X} label="Close the history" onClick={() => useTraceView.setState({ picked: undefined })} />
      </div>
      <ol>
        {history.map(({ point, title, value, place }) => (
          <li key={point}>
            <button type="button" className="truncate" title="Show this step" onClick={() => goTo(point)}>
              {title}
            </button>
            {value === undefined ? (
              <span className="muted">removed</span>
            ) : (
              <code className="truncate" title={value}>
                {value}
              </code>
            )}
            <PlaceLink place={place} />
          </li>
        ))}
        {history.length === 0 && (
          <li>
            <span>{origin ? 'written at' : 'No file wrote this line.'}</span>
            <PlaceLink place={origin} />
          </li>
        )}
      </ol>
    </section>
  );
}
