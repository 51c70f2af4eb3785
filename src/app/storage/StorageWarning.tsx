import type { ReactNode } from 'react';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import { useStorage } from './autosave.ts';
import { downloadFiles } from './rescue.ts';
import './storage.css';

const ADVICE = {
  full: 'Browser storage is full, so your changes are not being saved. Delete a workspace to make room.',
  blocked: 'Browser storage is blocked, so your changes are not being saved and will be gone when this tab closes.',
};

export function StorageWarning(): ReactNode {
  const trouble = useStorage((state) => state.trouble);
  if (!trouble) return null;
  return (
    <Notice tone="warning" banner role="alert">
      <div className="storage-warning">
        {ADVICE[trouble]}
        <Button small onClick={downloadFiles}>
          Download the files
        </Button>
      </div>
    </Notice>
  );
}
