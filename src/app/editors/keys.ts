import { type editor, KeyCode } from 'monaco-editor/editor';
import { handleUndoKey } from '../store/undo-keys.ts';
import { suggestsKeys } from './language/providers.ts';

const LIST_KEYS = [KeyCode.DownArrow, KeyCode.UpArrow, KeyCode.PageDown, KeyCode.PageUp];
const MODIFIERS = [KeyCode.Shift, KeyCode.Ctrl, KeyCode.Alt, KeyCode.Meta];

/** Tab indents once someone works in the editor. On the way through, and after Escape, it moves the focus. */
export function letTabLeave(view: editor.ICodeEditor): void {
  const tabMovesFocus = (tabFocusMode: boolean): void => view.updateOptions({ tabFocusMode });
  tabMovesFocus(true);
  view.onDidBlurEditorText(() => tabMovesFocus(true));
  view.onMouseUp(() => tabMovesFocus(false));
  view.onKeyDown(({ keyCode }) => {
    if (keyCode !== KeyCode.Tab && !MODIFIERS.includes(keyCode)) tabMovesFocus(keyCode === KeyCode.Escape);
  });
}

/**
 * Enter takes a suggestion that the user went to, or that completes the name of a field. After a value it starts a new
 * line, since `web` is a whole name even where `web-frontend` is suggested. Tab takes any suggestion.
 */
export function letEnterEndValues(view: editor.ICodeEditor): void {
  let isChoosing = false;
  view.onKeyDown(({ keyCode, ctrlKey }) => {
    if (keyCode === KeyCode.Enter) {
      const { lineNumber = 1, column = 1 } = view.getPosition() ?? {};
      const before =
        view
          .getModel()
          ?.getLineContent(lineNumber)
          .slice(0, column - 1) ?? '';
      const completesKey = suggestsKeys() && /^[\s-]*[\w$]+$/.test(before);
      view.updateOptions({ acceptSuggestionOnEnter: isChoosing || completesKey ? 'smart' : 'off' });
    }
    isChoosing = LIST_KEYS.includes(keyCode) || (ctrlKey && keyCode === KeyCode.Space);
  });
}

/** Sends undo to the store. Monaco's history covers one file, but a fix may change several. */
export function undoThroughStore(view: editor.ICodeEditor): void {
  view.onKeyDown((event) => {
    if (handleUndoKey(event.browserEvent)) event.stopPropagation();
  });
}

/** Dictation and text expanders insert a whole text at once. Monaco would type it key by key, indenting every line. */
export function insertTextWhole(view: editor.ICodeEditor): void {
  view.getContainerDomNode().addEventListener('beforeinput', (event) => {
    if (event.inputType !== 'insertText' || !event.data || event.data.length === 1) return;
    if (!(event.target as Element).matches('.inputarea')) return;
    event.preventDefault();
    view.trigger('keyboard', 'paste', { text: event.data });
  });
}
