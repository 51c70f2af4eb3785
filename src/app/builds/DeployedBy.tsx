import { type ReactNode, useState } from 'react';
import { code, listed } from '../../engine/exports/support.ts';
import { clusterOf } from '../../workspace/build-choice.ts';
import type { ListedBuild } from '../../workspace/builds.ts';
import { chooseBuild } from '../store/actions.ts';
import { useStore } from '../store/store.ts';
import { useTabs } from '../store/tabs.ts';
import { useCall } from '../store/use-call.ts';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Prose } from '../ui/Prose.tsx';
import { TOOL_NAMES } from './tool-names.ts';
import './builds.css';

const FIRST_LISTED = 3;

/** Above a folder that is built alone, though what reaches the cluster goes through Flux or Argo CD. */
export default function DeployedBy(): ReactNode {
  const dir = useStore(({ workspace }) => workspace.dir);
  // Finding them runs every object's build, so it follows the tabs, which wait for a pause in typing.
  const named = useTabs((tabs) => tabs.named);
  const deployers = useCall('deployers', [], [dir, named]) ?? [];
  const [showsAll, showAll] = useState(false);
  if (deployers.length === 0) return null;
  const shown = showsAll ? deployers : deployers.slice(0, FIRST_LISTED);
  const tools = new Set(deployers.flatMap(({ object }) => (object && TOOL_NAMES[object.tool]) ?? []));
  return (
    <Notice banner>
      <div className="deployed-by">
        <p>This is the folder alone. {listed([...tools])} deploys it through:</p>
        <ul aria-label="Objects that deploy this folder">
          {shown.map((build) => (
            <Deployer key={build.id} build={build} dir={dir} />
          ))}
          {shown.length < deployers.length && (
            <li>
              <Button small variant="ghost" onClick={() => showAll(true)}>
                Show {deployers.length - shown.length} more
              </Button>
            </li>
          )}
        </ul>
      </div>
    </Notice>
  );
}

function Deployer({ build, dir }: { build: ListedBuild; dir: string }): ReactNode {
  const { via = [], object } = build;
  const { name, dirs = [], changes = [] } = object ?? {};
  const through = dirs.includes(dir) ? [] : [`builds ${code(build.dir)}, which uses it`];
  const effect = changes.length > 0 ? [`changes it with ${listed(changes.map(code))}`] : [];
  const cluster = clusterOf(via);
  return (
    <li>
      <Button small title={build.id} onClick={() => chooseBuild(build)}>
        {cluster === '.' ? name : `${name} in ${cluster}`}
      </Button>
      <Prose text={[...through, ...effect].join(', and ')} />
    </li>
  );
}
