import { Editor } from '@monaco-editor/react';
import { editor, MarkerSeverity, Range } from 'monaco-editor/editor';
import { type ReactNode, useEffect, useState } from 'react';
import type { OutputFixes } from '../../engine/exports/author.ts';
import { diffLines } from '../../engine/exports/trace.ts';
import { insertTextWhole, letTabLeave } from '../editors/keys.ts';
import { OPTIONS } from '../editors/monaco.ts';
import { THEME } from '../editors/theme.ts';

const EDITOR_OPTIONS = { ...OPTIONS, ariaLabel: 'Edited output. Press Escape, then Tab, to leave the editor.' };

interface Props {
  printed: string;
  text: string;
  unreadable: OutputFixes['unreadable'];
  /** The document that the cursor is to be in, from 0. */
  shown: number;
  onMove(shown: number): void;
  onChange(text: string): void;
}

const MARK_AFTER_MS = 150;

export function OutputEditor({ printed, text, unreadable, shown, onMove, onChange }: Props): ReactNode {
  const [view, setView] = useState<editor.IStandaloneCodeEditor>();

  useEffect(() => {
    if (!view || documentAtCursor(view) === shown) return;
    const lineNumber = (separatorLines(view)[shown - 1] ?? 0) + 1;
    view.setPosition({ lineNumber, column: 1 });
    view.setScrollTop(view.getTopForLineNumber(lineNumber - 1));
  }, [view, shown]);

  useEffect(() => {
    const model = view?.getModel();
    if (!model) return;
    const line = Math.min(unreadable?.line ?? 1, model.getLineCount());
    const marker = unreadable && {
      ...new Range(line, 1, line, model.getLineMaxColumn(line)),
      severity: MarkerSeverity.Error,
      message: unreadable.message,
    };
    editor.setModelMarkers(model, 'edited-output', marker ? [marker] : []);
  }, [view, unreadable]);

  const [marks, setMarks] = useState<editor.IEditorDecorationsCollection>();
  useEffect(() => {
    const timer = setTimeout(() => marks?.set(changedLines(printed, text)), MARK_AFTER_MS);
    return () => clearTimeout(timer);
  }, [marks, printed, text]);

  return (
    <div className="output-editor">
      <Editor
        defaultValue={text}
        defaultLanguage="yaml"
        theme={THEME}
        options={EDITOR_OPTIONS}
        loading={null}
        onChange={(value) => onChange(value ?? '')}
        onMount={(mounted: editor.IStandaloneCodeEditor) => {
          letTabLeave(mounted);
          insertTextWhole(mounted);
          mounted.focus();
          mounted.onDidChangeCursorPosition(() => onMove(documentAtCursor(mounted)));
          setMarks(mounted.createDecorationsCollection());
          setView(mounted);
        }}
      />
    </div>
  );
}

function separatorLines(view: editor.ICodeEditor): number[] {
  const matches = view.getModel()?.findMatches('^---$', false, true, true, null, false, Number.MAX_SAFE_INTEGER);
  return (matches ?? []).map(({ range }) => range.startLineNumber);
}

function documentAtCursor(view: editor.ICodeEditor): number {
  const cursor = view.getPosition()?.lineNumber ?? 1;
  return separatorLines(view).filter((line) => line < cursor).length;
}

function changedLines(printed: string, text: string): editor.IModelDeltaDecoration[] {
  return diffLines(printed, text).map(({ afterStart, added }) => ({
    range: new Range(afterStart + 1, 1, afterStart + Math.max(added, 1), 1),
    options: { isWholeLine: true, className: added > 0 ? 'output-edited' : 'output-removed-above' },
  }));
}
