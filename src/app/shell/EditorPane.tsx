import { Ellipsis, Plus } from 'lucide-react';
import { type ComponentType, type ReactNode, useMemo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { baseName, dirName, isStandIn } from '../../engine/exports/files.ts';
import { ConvertButton } from '../author/Author.tsx';
import { Editor } from '../editors/Editor.tsx';
import { askToAdd, fileMenu } from '../files/file-actions.ts';
import { UnreadNotice } from '../files/UnreadNotice.tsx';
import { FileSeverity } from '../fixes/SeverityIcon.tsx';
import { useStore } from '../store/store.ts';
import { type Role, showFile, useTabs } from '../store/tabs.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Menu } from '../ui/Menu.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Pane } from '../ui/Pane.tsx';
import { Tabs } from '../ui/Tabs.tsx';

/** Files beyond this many get no tab, and are opened from the file tree. */
const MOST_TABS = 30;

const WORDS: Record<Role, { add: string; none: string }> = {
  Kustomization: { add: 'Add a kustomization', none: 'This folder has no kustomization.' },
  Resources: { add: 'Add a resource file', none: 'The kustomization lists no resource files.' },
  Patches: { add: 'Add a patch file', none: 'The kustomization lists no patch files.' },
};

interface Props {
  name: Role;
  /** Takes the place of the notice about a file that the build does not read. */
  Notice?: ComponentType<{ path: string }>;
  /** What it says when it has no file. */
  none?: string;
}

export function EditorPane({ name, Notice: FileNotice, none = WORDS[name].none }: Props): ReactNode {
  const { roles, outlined } = useTabs(useShallow(({ roles, outlined }) => ({ roles, outlined })));
  const chosen = useTabs(({ active }) => active[name]);
  const named = useMemo(() => [...roles].filter(([, role]) => role === name).map(([path]) => path), [roles, name]);
  const paths = useStore(useShallow(({ workspace }) => named.filter((path) => Object.hasOwn(workspace.files, path))));
  const path = chosen !== undefined && paths.includes(chosen) ? chosen : paths[0];
  const shown = paths.filter((other, index) => index < MOST_TABS || other === path);
  const isUnread = useTabs(({ named }) => outlined && path !== undefined && !named.has(path));
  const { add } = WORDS[name];

  const tabs = shown.map((file) => ({
    value: file,
    title: file,
    label: (
      <>
        {labelAmong(shown, file)}
        <FileSeverity path={file} />
      </>
    ),
  }));

  return (
    <Pane
      name={name}
      header={
        <>
          <Tabs label={`${name} files`} value={path} tabs={tabs} onChange={(file) => showFile(file)} />
          <span className="spacer" />
          {path !== undefined && name !== 'Resources' && <ConvertButton file={path} />}
          <IconButton icon={Plus} label={add} onClick={() => askToAdd(name)} />
          {path !== undefined && <Menu iconOnly icon={Ellipsis} label={`Actions for ${path}`} items={fileMenu(path)} />}
        </>
      }
    >
      {path !== undefined && isStandIn(path) && (
        <Notice banner>
          A stand-in: pasted output that takes the place of an entry which cannot run in a browser.
        </Notice>
      )}
      {path !== undefined && FileNotice && <FileNotice key={path} path={path} />}
      {path !== undefined && isUnread && !FileNotice && <UnreadNotice key={path} path={path} />}
      {path !== undefined && <Editor path={path} />}
      {path === undefined && outlined && (
        <div className="pane-empty pane-empty-line">
          <p>{none}</p>
          <Button small icon={Plus} onClick={() => askToAdd(name)}>
            New file
          </Button>
        </div>
      )}
    </Pane>
  );
}

/** The file's name, with its folder where another tab has the same name. */
function labelAmong(paths: readonly string[], path: string): string {
  const name = baseName(path);
  const isShared = paths.some((other) => other !== path && baseName(other) === name);
  return isShared && path.includes('/') ? `${baseName(dirName(path))}/${name}` : name;
}
