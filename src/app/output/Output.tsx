import { Download, ListFilter, X } from 'lucide-react';
import { type ReactNode, Suspense, useMemo, useState } from 'react';
import { isOnCluster, type View } from '../../workspace/workspace.ts';
import { EditOutputButton } from '../author/Author.tsx';
import { configure } from '../store/actions.ts';
import { useBuild } from '../store/build.ts';
import { call } from '../store/client.ts';
import { useStore } from '../store/store.ts';
import { useTabs } from '../store/tabs.ts';
import { useTraceView } from '../store/trace-view.ts';
import { BaselineMenu } from '../trace/BaselineMenu.tsx';
import { Timeline } from '../trace/Timeline.tsx';
import { TracedDiff } from '../trace/TracedDiff.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { download } from '../ui/download.ts';
import { lazy } from '../ui/lazy.ts';
import { Pane } from '../ui/Pane.tsx';
import { Segmented } from '../ui/Segmented.tsx';
import { toast } from '../ui/toast.ts';
import { BuildOptions } from './BuildOptions.tsx';
import { OutputNotices } from './OutputNotices.tsx';
import { Status } from './Status.tsx';
import './Output.css';

const DeployedBy = lazy(() => import('../builds/DeployedBy.tsx'));
const GivenValues = lazy(() => import('../builds/GivenValues.tsx'));
const FieldPanel = lazy(() => import('../trace/FieldPanel.tsx'));
const StepBar = lazy(() => import('../trace/StepBar.tsx'));
const CommandBar = lazy(() => import('../cluster/CommandBar.tsx'));
const NotChecked = lazy(() => import('../cluster/NotChecked.tsx'));
const ResourceList = lazy(() => import('../trace/ResourceList.tsx'));

const VIEWS: { value: View; label: string }[] = [
  { value: 'diff', label: 'Diff' },
  { value: 'split', label: 'Side by side' },
  { value: 'yaml', label: 'YAML' },
];

export function Output(): ReactNode {
  const resultHidden = useStore((state) => state.resultHidden);
  const session = useStore((state) => state.session);
  return (
    <Pane name="Rendered output" header={!resultHidden && <Actions />}>
      {resultHidden ? <p className="pane-empty">Make your prediction to see the result.</p> : <Body key={session} />}
    </Pane>
  );
}

async function stdout(): Promise<string> {
  const { text, isStale } = await call('stdout');
  if (isStale) toast('The build fails, so this is the last output that built. It lacks your edits since then.');
  return text;
}

function Actions(): ReactNode {
  const hasOutput = useBuild((build) => build.hasOutput);
  const isCluster = useStore(({ workspace }) => workspace.mode === 'cluster');
  const isDeployed = useStore(({ workspace }) => workspace.via !== undefined);
  return (
    <>
      <Status />
      <span className="spacer" />
      {!isCluster && <EditOutputButton />}
      <CopyButton iconOnly label="Copy the output" text={stdout} disabled={!hasOutput} />
      <IconButton
        icon={Download}
        label="Download the output"
        onClick={async () => download('output.yaml', await stdout())}
        disabled={!hasOutput}
      />
      <Suspense>{isDeployed ? <GivenValues /> : !isCluster && <BuildOptions />}</Suspense>
    </>
  );
}

function Body(): ReactNode {
  const view = useStore(({ workspace }) => workspace.view);
  const { point, resource, picked } = useTraceView();
  const isAlone = useStore(({ workspace }) => workspace.mode === 'kustomize' && !workspace.via);
  const mayBeDeployed = useTabs(({ hasDeployers, outlined }) => hasDeployers && outlined);
  const isCluster = useStore(({ workspace }) => workspace.mode === 'cluster');
  const hasServer = useStore(({ workspace }) => isOnCluster(workspace));
  const [listed, setListed] = useState(false);
  return (
    <>
      <div className="output-tools">
        <Segmented label="View" value={view} options={VIEWS} onChange={(view) => configure({ view })} />
        {view !== 'yaml' && <BaselineMenu />}
        <span className="spacer" />
        {resource !== undefined && (
          <Button small icon={X} onClick={() => useTraceView.setState({ resource: undefined })}>
            Show all
          </Button>
        )}
        <Button
          small
          collapse
          variant="ghost"
          icon={ListFilter}
          aria-pressed={listed}
          onClick={() => setListed(!listed)}
        >
          Filter
        </Button>
      </div>
      <Timeline />
      <OutputNotices />
      <Suspense>{isAlone && mayBeDeployed && <DeployedBy />}</Suspense>
      <Suspense>{isCluster ? <CommandBar /> : point !== undefined && <StepBar />}</Suspense>
      <Suspense>{hasServer && <NotChecked />}</Suspense>
      <div className="output-main">
        <Lines view={view} />
        <Suspense>{listed && <ResourceList />}</Suspense>
      </div>
      <Suspense>{picked && <FieldPanel picked={picked} />}</Suspense>
    </>
  );
}

function Lines({ view }: { view: View }): ReactNode {
  const all = useBuild((build) => build.diffs);
  const shows = useBuild((build) => build.shows);
  const failed = useBuild(({ exit }) => exit !== 0);
  const resource = useTraceView((view) => view.resource);
  const isCluster = useStore(({ workspace }) => workspace.mode === 'cluster');
  const isStep = useTraceView(({ point }) => point !== undefined);
  const diffs = useMemo(
    () => all?.filter(({ key, status }) => (resource ?? key) === key && !(view === 'yaml' && status === 'deleted')),
    [all, resource, view],
  );
  if (!diffs) return <p className="pane-empty">{failed && 'Nothing is printed until the problem is fixed.'}</p>;
  if (diffs.length === 0) {
    const whole = isCluster
      ? 'The cluster holds no objects.'
      : isStep
        ? 'This step touched no resource.'
        : 'The output is empty.';
    return <p className="pane-empty">{resource === undefined ? whole : 'The chosen resource is not here.'}</p>;
  }
  return (
    <div className="output-lines" data-stale={shows === 'stale'}>
      <TracedDiff diffs={diffs} view={view} />
    </div>
  );
}
