import { FileDiff, Wrench } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { Fix } from '../../engine/api.ts';
import { risksOtherBuilds } from '../../engine/exports/project.ts';
import { applyOffered } from '../store/apply-offered.ts';
import { Button } from '../ui/Button.tsx';
import { Prose } from '../ui/Prose.tsx';
import { FixPreview } from './FixPreview.tsx';
import { OtherBuildsNote } from './OtherBuilds.tsx';
import './FixButton.css';

export function FixButton({ fix, primary }: { fix: Fix; primary: boolean }): ReactNode {
  const [previewed, setPreviewed] = useState(false);
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (previewed) element.current?.scrollIntoView({ block: 'nearest' });
  }, [previewed]);

  const apply = (): void => {
    // The button disappears with its problem, so move the focus first.
    element.current?.closest<HTMLElement>('.problem-list')?.focus();
    applyOffered(fix);
  };

  return (
    <div ref={element} className="fix">
      <div className="fix-buttons">
        <Button small variant={primary && !risksOtherBuilds(fix) ? 'primary' : 'outline'} icon={Wrench} onClick={apply}>
          <Prose text={`Fix: ${fix.title}`} />
        </Button>
        <Button
          small
          variant="ghost"
          icon={FileDiff}
          aria-expanded={previewed}
          onClick={() => setPreviewed(!previewed)}
        >
          Preview
        </Button>
      </div>
      <OtherBuildsNote fix={fix} />
      {fix.note && (
        <p className="muted">
          <Prose text={fix.note} />
        </p>
      )}
      {previewed && <FixPreview fix={fix} />}
    </div>
  );
}
