import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Fix } from '../../engine/api.ts';
import { risksOtherBuilds } from '../../engine/exports/project.ts';
import { FixPreview } from '../fixes/FixPreview.tsx';
import { OtherBuildsNote } from '../fixes/OtherBuilds.tsx';
import { applyFix } from '../store/actions.ts';
import { offerUndo } from '../store/offer-undo.ts';
import { Button } from '../ui/Button.tsx';
import { Prose } from '../ui/Prose.tsx';
import './author.css';

interface Props {
  fix: Fix;
  primary: boolean;
  disabled: boolean;
  onApplied(): void;
  children?: ReactNode;
}

export function Proposal({ fix, primary, disabled, onApplied, children }: Props): ReactNode {
  const plainTitle = fix.title.replaceAll('`', '');
  const apply = (): void => {
    applyFix({ ...fix, title: plainTitle });
    offerUndo(`Applied: ${fix.title}`);
    onApplied();
  };
  return (
    <article className="proposal" aria-label={plainTitle}>
      <div className="proposal-head">
        <h3>
          <Prose text={fix.title} />
        </h3>
        <Button
          small
          variant={primary && !risksOtherBuilds(fix) ? 'primary' : 'outline'}
          icon={Check}
          disabled={disabled}
          onClick={apply}
        >
          Apply
        </Button>
      </div>
      <OtherBuildsNote fix={fix} />
      {fix.note && (
        <p className="muted">
          <Prose text={fix.note} />
        </p>
      )}
      {children}
      <FixPreview fix={fix} />
    </article>
  );
}
