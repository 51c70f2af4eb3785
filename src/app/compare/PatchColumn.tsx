import { WandSparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Way } from '../../engine/exports/compare.ts';
import { COMPARE_FILES } from '../../workspace/workspace.ts';
import { Editor } from '../editors/Editor.tsx';
import { change, configure } from '../store/actions.ts';
import { call } from '../store/client.ts';
import { offerUndo } from '../store/offer-undo.ts';
import { useStore } from '../store/store.ts';
import { Button } from '../ui/Button.tsx';
import { Pane } from '../ui/Pane.tsx';
import { PATCH_TITLES } from '../ui/titles.ts';
import type { Column } from '../worker/methods/compare/column.ts';
import { PatchResult } from './PatchResult.tsx';

export function PatchColumn({ type, column }: { type: Way; column: Column | undefined }): ReactNode {
  const applies = column && 'diffs' in column && column.diffs !== undefined;
  const header = (
    <>
      <span className="spacer" />
      <Button
        small
        variant="ghost"
        icon={WandSparkles}
        disabled={!applies}
        aria-label="Derive the others"
        title="Rewrite the other patches to do what this one does"
        onClick={() => deriveOthers(type)}
      >
        <span>
          Derive<span className="compare-optional"> the others</span>
        </span>
      </Button>
    </>
  );
  return (
    <Pane name={PATCH_TITLES[type]} header={header}>
      <div className="compare-editor">
        <Editor path={COMPARE_FILES[type]} />
        {type === 'apply' && <ForceSwitch />}
      </div>
      {column && <PatchResult column={column} />}
    </Pane>
  );
}

function ForceSwitch(): ReactNode {
  const force = useStore(({ workspace }) => workspace.force === true);
  return (
    <label className="compare-force" title="Take over the fields that other managers own">
      <input type="checkbox" checked={force} onChange={({ target }) => configure({ force: target.checked })} />
      <code>--force-conflicts</code>
    </label>
  );
}

async function deriveOthers(from: Way): Promise<void> {
  const { workspace } = useStore.getState();
  const translations = await call('derivePatches', from);
  // An answer about older texts would overwrite what was typed meanwhile.
  if (translations.length === 0 || useStore.getState().workspace !== workspace) return;
  const derived = translations.map(({ type, patch }) => [COMPARE_FILES[type], patch]);
  change('Derive the other patches', { files: { ...workspace.files, ...Object.fromEntries(derived) } });
  const caveats = translations.flatMap(({ caveat }) => caveat ?? []);
  offerUndo(['Rewrote the other patches.', ...caveats].join(' '));
}
