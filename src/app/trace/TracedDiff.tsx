import { type ReactNode, useMemo, useState } from 'react';
import type { Place } from '../../engine/api.ts';
import { baseName, isKustomization } from '../../engine/exports/files.ts';
import { isOnCluster, type View } from '../../workspace/workspace.ts';
import { DiffView } from '../diff/DiffView.tsx';
import { addressOf, type LineAddress, type LineRow, type Row, type TextDiff } from '../diff/rows.ts';
import { reveal } from '../store/actions.ts';
import { useBuild } from '../store/build.ts';
import { call } from '../store/client.ts';
import { useStore } from '../store/store.ts';
import { useTraceView } from '../store/trace-view.ts';
import { useCall } from '../store/use-call.ts';
import { lastTwoSteps } from '../ui/paths.ts';
import './TracedDiff.css';

const FILLERS = { default: 'default', server: 'set by the server', kubectl: 'set by kubectl' };

function idOf({ key, side, line }: LineAddress): string {
  return `${side} ${line} ${key}`;
}

/** The output, with each line tied to the source line that set it. */
export function TracedDiff({ diffs, view }: { diffs: readonly TextDiff[]; view: View }): ReactNode {
  // An edit can move a source line and leave the output as it was, so these follow the rebuild and not the text.
  const rebuilt = [useBuild((build) => build.renders)];
  const cursor = useStore((state) => state.cursor);
  const isKubectl = useStore(({ workspace }) => workspace.mode === 'kubectl');
  const hasServer = useStore(({ workspace }) => isOnCluster(workspace));
  const picked = useTraceView((view) => view.picked);
  const field = useCall('field', picked ? [picked] : null, rebuilt);
  const [shown, setShown] = useState<LineAddress[]>([]);
  const found = useCall('origins', shown.length > 0 ? [shown] : null, rebuilt);
  const origins = useMemo(() => new Map(found?.map((line) => [idOf(line), line])), [found]);
  // A failure's first related place is the last part of its path that exists, which may be far down a long resource.
  const pathEnd = useBuild(({ shows, diagnostics }) => (shows === 'failure' ? diagnostics[0]?.related[0] : undefined));
  const source = cursor ?? pathEnd;
  const produced = useCall('producedBy', source ? [source] : null, rebuilt);

  const lit = JSON.stringify(produced ?? []);
  const isLit = useMemo(() => {
    const lines = new Map((JSON.parse(lit) as [string, number[]][]).map(([key, numbers]) => [key, new Set(numbers)]));
    return (row: Row): boolean => {
      const numbers = lines.get(row.diff.key);
      if (!numbers || row.kind === 'separator') return false;
      if (row.kind === 'line') return numbers.has(row.after ?? -1);
      return [...numbers].some((line) => line >= row.start && line < row.start + row.count);
    };
  }, [lit]);

  const noteFor = (row: LineRow): ReactNode => {
    const isPicked = field !== undefined && idOf(addressOf(row, field.line.side)) === idOf(field.line);
    const { filler, origin: written } = origins.get(idOf(addressOf(row))) ?? {};
    const origin = isPicked ? field.origin : written;
    const always = isPicked || ((row.changed || filler === 'default') && row.after !== undefined && view === 'diff');
    return (
      <span
        className="origin"
        data-origin={filler ? FILLERS[filler] : origin ? labelOf(origin) : undefined}
        data-filler={filler}
        data-always={always}
        data-picked={isPicked}
      />
    );
  };

  return (
    <DiffView
      diffs={diffs}
      view={view}
      label="Output lines"
      // Defaults make even a small object long.
      alwaysFold={hasServer && diffs.some(({ hunks }) => hunks.length > 0)}
      unseparated={isKubectl}
      isLit={isLit}
      noteFor={noteFor}
      onPick={pick}
      onShow={setShown}
    />
  );
}

let picks = 0;

async function pick(line: LineAddress): Promise<void> {
  useTraceView.setState({ picked: { ...line, id: ++picks } });
  const [found] = await call('origins', [line]).catch(() => []);
  if (found?.origin) reveal(found.origin, { focus: false });
}

/** Every kustomization has the same name, so its folder tells it apart. */
function labelOf({ file, line }: Place): string {
  return `${isKustomization(file) ? lastTwoSteps(file) : baseName(file)}:${line}`;
}
