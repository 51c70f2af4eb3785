import type { ReactNode } from 'react';
import { isOnCluster, type Workspace } from '../../workspace/workspace.ts';
import { TOOL_NAMES, TOOL_VERSIONS } from '../builds/tool-names.ts';
import { type Build, useBuild } from '../store/build.ts';
import { useStore } from '../store/store.ts';
import { plural } from '../ui/plural.ts';

function toolOf(workspace: Workspace): string {
  if (isOnCluster(workspace)) return 'Kubernetes 1.34';
  return workspace.mode === 'kubectl' ? 'kubectl 1.34' : 'kustomize 5.8.1';
}

/** The result in a few words. */
export function summaryOf({ built, exit, diffs = [], commands, trouble }: Build): string {
  if (trouble) return 'stopped';
  if (!built) return 'building…';
  if (commands?.failed) return `${commands.failed} of ${plural(commands.all, 'command')} failed`;
  if (exit !== 0) return 'failed';
  if (commands) return plural(commands.all, 'command');
  const counts = (['changed', 'added', 'deleted'] as const).flatMap((status) => {
    const count = diffs.filter((diff) => diff.status === status).length;
    return count > 0 ? `${count.toLocaleString('en')} ${status}` : [];
  });
  return counts.join(', ') || `${plural(diffs.length, 'resource')}, none changed`;
}

export function Status(): ReactNode {
  const tool = useStore(({ workspace }) => toolOf(workspace));
  const deployer = useBuild((build) => TOOL_NAMES[build.deployer ?? '']);
  const summary = useBuild(summaryOf);
  const failed = useBuild(({ exit, trouble }) => exit !== 0 || trouble !== undefined);
  return (
    <span className="output-status truncate">
      {deployer ? `${deployer} ${TOOL_VERSIONS[deployer]}` : tool} · {failed ? <strong>{summary}</strong> : summary}
    </span>
  );
}
