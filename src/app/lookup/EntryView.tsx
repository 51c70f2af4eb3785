import { ChevronRight, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { type CatalogueEntry, messagesOf, SPEAKERS } from '../../lessons/catalogue/catalogue.ts';
import { Button } from '../ui/Button.tsx';
import { Prose } from '../ui/Prose.tsx';
import './EntryView.css';

interface Props {
  entry: CatalogueEntry;
  /** The messages that were pasted. The others are then left out. */
  found?: readonly string[];
  expanded?: boolean;
  onOpen(entry: CatalogueEntry): void;
}

export function EntryView({ entry, found = [], expanded, onOpen }: Props): ReactNode {
  const messages = messagesOf(entry).filter(({ text }) => found.length === 0 || found.includes(text));
  return (
    <details className="lookup-entry" open={expanded}>
      <summary>
        <ChevronRight size={14} className="muted" aria-hidden />
        <span>{entry.title}</span>
        <code className="muted">{entry.code}</code>
      </summary>
      <div>
        <p>
          <Prose text={entry.explanation} />
        </p>
        {messages.length > 0 && (
          <ul className="code-block">
            {messages.map(({ speaker, text }) => (
              <li key={text}>
                <span className="muted">{SPEAKERS[speaker]} says</span> <code>{text}</code>
              </li>
            ))}
          </ul>
        )}
        <Button icon={Play} variant={expanded ? 'primary' : 'outline'} small onClick={() => onOpen(entry)}>
          Open an example
        </Button>
      </div>
    </details>
  );
}
