import { Search } from 'lucide-react';
import { type ReactNode, Suspense, useState } from 'react';
import { Button } from '../ui/Button.tsx';
import { lazy } from '../ui/lazy.ts';

const LookUpDialog = lazy(() => import('./LookUpDialog.tsx'));

export function LookUp(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button icon={Search} variant="ghost" small onClick={() => setOpen(true)}>
        Look up an error
      </Button>
      <Suspense>{isOpen && <LookUpDialog onClose={() => setOpen(false)} />}</Suspense>
    </>
  );
}
