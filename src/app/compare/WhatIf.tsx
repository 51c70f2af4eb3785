import { type ReactNode, Suspense, useState } from 'react';
import type { Way, WhatIfRow } from '../../engine/exports/compare.ts';
import { useCall } from '../store/use-call.ts';
import { lazy } from '../ui/lazy.ts';
import { Prose } from '../ui/Prose.tsx';
import { PATCH_TITLES } from '../ui/titles.ts';
import { VerdictLabel } from './VerdictLabel.tsx';
import './WhatIf.css';

const VariantDialog = lazy(() => import('./VariantDialog.tsx'));

export function WhatIf({ ways }: { ways: readonly Way[] }): ReactNode {
  const rows = useCall('compareVariants', []);
  const [opened, setOpened] = useState<{ row: WhatIfRow; type: Way }>();
  if (!rows) return null;

  const cell = (row: WhatIfRow, type: Way): ReactNode => {
    const verdict = row.verdicts[type];
    if (!verdict) return <span className="muted">Not run</span>;
    return (
      <button type="button" aria-haspopup="dialog" onClick={() => setOpened({ row, type })}>
        <VerdictLabel verdict={verdict} />
      </button>
    );
  };

  return (
    <section className="compare-section" aria-label="What if the base changes?">
      <header>
        <h2>What if the base changes?</h2>
        <p className="muted">
          {rows.length > 1
            ? 'The same patches, run on variants of the resource. Open a cell to see its diff.'
            : 'Variants of the resource appear here once a patch changes a list or adds to a map.'}
        </p>
      </header>
      <table className="what-if">
        <thead>
          <tr>
            <th scope="col">Resource</th>
            {ways.map((type) => (
              <th key={type} scope="col">
                {PATCH_TITLES[type]}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: two rows may have one title
            <tr key={index}>
              <th scope="row">
                <Prose text={row.title} />
              </th>
              {ways.map((type) => (
                <td key={type}>{cell(row, type)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <Suspense>{opened && <VariantDialog {...opened} onClose={() => setOpened(undefined)} />}</Suspense>
    </section>
  );
}
