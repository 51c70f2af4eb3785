import { ChevronDown } from 'lucide-react';
import { type ReactNode, Suspense, useState } from 'react';
import { useStore } from '../store/store.ts';
import { Button } from '../ui/Button.tsx';
import { lazy } from '../ui/lazy.ts';
import './storage.css';

const WorkspacesDialog = lazy(() => import('./WorkspacesDialog.tsx'));

export function WorkspaceSwitcher(): ReactNode {
  const name = useStore((state) => state.owner.name);
  const [shown, setShown] = useState(false);
  return (
    <>
      <Button
        className="workspace-switcher"
        variant="ghost"
        aria-label={`Workspaces: ${name}`}
        aria-haspopup="dialog"
        onClick={() => setShown(true)}
      >
        <span className="truncate">{name}</span>
        <ChevronDown size={14} aria-hidden />
      </Button>
      <Suspense>{shown && <WorkspacesDialog onClose={() => setShown(false)} />}</Suspense>
    </>
  );
}
