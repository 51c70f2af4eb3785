import { type ReactNode, useMemo } from 'react';
import type { Fix } from '../../engine/api.ts';
import { contentIn, textIn } from '../../engine/exports/files.ts';
import { diffLines } from '../../engine/exports/trace.ts';
import { DiffView } from '../diff/DiffView.tsx';
import type { TextDiff } from '../diff/rows.ts';
import { useStore } from '../store/store.ts';
import { Prose } from '../ui/Prose.tsx';
import { OtherBuildsPreview } from './OtherBuilds.tsx';
import './FixPreview.css';

/** What a fix would do to the open files, and to the other builds that it changes. */
export function FixPreview({ fix }: { fix: Fix }): ReactNode {
  const files = useStore(({ workspace }) => workspace.files);
  const diffs = useMemo(
    () =>
      Object.entries(fix.changes).map(([path, text]): TextDiff => {
        const [before, after] = [textIn(files, path), text ?? ''];
        const status = text === null ? 'deleted' : contentIn(files, path) === undefined ? 'added' : 'changed';
        return { key: path, kind: '', name: path, status, before, after, hunks: diffLines(before, after) };
      }),
    [fix, files],
  );
  return (
    <>
      {fix.alsoChanges && <OtherBuildsPreview changes={fix.changes} builds={fix.alsoChanges} />}
      {fix.type && <Prose text={`Switches to \`--type ${fix.type}\`.`} />}
      {diffs.length > 0 && (
        <div className="fix-preview">
          <DiffView diffs={diffs} view="diff" label="Changes to the files" alwaysFold />
        </div>
      )}
    </>
  );
}
