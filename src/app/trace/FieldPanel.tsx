import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { code } from '../../engine/exports/support.ts';
import type { PickedLine } from '../diff/rows.ts';
import { useBuild } from '../store/build.ts';
import { goTo, useTraceView } from '../store/trace-view.ts';
import { useCall } from '../store/use-call.ts';
import { IconButton } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Prose } from '../ui/Prose.tsx';
import { PlaceLink } from './PlaceLink.tsx';
import './FieldPanel.css';

/** One output line's pointer, and every step that set or removed it. */
export default function FieldPanel({ picked }: { picked: PickedLine }): ReactNode {
  const field = useCall('field', [picked], [useBuild((build) => build.renders)]);
  if (!field) return null;
  const { pointer, origin, history, isOtherRun, owners } = field;
  return (
    <section className="field-panel" aria-label="Field history">
      <div className="field-panel-bar">
        <code>{pointer}</code>
        <CopyButton small variant="ghost" label="Copy pointer" text={pointer} />
        <IconButton icon={X} label="Close the history" onClick={() => useTraceView.setState({ picked: undefined })} />
      </div>
      <ol>
        {history.map(({ point, title, value, cause, place }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: one command can set a field twice
          <li key={index}>
            <button type="button" className="truncate" title="Show this step" onClick={() => goTo(point)}>
              {title}
            </button>
            {value === undefined ? (
              <span className="field-panel-removal">
                <Prose text={cause ? `removed this line: it ${cause}` : 'removed this line'} />
              </span>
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
            <span>
              {origin ? `${isOtherRun ? 'In the other output, written' : 'Written'} at` : 'No file wrote this line.'}
            </span>
            <PlaceLink place={origin} />
          </li>
        )}
      </ol>
      {owners && (
        <p className="field-panel-owners muted">
          <Prose
            text={
              owners.length > 0
                ? `Owned by ${owners.map(({ manager, how }) => `${code(manager)} (${how})`).join(' and ')}`
                : 'No field manager owns it.'
            }
          />
        </p>
      )}
    </section>
  );
}
