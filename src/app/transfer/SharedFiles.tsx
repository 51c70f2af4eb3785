import { type ReactNode, useState } from 'react';
import { hasOwnFiles } from '../../workspace/workspace.ts';
import { useStore } from '../store/store.ts';
import { plural } from '../ui/plural.ts';
import type { ShareAnswer } from '../worker/methods/transfer/share.ts';
import { Check } from './Check.tsx';

interface Props {
  answer: ShareAnswer;
  picked: ReadonlyMap<string, boolean> | undefined;
  onPick(picked: ReadonlyMap<string, boolean>): void;
}

const MOST_LISTED = 300;

export function SharedFiles({ answer, picked, onPick }: Props): ReactNode {
  // The lists stay as they first were, so that a row does not jump when it is ticked.
  const [{ included, leftOut }] = useState(answer);
  const canPick = useStore(({ workspace }) => hasOwnFiles(workspace));
  const masked = new Set(answer.maskedFiles);

  const list = (label: string, paths: readonly string[], byDefault: boolean): ReactNode => (
    <ul className="shared-files" aria-label={label}>
      {paths
        .toSorted()
        .slice(0, MOST_LISTED)
        .map((path) => (
          <li key={path}>
            {canPick ? (
              <Check
                checked={picked?.get(path) ?? byDefault}
                onChange={(checked) => onPick(new Map(picked).set(path, checked))}
              >
                <code className="truncate">{path}</code>
              </Check>
            ) : (
              <code>{path}</code>
            )}
            {masked.has(path) && <span className="badge">masked</span>}
          </li>
        ))}
      {paths.length > MOST_LISTED && <li className="muted">and {plural(paths.length - MOST_LISTED, 'more file')}</li>}
    </ul>
  );

  return (
    <>
      <div className="labelled">
        <strong>Files</strong>
        {list('Included files', included, true)}
      </div>
      {leftOut.length > 0 && (
        <details className="left-out">
          <summary className="muted">Left out: {plural(leftOut.length, 'file')} that this build never reads</summary>
          {list('Files left out', leftOut, false)}
        </details>
      )}
    </>
  );
}
