// Monaco, with only the features in use, set up once for every editor.
import { loader } from '@monaco-editor/react';
import * as monaco from 'monaco-editor/editor';
import { conf } from 'monaco-editor/languages/definitions/yaml/yaml';
import { tokensOf } from '../ui/yaml-tokens.ts';
import { INDENT_RULES } from './indentation.ts';
import { assistEditing } from './language/providers.ts';
import { showDiagnostics } from './markers.ts';
import { bindModels } from './models.ts';
import { followColorScheme, token } from './theme.ts';
import 'monaco-editor/editor/contrib/suggest/browser/suggestController';
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';
import 'monaco-editor/features/clipboard/register';
import 'monaco-editor/features/codeAction/register';
import 'monaco-editor/features/codeEditor/register';
import 'monaco-editor/features/codicon/register';
import 'monaco-editor/features/comment/register';
import 'monaco-editor/features/find/register';
import 'monaco-editor/features/gotoError/register';
import 'monaco-editor/features/hover/register';
import 'monaco-editor/features/linesOperations/register';
import 'monaco-editor/features/multicursor/register';
import 'monaco-editor/features/unicodeHighlighter/register';
import 'monaco-editor/features/wordOperations/register';

export const OPTIONS: monaco.editor.IStandaloneEditorConstructionOptions = {
  fontFamily: token('font-code'),
  fontSize: Number.parseFloat(token('size-code')),
  lineHeight: Number.parseFloat(token('code-line')),
  padding: { top: 6, bottom: 6 },
  lineNumbersMinChars: 5,
  lineDecorationsWidth: 14,
  tabSize: 2,
  detectIndentation: false,
  // A plain textarea, which password managers, screen readers and test tools all understand.
  editContext: false,
  fixedOverflowWidgets: true,
  folding: false,
  contextmenu: false,
  minimap: { enabled: false },
  guides: { indentation: false },
  matchBrackets: 'never',
  overviewRulerLanes: 0,
  renderLineHighlightOnlyWhenFocus: true,
  scrollBeyondLastLine: false,
  scrollbar: {
    verticalScrollbarSize: 8,
    horizontalScrollbarSize: 8,
    useShadows: false,
    alwaysConsumeMouseWheel: false,
  },
  wordBasedSuggestions: 'off',
  quickSuggestions: { other: true, strings: true },
  unusualLineTerminators: 'off',
  unicodeHighlight: { ambiguousCharacters: false },
};

const STATELESS: monaco.languages.IState = { clone: () => STATELESS, equals: () => true };

self.MonacoEnvironment = { getWorker: () => new EditorWorker() };
// By default, the React binding fetches Monaco from a CDN.
loader.config({ monaco });

monaco.languages.register({ id: 'yaml' });
monaco.languages.setLanguageConfiguration('yaml', {
  ...conf,
  colorizedBracketPairs: [],
  onEnterRules: INDENT_RULES.map(({ beforeText, spaces }) => ({
    beforeText,
    action: { indentAction: monaco.languages.IndentAction.None, appendText: ' '.repeat(spaces) },
  })),
});
monaco.languages.setTokensProvider('yaml', {
  getInitialState: () => STATELESS,
  tokenize: (line) => ({
    endState: STATELESS,
    tokens: tokensOf(line).map(({ kind, start }) => ({ scopes: kind, startIndex: start })),
  }),
});

followColorScheme();
bindModels();
showDiagnostics();
assistEditing();
