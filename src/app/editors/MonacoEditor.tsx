import { Editor } from '@monaco-editor/react';
import { type editor, KeyCode, Range } from 'monaco-editor/editor';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { textIn } from '../../engine/exports/files.ts';
import { type Reveal, useStore } from '../store/store.ts';
import { withoutBom } from '../ui/line-edits.ts';
import { useNarrow } from '../ui/use-narrow.ts';
import { insertTextWhole, letEnterEndValues, letTabLeave, undoThroughStore } from './keys.ts';
import { pathOf, uriOf } from './models.ts';
import { OPTIONS } from './monaco.ts';
import { THEME } from './theme.ts';

/** The reveals that were carried out already. Coming back to a tab must not repeat them. */
const handled = new WeakSet<Reveal>();

export default function MonacoEditor({ path, onReady }: { path: string; onReady(): void }): ReactNode {
  const [view, setView] = useState<editor.IStandaloneCodeEditor>();
  useStore((state) => state.session);
  const revealed = useStore(({ revealed }) => (revealed?.place.file === path ? revealed : undefined));
  const isInColumn = useStore(({ workspace }) => workspace.mode === 'compare');
  const narrow = useNarrow() || isInColumn;
  const options = useMemo(
    (): typeof OPTIONS => ({
      ...OPTIONS,
      wordWrap: narrow ? 'on' : 'off',
      wrappingIndent: 'indent',
      ariaLabel: `${path}. Press Escape, then Tab, to leave the editor.`,
    }),
    [path, narrow],
  );

  useEffect(() => (view && revealed ? show(view, revealed) : undefined), [view, revealed]);

  return (
    <div>
      <Editor
        path={uriOf(path).toString()}
        defaultValue={withoutBom(textIn(useStore.getState().workspace.files, path))}
        defaultLanguage="yaml"
        theme={THEME}
        options={options}
        loading={null}
        keepCurrentModel
        onMount={(mounted: editor.IStandaloneCodeEditor) => {
          letTabLeave(mounted);
          letEnterEndValues(mounted);
          insertTextWhole(mounted);
          undoThroughStore(mounted);
          reportCursor(mounted);
          mounted.layout();
          highlightAtOnce(mounted);
          mounted.render();
          setView(mounted);
          onReady();
        }}
      />
    </div>
  );
}

/** Highlights the line until the next key or click. Returns a function that removes the highlight. */
function show(view: editor.ICodeEditor, revealed: Reveal): (() => void) | undefined {
  if (handled.has(revealed) || revealed.place.line === 0) return undefined;
  handled.add(revealed);
  const { place, focus } = revealed;
  view.revealLineInCenterIfOutsideViewport(place.line);
  if (focus) {
    view.setPosition({ lineNumber: place.line, column: 'column' in place ? place.column : 1 });
    view.focus();
  }
  const mark = view.createDecorationsCollection([
    { range: new Range(place.line, 1, place.line, 1), options: { isWholeLine: true, className: 'editor-revealed' } },
  ]);
  const listeners = [view.onKeyDown(() => mark.clear()), view.onMouseDown(() => mark.clear())];
  return () => {
    mark.clear();
    for (const listener of listeners) listener.dispose();
  };
}

/** By default Monaco tokenizes when the page is idle, and until then Enter ignores the indentation rules. */
function highlightAtOnce(view: editor.ICodeEditor): void {
  view.handleInitialized?.();
  view.onDidChangeModel(() => view.handleInitialized?.());
  view.onKeyDown(({ keyCode }) => keyCode === KeyCode.Enter && view.handleInitialized?.());
}

function reportCursor(view: editor.ICodeEditor): void {
  const report = (): void => {
    const model = view.getModel();
    const file = model ? pathOf(model) : undefined;
    const line = view.getPosition()?.lineNumber;
    const { cursor } = useStore.getState();
    if (!view.hasTextFocus() || file === undefined || !line) return;
    if (cursor?.file !== file || cursor.line !== line) useStore.setState({ cursor: { file, line } });
  };
  view.onDidChangeCursorPosition(report);
  view.onDidFocusEditorText(report);
  view.onDidBlurEditorText(() => useStore.setState({ cursor: undefined }));
}
