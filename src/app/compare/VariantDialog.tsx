import type { ReactNode } from 'react';
import type { Way, WhatIfRow } from '../../engine/exports/compare.ts';
import { RESOURCE_FILE } from '../../engine/exports/files.ts';
import { DiffView } from '../diff/DiffView.tsx';
import { applyFix } from '../store/actions.ts';
import { useCall } from '../store/use-call.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Prose } from '../ui/Prose.tsx';
import { PATCH_TITLES } from '../ui/titles.ts';
import { VerdictLabel } from './VerdictLabel.tsx';
import './VariantDialog.css';

interface Props {
  row: WhatIfRow;
  type: Way;
  onClose(): void;
}

/** One cell of the grid: the variant, and what the patch makes of it. */
export default function VariantDialog({ row: { title, resource, verdicts }, type, onClose }: Props): ReactNode {
  const outcome = useCall('patchVariant', [resource, type]);
  const verdict = verdicts[type];
  const adopt = (): void => {
    applyFix({ title: 'Use the variant', changes: { [RESOURCE_FILE]: resource } });
    onClose();
  };

  return (
    <Dialog
      wide
      title={PATCH_TITLES[type]}
      description={<Prose text={title} />}
      footer={<Button onClick={adopt}>Make this the resource</Button>}
      onClose={onClose}
    >
      {verdict && <VerdictLabel verdict={verdict} />}
      {outcome && (
        <div className="variant">
          <figure>
            <figcaption>Before</figcaption>
            <DiffView diffs={outcome.variant} view="yaml" label="Variant" />
          </figure>
          <figure>
            <figcaption>After</figcaption>
            {outcome.diffs ? (
              <DiffView diffs={outcome.diffs} view="diff" label="Patched variant" />
            ) : (
              <pre className="code-block">{outcome.stderr}</pre>
            )}
          </figure>
        </div>
      )}
    </Dialog>
  );
}
