import { Plus } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { SCRIPT_FILE, STATE_FILE } from '../../engine/exports/files.ts';
import { Editor } from '../editors/Editor.tsx';
import { History } from '../files/Files.tsx';
import { EditorPane } from '../shell/EditorPane.tsx';
import { change, reveal } from '../store/actions.ts';
import { useBuild } from '../store/build.ts';
import { call } from '../store/client.ts';
import { useStore } from '../store/store.ts';
import { type Role, showFile } from '../store/tabs.ts';
import { goTo, useTraceView } from '../store/trace-view.ts';
import { useCall } from '../store/use-call.ts';
import { Button } from '../ui/Button.tsx';
import { Pane } from '../ui/Pane.tsx';
import { Split } from '../ui/Split.tsx';
import { FileNotice } from './FileNotice.tsx';
import { Sent } from './Sent.tsx';

/** `only` leaves the whole room to one editor. The commands are where the patches are. */
export default function ClusterSources({ only, hasTree }: { only?: Role; hasTree: boolean }): ReactNode {
  const commands = <Commands hasTree={hasTree} />;
  const resources = <EditorPane name="Resources" Notice={FileNotice} none="There are no files to apply yet." />;
  if (only) return only === 'Patches' ? commands : resources;
  return (
    <Split direction="vertical" sizes={[22, 41, 37]}>
      {commands}
      {resources}
      <Sent />
    </Split>
  );
}

function Commands({ hasTree }: { hasTree: boolean }): ReactNode {
  const hasState = useStore(({ workspace }) => Object.hasOwn(workspace.files, STATE_FILE));
  useCommandAtCursor();
  useFileOfCommand();
  const header = (
    <>
      <span className="muted truncate">{SCRIPT_FILE}</span>
      <span className="spacer" />
      {!hasState && (
        <Button
          small
          variant="ghost"
          icon={Plus}
          title="Add the objects that the cluster starts with"
          onClick={addState}
        >
          Starting state
        </Button>
      )}
      {!hasTree && (
        <span style={{ display: 'flex' }}>
          <History />
        </span>
      )}
    </>
  );
  return (
    <Pane name="Commands" header={header}>
      <Editor path={SCRIPT_FILE} />
    </Pane>
  );
}

function addState(): void {
  const text = '# Paste what this prints: kubectl get KIND NAME -o yaml --show-managed-fields\n';
  change(`Add ${STATE_FILE}`, { files: { ...useStore.getState().workspace.files, [STATE_FILE]: text } });
  reveal({ file: STATE_FILE, line: 2 });
}

/** The editor shows the manifest of the command on show, unless the user is at work in it. */
function useFileOfCommand(): void {
  const file = useCall('commandDetails', [], [useBuild((build) => build.renders)])?.file;
  useEffect(() => {
    const { cursor, revealed } = useStore.getState();
    const isChosen = useTraceView.getState().point !== undefined || !revealed;
    if (file !== undefined && isChosen && (cursor?.file ?? SCRIPT_FILE) === SCRIPT_FILE) showFile(file);
  }, [file]);
}

/** The output shows the command that is being edited. */
function useCommandAtCursor(): void {
  const line = useStore(({ cursor }) => (cursor?.file === SCRIPT_FILE ? cursor.line : undefined));
  const script = useStore(({ workspace }) => workspace.files[SCRIPT_FILE]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: typing can start a command on the same line
  useEffect(() => {
    if (line === undefined) return;
    let isCurrent = true;
    call('commandAtLine', line).then(
      (key) => isCurrent && key !== undefined && key !== useTraceView.getState().point && goTo(key),
      // The build reports a worker that failed.
      () => {},
    );
    return () => {
      isCurrent = false;
    };
  }, [line, script]);
}
