// Keeps Monaco's models and the store's files the same. The store holds the text, and the one history of undo.

import { editor, type IRange, Range as MonacoRange, Uri } from 'monaco-editor/editor';
import type { Range } from '../../engine/api.ts';
import { contentIn, textIn } from '../../engine/exports/files.ts';
import { changedPaths } from '../../workspace/files.ts';
import { edit } from '../store/actions.ts';
import { type State, useStore } from '../store/store.ts';
import { commonEnds } from '../ui/common-ends.ts';
import { withLineEdits, withoutBom } from '../ui/line-edits.ts';

const SCHEME = 'workspace';

/** True while a change is copied between a model and the store, so that it is not copied back. */
let syncing = false;

/** The URI includes the session, so a file of another workspace gets a new model and a new scroll position. */
export function uriOf(path: string): Uri {
  return Uri.from({ scheme: SCHEME, authority: String(useStore.getState().session), path: `/${path}` });
}

/** Returns undefined if the model is not a file of the open workspace. */
export function pathOf({ uri }: editor.ITextModel): string | undefined {
  const path = uri.path.slice(1);
  return uri.toString() === uriOf(path).toString() ? path : undefined;
}

export function monacoRange({ line, column, endLine, endColumn }: Range): IRange {
  return new MonacoRange(line, column, endLine, endColumn);
}

export function bindModels(): void {
  editor.onDidCreateModel((model) => {
    model.onDidChangeContent(({ changes }) => {
      const path = pathOf(model);
      if (path === undefined) return;
      withoutEcho(() => edit(path, withLineEdits(textIn(useStore.getState().workspace.files, path), changes)));
    });
  });
  useStore.subscribe((state, before) => withoutEcho(() => updateModels(state, before)));
}

function withoutEcho(run: () => void): void {
  if (syncing) return;
  syncing = true;
  try {
    run();
  } finally {
    syncing = false;
  }
}

function updateModels({ workspace: { files } }: State, before: State): void {
  if (files === before.workspace.files) return;
  const changed = new Set(changedPaths(before.workspace.files, files));
  for (const model of editor.getModels().filter(({ uri }) => uri.scheme === SCHEME)) {
    const path = pathOf(model);
    const text = path === undefined ? undefined : contentIn(files, path);
    if (typeof text === 'string' && changed.has(path as string)) setText(model, withoutBom(text));
    else if (typeof text !== 'string' && !model.isAttachedToEditor()) model.dispose();
  }
}

/** Replaces only what differs, which keeps the scroll position, and leaves the cursor after it. */
function setText(model: editor.ITextModel, wanted: string): void {
  const old = model.getValue(editor.EndOfLinePreference.LF);
  const text = wanted.replace(/\r\n?/g, '\n');
  model.setEOL(wanted.includes('\r\n') ? editor.EndOfLineSequence.CRLF : editor.EndOfLineSequence.LF);
  const { head, tail } = commonEnds(old, text);

  const range = MonacoRange.fromPositions(positionIn(old, head), positionIn(old, old.length - tail));
  model.applyEdits([{ range, text: text.slice(head, text.length - tail) }]);
  for (const view of editor.getEditors()) {
    if (view.getModel() === model) view.setPosition(positionIn(text, text.length - tail));
  }
}

function positionIn(text: string, offset: number): { lineNumber: number; column: number } {
  const lines = text.slice(0, offset).split('\n');
  return { lineNumber: lines.length, column: (lines.at(-1) as string).length + 1 };
}
