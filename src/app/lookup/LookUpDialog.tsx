import { type ReactNode, useMemo, useState } from 'react';
import { type CatalogueEntry, SECTIONS } from '../../lessons/catalogue/catalogue.ts';
import { lookUp } from '../../lessons/catalogue/look-up.ts';
import { open, opened } from '../store/actions.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { plural } from '../ui/plural.ts';
import { toast } from '../ui/toast.ts';
import { EntryView } from './EntryView.tsx';
import './LookUpDialog.css';

export default function LookUpDialog({ onClose }: { onClose(): void }): ReactNode {
  const [text, setText] = useState('');
  const matches = useMemo(() => (text.trim() ? lookUp(text) : undefined), [text]);

  function openExample(entry: CatalogueEntry): void {
    const { workspace, owner } = opened();
    open(entry.example, { kind: 'example', name: entry.title });
    toast(`Opened an example. “${owner.name}” is as you left it.`, {
      action: { label: 'Go back', run: () => open(workspace, owner) },
    });
    onClose();
  }

  return (
    <Dialog
      title="Look up an error"
      description="Paste what kustomize, kubectl, Argo CD or Flux printed, or type a few words. Nothing leaves this page."
      wide
      onClose={onClose}
    >
      <textarea
        className="field lookup-text"
        aria-label="Error message"
        placeholder="Error: add operation does not apply: doc is missing path: …"
        rows={3}
        spellCheck={false}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <p role="status" className={matches ? 'muted' : 'visually-hidden'}>
        {matches && summaryOf(matches.length)}
      </p>
      <div className="lookup-entries">
        {matches?.length
          ? matches.map(({ entry, messages }, index) => (
              <EntryView key={entry.title} entry={entry} found={messages} expanded={index === 0} onOpen={openExample} />
            ))
          : SECTIONS.map(({ title, entries }) => (
              <section key={title} aria-label={title}>
                <h3>{title}</h3>
                {entries.map((entry) => (
                  <EntryView key={entry.title} entry={entry} onOpen={openExample} />
                ))}
              </section>
            ))}
      </div>
    </Dialog>
  );
}

function summaryOf(count: number): string {
  if (count === 0)
    return 'No entry matches. Open your files in Patchlab to have them explained, or browse all entries below.';
  return count === 1
    ? '1 known cause fits. Open your files in Patchlab to be sure.'
    : `${plural(count, 'cause')} fit, the closest first. Open your files in Patchlab to see which it is.`;
}
