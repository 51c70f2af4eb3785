import type { ReactNode } from 'react';
import type { Diagnostic } from '../../engine/api.ts';
import type { Skipped } from '../../engine/exports/compare.ts';
import { DiffView } from '../diff/DiffView.tsx';
import { Problem } from '../problems/Problem.tsx';
import { configure } from '../store/actions.ts';
import { Button } from '../ui/Button.tsx';
import { Prose } from '../ui/Prose.tsx';
import { PATCH_TITLES } from '../ui/titles.ts';
import type { Column } from '../worker/methods/compare/column.ts';

const WHY_SKIPPED: Record<Skipped['skipped'], string> = {
  empty: 'Write a patch above, or derive it from one of the others.',
  'no-such-type': 'kustomize has no merge patch. It takes any patch of this shape for a strategic merge patch.',
  'other-type':
    'kustomize would take this for another type: a list of operations is a JSON patch, and a map is a strategic merge patch.',
  'not-one-resource': 'Compare works on exactly one resource.',
  'needs-cluster': 'The API server works out an apply, so this takes a cluster.',
  'other-object':
    'This would create another object. Give it the same `apiVersion`, `kind`, `name` and `namespace` as the resource.',
};

/** A conflict is how apply is meant to work, so it gets a line where another error gets the whole column. */
const isConflict = ({ code }: Diagnostic): boolean => code === 'field-conflict';

export function PatchResult({ column }: { column: Column }): ReactNode {
  if ('skipped' in column) {
    return (
      <div className="compare-result pane-empty">
        <p>
          <Prose text={WHY_SKIPPED[column.skipped]} />
        </p>
        {(column.skipped === 'no-such-type' || column.skipped === 'needs-cluster') && (
          <Button small onClick={() => configure({ tool: 'kubectl', server: true })}>
            Run as a cluster
          </Button>
        )}
      </div>
    );
  }
  const { type, diffs, mechanisms, diagnostics, stderr } = column;
  return (
    <div className="compare-result">
      {diffs && (
        <div className="compare-diff">
          <DiffView alwaysFold diffs={diffs} view="diff" label={`${PATCH_TITLES[type]} result`} />
        </div>
      )}
      {mechanisms.length > 0 && (
        <p className="compare-mechanisms">
          <Prose text={mechanisms.map((mechanism) => `It ${mechanism}.`).join(' ')} />
        </p>
      )}
      {diagnostics.map((diagnostic) => (
        <Problem
          key={`${diagnostic.code} ${diagnostic.line} ${diagnostic.message}`}
          diagnostic={diagnostic}
          collapsed={diagnostic.severity !== 'error' || isConflict(diagnostic)}
        />
      ))}
      {diagnostics.some(isConflict) && (
        <p className="compare-mechanisms">
          <Prose text="Apply changes no field that another manager owns. Tick `--force-conflicts` to take it over." />
        </p>
      )}
      {!diffs && diagnostics.length === 0 && <pre className="code-block">{stderr}</pre>}
    </div>
  );
}
