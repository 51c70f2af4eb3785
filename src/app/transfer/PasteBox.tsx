import { ArrowRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { BlockPaths } from '../../workspace/import/paste.ts';
import { nameOf } from '../../workspace/name.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { saveAsNew } from '../storage/autosave.ts';
import { open } from '../store/actions.ts';
import { useCall } from '../store/use-call.ts';
import { Notice } from '../ui/Notice.tsx';
import { Prose } from '../ui/Prose.tsx';
import { plural } from '../ui/plural.ts';
import type { Scenario } from '../worker/methods/transfer/read-paste.ts';
import { PastedBlocks } from './PastedBlocks.tsx';
import './paste.css';

interface Props {
  text: string;
  onChange(text: string): void;
  onOpened(): void;
}

const QUOTED_ERROR = {
  same: 'gives the quoted error',
  similar: 'gives an error like the quoted one',
  different: 'does not give the quoted error',
};

export function PasteBox({ text, onChange, onOpened }: Props): ReactNode {
  // Blocks are known by position, so paths that were given for another text no longer apply.
  const [given, setGiven] = useState<{ text: string; paths: BlockPaths }>();
  const paths = given?.text === text ? given.paths : {};
  const answer = useCall('readPaste', text.trim() ? [text, paths] : null, []);
  const found = answer && !('refused' in answer) ? answer : undefined;
  const isCurrent = JSON.stringify(found?.asked) === JSON.stringify([text, paths]);
  const choose = (workspace: Workspace): void => {
    open(workspace, { kind: 'folder', name: nameOf(workspace), imported: workspace.files });
    saveAsNew();
    onOpened();
  };
  return (
    <>
      <label className="labelled">
        {text.trim() ? 'Paste' : 'Or paste'} a bug report, manifests or kubectl commands
        <textarea
          className="field"
          rows={6}
          spellCheck={false}
          value={text}
          placeholder={'# kustomization.yaml\nresources:\n- deploy.yaml\n\n$ cat deploy.yaml\n…'}
          onChange={({ target }) => onChange(target.value)}
        />
      </label>
      {answer && 'refused' in answer && (
        <Notice tone="warning" role="status">
          <Prose text={answer.refused} />
        </Notice>
      )}
      {found?.scenarios.length === 0 && (
        <Notice tone="warning" role="status">
          These blocks hold no manifest or kustomization. Add one to the text, or name a block kustomization.yaml.
        </Notice>
      )}
      <ul className="choices" aria-label="Found in the text">
        {found?.scenarios.map((scenario, index, { length }) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: they have nothing else to go by, and hold no state
          <li key={index}>
            <button
              type="button"
              className="choice scenario"
              disabled={!isCurrent}
              onClick={() => choose(scenario.workspace)}
            >
              <span className="truncate">
                Open {length > 1 && `attempt ${index + 1}: `}
                {titleOf(scenario.workspace)}
              </span>
              <span className="muted">
                <Prose text={summaryOf(scenario)} />
              </span>
              <ArrowRight size={15} aria-hidden />
            </button>
          </li>
        ))}
      </ul>
      {found && found.blocks.length > 0 && (
        <PastedBlocks found={found} paths={paths} onChange={(paths) => setGiven({ text, paths })} />
      )}
    </>
  );
}

function titleOf({ mode, files, patchType }: Workspace): string {
  if (mode === 'cluster') return 'the commands in Cluster mode';
  return mode === 'kubectl' ? `kubectl patch --type ${patchType}` : Object.keys(files).join(', ');
}

function summaryOf({ problem, error, uses }: Scenario): string {
  const unused = uses.filter((use) => 'readAs' in use && use.readAs === 'unused').length;
  return [problem ?? 'No problems', error && QUOTED_ERROR[error], unused > 0 && `${plural(unused, 'block')} not used`]
    .filter(Boolean)
    .join(' · ');
}
