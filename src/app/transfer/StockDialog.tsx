import type { ReactNode } from 'react';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Prose } from '../ui/Prose.tsx';
import type { Format } from '../worker/methods/transfer/export-files.ts';
import { saveExport } from './save-export.ts';

export default function StockDialog({ format, onClose }: { format: Format; onClose(): void }): ReactNode {
  const save = (stock: boolean): void => {
    onClose();
    void saveExport(format, stock);
  };
  const footer = (
    <>
      <Button variant="primary" onClick={() => save(true)}>
        Export with stock patches
      </Button>
      <Button onClick={() => save(false)}>Export as it is</Button>
    </>
  );
  return (
    <Dialog title="Rewrite for the real tool?" footer={footer} onClose={onClose}>
      <p>
        <Prose text="These patches depend on `createParent`, which the real tools ignore. The export can use stock patches that print the same output. Your workspace stays as it is." />
      </p>
    </Dialog>
  );
}
