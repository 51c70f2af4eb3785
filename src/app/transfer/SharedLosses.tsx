import type { ReactNode } from 'react';
import { Notice } from '../ui/Notice.tsx';
import { Prose } from '../ui/Prose.tsx';
import type { ShareAnswer } from '../worker/methods/transfer/share.ts';

const MOST_LISTED = 5;

/** How what the recipient sees differs from what the sender does. */
export function SharedLosses({ answer: { faithful, losses } }: { answer: ShareAnswer }): ReactNode {
  if (faithful && losses.length === 0) return null;
  return (
    <Notice tone="warning">
      {!faithful && <p>With these files and values, the copy does not build the way yours does.</p>}
      {losses.length > 0 && (
        <>
          <p>The recipient will not see:</p>
          <ul className="shared-losses">
            {losses.slice(0, MOST_LISTED).map(({ message, file, line, lost }) => (
              <li key={`${file}:${line}:${message}`}>
                {lost === 'fix' && 'The fix for: '}
                <Prose text={message} />
              </li>
            ))}
            {losses.length > MOST_LISTED && <li>and {losses.length - MOST_LISTED} more</li>}
          </ul>
        </>
      )}
    </Notice>
  );
}
