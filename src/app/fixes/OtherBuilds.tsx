import { type ReactNode, useState } from 'react';
import type { Fix } from '../../engine/api.ts';
import { otherBuildsNote, otherBuildsWarning } from '../../engine/exports/project.ts';
import { DiffView } from '../diff/DiffView.tsx';
import { useCall } from '../store/use-call.ts';
import { Prose } from '../ui/Prose.tsx';
import { SeverityIcon } from './SeverityIcon.tsx';
import './OtherBuilds.css';

/** The other builds that a fix changes, or may change. */
export function OtherBuildsNote({ fix }: { fix: Fix }): ReactNode {
  const [changed, shared] = [otherBuildsWarning(fix), otherBuildsNote(fix)];
  return (
    <>
      {changed && (
        <p className="also-changes">
          <SeverityIcon severity="warning" />
          <Prose text={changed} />
        </p>
      )}
      {shared && (
        <p className="muted">
          <Prose text={shared} />
        </p>
      )}
    </>
  );
}

/** What a fix does to the output of the builds that it also changes, one at a time. */
export function OtherBuildsPreview({
  changes,
  builds,
}: {
  changes: Fix['changes'];
  builds: readonly string[];
}): ReactNode {
  const [picked, setPicked] = useState('');
  const id = builds.includes(picked) ? picked : (builds[0] as string);
  const answer = useCall('effectOn', [id, changes]);
  const effect = answer?.id === id ? answer : undefined;
  return (
    <div className="other-builds">
      <p>
        What changes in the output of{' '}
        {builds.length === 1 ? (
          <code>{id}</code>
        ) : (
          <select
            className="field"
            aria-label="Other build"
            value={id}
            onChange={({ target }) => setPicked(target.value)}
          >
            {builds.map((build) => (
              <option key={build}>{build}</option>
            ))}
          </select>
        )}
      </p>
      {effect?.failure && <pre className="code-block">{effect.failure}</pre>}
      {effect && !effect.failure && effect.diffs.length === 0 && (
        <p className="muted">Only the order of its resources.</p>
      )}
      {effect && effect.diffs.length > 0 && (
        <div className="fix-preview">
          <DiffView diffs={effect.diffs} view="diff" label={`Changes to the output of ${id}`} alwaysFold />
        </div>
      )}
    </div>
  );
}
