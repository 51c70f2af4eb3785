import { BookOpen, ChevronDown } from 'lucide-react';
import { type ReactNode, Suspense, useState } from 'react';
import { RESOURCE_FILE } from '../../engine/exports/files.ts';
import { PATCH_TYPES } from '../../engine/exports/run.ts';
import { COMPARISONS } from '../../lessons/comparisons.ts';
import { Editor } from '../editors/Editor.tsx';
import { configure, openExample } from '../store/actions.ts';
import { useStore } from '../store/store.ts';
import { Button } from '../ui/Button.tsx';
import { lazy } from '../ui/lazy.ts';
import { Menu } from '../ui/Menu.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Pane } from '../ui/Pane.tsx';
import { Segmented } from '../ui/Segmented.tsx';
import { Differences } from './Differences.tsx';
import { PatchColumn } from './PatchColumn.tsx';
import { useComparison } from './use-comparison.ts';
import { WhatIf } from './WhatIf.tsx';
import './Compare.css';

const Reference = lazy(() => import('./Reference.tsx'));

const TOOLS = [
  { value: 'kubectl', label: 'kubectl' },
  { value: 'kustomize', label: 'kustomize' },
] as const;

const STARTING_POINTS = COMPARISONS.map((example) => ({
  label: example.title,
  detail: example.summary,
  onSelect: () => openExample(example),
}));

export function Compare(): ReactNode {
  const tool = useStore(({ workspace }) => workspace.tool);
  const { columns, differences, trouble } = useComparison();
  const [referenceShown, setReferenceShown] = useState(false);

  return (
    <div className="compare">
      <div className="compare-bar">
        <span className="muted">Run as</span>
        <Segmented label="Run as" value={tool} options={TOOLS} onChange={(chosen) => configure({ tool: chosen })} />
        <span className="spacer" />
        <Menu small label="Start from" icon={ChevronDown} items={STARTING_POINTS} />
        <Button small variant="ghost" collapse icon={BookOpen} onClick={() => setReferenceShown(true)}>
          Which lists merge?
        </Button>
      </div>
      {trouble && (
        <Notice banner tone="error" role="alert">
          {trouble}
        </Notice>
      )}
      <div className="compare-columns">
        <Pane name="Resource">
          <Editor path={RESOURCE_FILE} />
        </Pane>
        {PATCH_TYPES.map((type, index) => (
          <PatchColumn key={type} type={type} column={columns?.[index]} />
        ))}
      </div>
      {differences && <Differences differences={differences} />}
      <WhatIf />
      <Suspense>{referenceShown && <Reference onClose={() => setReferenceShown(false)} />}</Suspense>
    </div>
  );
}
