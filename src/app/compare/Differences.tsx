import type { ReactNode } from 'react';
import type { ResultComparison } from '../../engine/exports/compare.ts';
import { Prose } from '../ui/Prose.tsx';
import { plural } from '../ui/plural.ts';
import { PATCH_TITLES } from '../ui/titles.ts';

export function Differences({
  differences: { summary, places, omitted },
}: {
  differences: ResultComparison;
}): ReactNode {
  return (
    <section className="compare-section" aria-label="Differences">
      <header>
        <h2>How the results differ</h2>
        <p role="status">{summary}</p>
      </header>
      {places.map(({ name, outcomes }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: two places may have one name
        <div key={index} className="compare-difference">
          <h3>
            <Prose text={name} />
          </h3>
          {outcomes.map(({ type, text }) => (
            <p key={type} data-type={type}>
              <Prose text={`${PATCH_TITLES[type]} ${text}`} />
            </p>
          ))}
        </div>
      ))}
      {omitted > 0 && <p className="compare-more muted">They differ in {plural(omitted, 'more place')}.</p>}
    </section>
  );
}
