import { Redo2, Undo2 } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { baseName, dirName } from '../../engine/exports/files.ts';
import { groupBy } from '../../engine/exports/support.ts';
import { configure, redo, undo } from '../store/actions.ts';
import { useStore } from '../store/store.ts';
import { IconButton } from '../ui/Button.tsx';
import { Pane } from '../ui/Pane.tsx';
import { buildableDirs, pathsOf } from '../ui/paths.ts';
import { FileTree } from './FileTree.tsx';
import './Files.css';

const WORTH_FILTERING = 25;

export function Files(): ReactNode {
  const session = useStore((state) => state.session);
  return (
    <Pane name="Files" header={<History />}>
      <FileList key={session} />
    </Pane>
  );
}

export function History(): ReactNode {
  const undone = useStore(({ past }) => past.at(-1)?.title);
  const redone = useStore(({ future }) => future.at(-1)?.title);
  return (
    <>
      <span className="spacer" />
      <IconButton icon={Undo2} label="Undo" title={undone && `Undo: ${undone}`} disabled={!undone} onClick={undo} />
      <IconButton icon={Redo2} label="Redo" title={redone && `Redo: ${redone}`} disabled={!redone} onClick={redo} />
    </>
  );
}

function FileList(): ReactNode {
  const paths = useStore(useShallow(({ workspace }) => pathsOf(workspace.files)));
  const dir = useStore(({ workspace }) => workspace.dir);
  const [filter, setFilter] = useState('');
  const dirs = useMemo(() => [...new Set([...buildableDirs(paths), dir])], [paths, dir]);
  const found = useMemo(
    () => paths.filter((path) => path.toLowerCase().includes(filter.toLowerCase())),
    [paths, filter],
  );
  return (
    <div className="files">
      {dirs.length > 1 && (
        <label className="files-control">
          <span className="muted">Build</span>
          <select
            className="field"
            aria-label="Folder to build"
            title={dir}
            value={dir}
            onChange={({ target }) => configure({ dir: target.value })}
          >
            {[...groupBy(dirs, dirName)].map(([parent, choices]) => (
              <Choices key={parent} parent={parent} dirs={choices} />
            ))}
          </select>
        </label>
      )}
      {(paths.length > WORTH_FILTERING || filter !== '') && (
        <div className="files-control">
          <input
            className="field"
            type="search"
            aria-label="Find a file"
            placeholder="Find a file"
            value={filter}
            onChange={({ target }) => setFilter(target.value)}
          />
        </div>
      )}
      <FileTree paths={found} filtered={filter !== ''} />
    </div>
  );
}

/** Grouped by parent, so that the narrow box shows the end of a path, where overlays differ. */
function Choices({ parent, dirs }: { parent: string; dirs: readonly string[] }): ReactNode {
  const options = dirs.map((dir) => (
    <option key={dir} value={dir}>
      {baseName(dir)}
    </option>
  ));
  return parent === '.' ? options : <optgroup label={`${parent}/`}>{options}</optgroup>;
}
