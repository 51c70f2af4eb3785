import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Workspace } from '../../workspace/workspace.ts';
import { saveAsNew } from '../storage/autosave.ts';
import { open } from '../store/actions.ts';
import { useCall } from '../store/use-call.ts';
import { Notice } from '../ui/Notice.tsx';
import { Prose } from '../ui/Prose.tsx';

interface Props {
  text: string;
  onChange(text: string): void;
  onOpened(): void;
}

const NAME = 'Pasted report';

export function PasteBox({ text, onChange, onOpened }: Props): ReactNode {
  const found = useCall('readPaste', text.trim() ? [text] : null, []);
  const choose = (workspace: Workspace): void => {
    open(workspace, { kind: 'folder', name: NAME, imported: workspace.files });
    saveAsNew(NAME);
    onOpened();
  };
  return (
    <>
      <label className="labelled">
        Or paste a bug report, manifests or a kubectl patch command
        <textarea
          className="field"
          rows={7}
          spellCheck={false}
          value={text}
          placeholder={'# kustomization.yaml\nresources:\n- deploy.yaml\n\n$ cat deploy.yaml\n…'}
          onChange={({ target }) => onChange(target.value)}
        />
      </label>
      {found && 'refused' in found ? (
        <Notice tone="warning" role="status">
          <Prose text={found.refused} />
        </Notice>
      ) : (
        <ul className="choices" aria-label="Found in the text">
          {found?.map(({ workspace, problem }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: they have nothing else to go by, and hold no state
            <li key={index}>
              <button type="button" className="choice scenario" onClick={() => choose(workspace)}>
                <span className="truncate">
                  Open {found.length > 1 && `attempt ${index + 1}: `}
                  {titleOf(workspace)}
                </span>
                <span className="muted truncate">{problem ? <Prose text={problem} /> : 'No problems'}</span>
                <ArrowRight size={15} aria-hidden />
              </button>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

function titleOf({ mode, files, patchType }: Workspace): string {
  return mode === 'kubectl' ? `kubectl patch --type ${patchType}` : Object.keys(files).join(', ');
}
