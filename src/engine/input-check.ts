// Checks a library caller's input at run time, since JavaScript callers are not bound by the types. Bad input gives a
// Result, never an exception.
import type { Result } from './api.ts';
import { KUSTOMIZE_SCHEMA } from './schema/builtin.ts';
import { isRecord, type Stage } from './stage.ts';
import { STAGES, type ToolInput, type ToolName } from './stages.ts';
import { NOWHERE } from './yaml/node.ts';

/** Returns the input in the form that the engine runs, or a message that says what is wrong with it. */
export function checkedInput(tool: ToolName, input: unknown): ToolInput | string {
  const stage = STAGES[tool] as Stage<unknown, ToolInput> as Stage<Record<string, unknown>, ToolInput>;
  const given = isRecord(input) ? input : {};
  for (const [field, expectation] of Object.entries(stage.expects)) {
    if (expectation && !expectation[1](given[field])) return `\`${field}\` must be ${expectation[0]}`;
  }
  return stage.inputOf(given);
}

export function refusal(message: string): Result {
  const place = { file: '', line: 1, column: 1, endLine: 1, endColumn: 1, label: '' };
  const why = 'The call is at fault, and no file was read.';
  const root = { kind: 'layer', dir: '.', component: false, at: NOWHERE, children: [], failed: true } as const;
  const input = { tool: 'kustomize', files: {} } as const;
  return {
    exit: 1,
    stdout: '',
    stderr: `Error: ${message}\n`,
    explain: () => [
      { code: 'invalid-input', severity: 'error', message, ...place, why, related: [], notes: [], fixes: [] },
    ],
    origins: () => [],
    trace: { tool: 'kustomize', input, root, output: [], schema: KUSTOMIZE_SCHEMA, filesRead: new Set() },
  };
}
