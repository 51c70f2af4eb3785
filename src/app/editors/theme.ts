import { editor } from 'monaco-editor/editor';

export const THEME = 'patchlab';

const TOKEN_COLORS = {
  '': 'text',
  key: 'code-key',
  string: 'code-string',
  constant: 'code-constant',
  comment: 'code-comment',
  punctuation: 'code-comment',
};

const COLORS = {
  focusBorder: 'accent',
  'editor.background': 'bg',
  'editor.foreground': 'text',
  'editor.lineHighlightBackground': 'bg-subtle',
  'editor.lineHighlightBorder': 'bg-subtle',
  'editor.selectionBackground': 'selection',
  'editor.inactiveSelectionBackground': 'accent-soft',
  'editorCursor.foreground': 'accent',
  'editorLineNumber.foreground': 'text-muted',
  'editorLineNumber.activeForeground': 'text-muted',
  'editorLineNumber.dimmedForeground': 'text-muted',
  'editorError.foreground': 'removed',
  'editorWarning.foreground': 'warning',
  'editorInfo.foreground': 'accent',
  'scrollbarSlider.background': 'border',
  'scrollbarSlider.hoverBackground': 'border-strong',
  'editorWidget.background': 'bg-raised',
  'editorWidget.border': 'border-strong',
  'editorHoverWidget.statusBarBackground': 'bg-subtle',
  'editorSuggestWidget.selectedBackground': 'accent-soft',
  'editorSuggestWidget.selectedForeground': 'text',
  'editorSuggestWidget.selectedIconForeground': 'text',
  'editorSuggestWidget.focusHighlightForeground': 'accent',
  'list.highlightForeground': 'accent',
  'textLink.foreground': 'accent',
};

/** The value of a design token. */
export function token(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** Monaco needs six-digit colours, but the CSS minifier shortens `#ffffff` to `#fff`. */
function color(name: string): string {
  return token(name).replace(/^#(.)(.)(.)$/, '#$1$1$2$2$3$3');
}

export function followColorScheme(): void {
  const dark = matchMedia('(prefers-color-scheme: dark)');
  const define = (): void =>
    editor.defineTheme(THEME, {
      base: dark.matches ? 'vs-dark' : 'vs',
      inherit: false,
      rules: Object.entries(TOKEN_COLORS).map(([scope, name]) => ({ token: scope, foreground: color(name) })),
      colors: Object.fromEntries(Object.entries(COLORS).map(([part, name]) => [part, color(name)])),
    });
  define();
  dark.addEventListener('change', define);
}
