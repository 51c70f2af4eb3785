import type { ReactNode } from 'react';
import { BuildList } from '../builds/BuildList.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Notice } from '../ui/Notice.tsx';
import { plural } from '../ui/plural.ts';
import type { Import } from '../worker/methods/transfer/import-read.ts';

/** What an import left out, and a choice of what to build. */
export function ImportSummary({ found, onClose }: { found: Import; onClose(): void }): ReactNode {
  const { name, notes, builds, imported } = found;
  const counts = `${plural(Object.keys(imported).length, 'file')}, ${plural(builds.length, 'build')}`;
  return (
    <Dialog
      title={`Opened ${name}`}
      description={`${counts}. Choose one to look at.`}
      wide={builds.some(({ via }) => via)}
      onClose={onClose}
    >
      {notes.map((note) => (
        <Notice key={note} tone="warning">
          {note}
        </Notice>
      ))}
      <BuildList builds={builds} onChosen={onClose} />
    </Dialog>
  );
}
