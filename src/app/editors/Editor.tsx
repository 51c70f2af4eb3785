import { FileDigit } from 'lucide-react';
import { type ReactNode, Suspense, useState } from 'react';
import { create } from 'zustand';
import { contentIn, textIn } from '../../engine/exports/files.ts';
import { useBuild } from '../store/build.ts';
import { useStore } from '../store/store.ts';
import { Code } from '../ui/Code.tsx';
import { lazy } from '../ui/lazy.ts';
import { withoutBom } from '../ui/line-edits.ts';
import { plural } from '../ui/plural.ts';
import './Editor.css';

const MonacoEditor = lazy(() => import('./MonacoEditor.tsx'));

/** Monaco is three times the size of the rest of the app, so it loads after the first output, or after 3 seconds. */
const useMonacoWanted = create<boolean>(() => false);
const wantMonaco = (): void => useMonacoWanted.setState(true);
const stopWaiting = useBuild.subscribe(({ built, diagnosed }) => {
  if (!built && !diagnosed) return;
  stopWaiting();
  setTimeout(wantMonaco, 100);
});
setTimeout(wantMonaco, 3000);

/** Edits one file of the open workspace. It fills its parent. */
export function Editor({ path }: { path: string }): ReactNode {
  const binarySize = useStore(({ workspace }) => {
    const content = contentIn(workspace.files, path);
    return typeof content === 'object' ? content.length : undefined;
  });
  if (binarySize === undefined) return <TextEditor path={path} />;
  return (
    <div className="pane-empty">
      <FileDigit size={20} aria-hidden />
      <p>
        Binary file, {plural(binarySize, 'byte')}. It is not UTF-8 text, so it is used as it is and cannot be edited
        here.
      </p>
    </div>
  );
}

function TextEditor({ path }: { path: string }): ReactNode {
  const wanted = useMonacoWanted();
  const [ready, setReady] = useState(false);
  return (
    <div className="editor" onPointerDown={wantMonaco}>
      {!ready && <Placeholder path={path} />}
      <Suspense>{wanted && <MonacoEditor path={path} onReady={() => setReady(true)} />}</Suspense>
    </div>
  );
}

const SCREENFUL = 80;

/** Shows the text until Monaco has loaded, in the same position, so that nothing jumps. */
function Placeholder({ path }: { path: string }): ReactNode {
  const text = useStore(({ workspace }) => textIn(workspace.files, path));
  return (
    <div className="editor-look-alike">
      {withoutBom(text)
        .split(/\r?\n/, SCREENFUL)
        .map((line, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a line is its position
          <div key={index} data-line={index + 1}>
            <Code text={line} />
          </div>
        ))}
    </div>
  );
}
