import { ChevronsUpDown } from 'lucide-react';
import { type ReactNode, Suspense, useState } from 'react';
import { baseName } from '../../engine/exports/files.ts';
import { buildIdOf, clusterOf, nameOfVia } from '../../workspace/build-choice.ts';
import { useStore } from '../store/store.ts';
import { lazy } from '../ui/lazy.ts';
import './BuildButton.css';

const BuildPicker = lazy(() => import('./BuildPicker.tsx'));

/** Names the build on screen, and opens the picker. */
export function BuildButton(): ReactNode {
  const dir = useStore(({ workspace }) => workspace.dir);
  const via = useStore(({ workspace }) => workspace.via);
  const [open, setOpen] = useState(false);
  const cluster = via && clusterOf(via) !== '.' ? baseName(clusterOf(via)) : undefined;
  const name = via ? nameOfVia(via) : dir;
  return (
    <div className="files-control">
      <button
        type="button"
        className="field build-button"
        aria-label={`Build: ${name}${cluster ? ` in ${cluster}` : ''}`}
        aria-haspopup="dialog"
        data-cluster={cluster !== undefined}
        title={buildIdOf({ dir, via })}
        onClick={() => setOpen(true)}
      >
        <span className="muted truncate">{cluster ?? 'Build'}</span>
        <strong className="truncate">{via ? name : baseName(dir)}</strong>
        <ChevronsUpDown size={13} className="muted" aria-hidden />
      </button>
      <Suspense>{open && <BuildPicker onClose={() => setOpen(false)} />}</Suspense>
    </div>
  );
}
