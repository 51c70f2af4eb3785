import { ChevronDown, ChevronRight } from 'lucide-react';
import { type ReactNode, Suspense, useState } from 'react';
import type { Diagnostic } from '../../engine/api.ts';
import { TOOL_NAMES } from '../builds/tool-names.ts';
import { FixButton } from '../fixes/FixButton.tsx';
import { SeverityIcon } from '../fixes/SeverityIcon.tsx';
import { toggle, UNRESTRICTED } from '../output/BuildOptions.tsx';
import { useBuild } from '../store/build.ts';
import { useStore } from '../store/store.ts';
import { Button } from '../ui/Button.tsx';
import { lazy } from '../ui/lazy.ts';
import { Prose } from '../ui/Prose.tsx';
import { ExcerptView } from './ExcerptView.tsx';
import { StandInForm } from './StandInForm.tsx';
import './Problem.css';

const AnswerForm = lazy(() => import('../builds/AnswerForm.tsx'));

export function Problem({ diagnostic, collapsed = false }: { diagnostic: Diagnostic; collapsed?: boolean }): ReactNode {
  const [open, setOpen] = useState(!collapsed);
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <article className="problem" data-severity={diagnostic.severity}>
      <h3>
        <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
          <SeverityIcon severity={diagnostic.severity} />
          <Prose text={diagnostic.message} />
          <code className="problem-code">{diagnostic.code}</code>
          <Chevron size={14} className="muted" aria-hidden />
        </button>
      </h3>
      {open && <Details diagnostic={diagnostic} />}
    </article>
  );
}

function Details({ diagnostic }: { diagnostic: Diagnostic }): ReactNode {
  const { code, why, standIn, asks, related, notes, toolMessage } = diagnostic;
  const fixes = useStore((state) => state.fixesHidden) ? [] : diagnostic.fixes;
  return (
    <div className="problem-details">
      <div>
        {[diagnostic, ...related].map((excerpt, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: two excerpts can mark the same text
          <ExcerptView key={index} excerpt={excerpt} primary={index === 0} />
        ))}
      </div>
      <p>
        <Prose text={why} />
      </p>
      {fixes.map((fix) => (
        <FixButton key={fix.title} fix={fix} primary={fix === fixes[0]} />
      ))}
      {code === 'load-restriction' && (
        <Button small onClick={() => toggle(UNRESTRICTED)}>
          Build with {UNRESTRICTED.detail}
        </Button>
      )}
      {standIn && <StandInForm key={standIn.file} {...standIn} />}
      <Suspense>{asks && <AnswerForm key={asks.key} asks={asks} />}</Suspense>
      {notes.map((note) => (
        <p key={note} className="problem-note">
          <strong>Note</strong> <Prose text={note} />
        </p>
      ))}
      {toolMessage && <ToolMessage text={toolMessage} />}
    </div>
  );
}

/** What the real tool prints, unaltered. */
export function ToolMessage({ text }: { text: string }): ReactNode {
  const tool = useStore(({ workspace }) =>
    workspace.mode === 'compare' ? workspace.tool : workspace.mode === 'cluster' ? 'kubectl' : workspace.mode,
  );
  const deployer = useBuild((build) => TOOL_NAMES[build.deployer ?? '']);
  return (
    <figure className="tool-message">
      <figcaption>{deployer ?? tool} says</figcaption>
      <pre className="code-block">{text}</pre>
    </figure>
  );
}
