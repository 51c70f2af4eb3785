import { type ReactNode, useState } from 'react';
import { configure } from '../store/actions.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Notice } from '../ui/Notice.tsx';
import { plural } from '../ui/plural.ts';
import type { Import } from '../worker/methods/transfer/import-read.ts';

const MOST_LISTED = 200;

/** What an import left out, and a choice of what to build. */
export function ImportSummary({ found, onClose }: { found: Import; onClose(): void }): ReactNode {
  const { name, notes, buildable, workspace, imported } = found;
  const [filter, setFilter] = useState('');
  const matching = buildable.filter(({ dir }) => dir.toLowerCase().includes(filter.toLowerCase()));
  const choose = (dir: string): void => {
    configure({ dir });
    onClose();
  };
  const counts = `${plural(Object.keys(imported).length, 'file')}, ${plural(buildable.length, 'kustomization')}`;
  return (
    <Dialog title={`Opened ${name}`} description={`${counts}. Choose one to build.`} onClose={onClose}>
      {notes.map((note) => (
        <Notice key={note} tone="warning">
          {note}
        </Notice>
      ))}
      {buildable.length > 8 && (
        <input
          className="field"
          type="search"
          aria-label="Filter"
          placeholder="Filter"
          onChange={({ target }) => setFilter(target.value)}
        />
      )}
      <ul className="choices" aria-label="Kustomizations">
        {matching.slice(0, MOST_LISTED).map(({ dir, topLevel }) => (
          <li key={dir}>
            <button
              type="button"
              className="choice folder-choice"
              aria-current={dir === workspace.dir}
              onClick={() => choose(dir)}
            >
              <span className="truncate">{dir === '.' ? name : dir}</span>
              {topLevel && <span className="badge">top level</span>}
            </button>
          </li>
        ))}
      </ul>
      {matching.length > MOST_LISTED && (
        <p className="muted">Filter to see the other {matching.length - MOST_LISTED}.</p>
      )}
    </Dialog>
  );
}
