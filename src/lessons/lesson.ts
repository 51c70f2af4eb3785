import type { PatchType } from '../engine/api.ts';
import type { Tool } from '../engine/exports/trace.ts';
import { DEFAULTS, type Workspace } from '../workspace/workspace.ts';

/** Texts by path. */
export type Texts = Readonly<Record<string, string>>;

/** Its prose puts code between backticks. An answer is right when it prints, or stores, what `solution` does. */
export interface Lesson {
  /** The end of its URL, and what progress is saved under. */
  readonly id: string;
  readonly title: string;
  /** A `kubectl` lesson patches a cluster that holds `resource.yaml`. A `cluster` lesson runs `commands.sh`. */
  readonly tool: Tool | 'cluster';
  /** For a lesson that is built as Flux would build it. */
  readonly via?: readonly string[];
  /** The type of patch that the task asks for. Without it, any will do. */
  readonly type?: PatchType;
  readonly paragraphs: readonly string[];
  /** A few lines of YAML that show the idea on other data than the task's. */
  readonly sample?: string;
  /** Asked about the files as they start, before their result is shown. */
  readonly prediction?: Prediction;
  readonly task: string;
  readonly hint: string;
  /** Shown once the task is done. */
  readonly takeaway: string;
  /** The base, which an answer must leave alone. */
  readonly given: Texts;
  /** The learner's files. */
  readonly start: Texts;
  /** The files that a solution changes or adds. */
  readonly solution: Texts;
  /** Where `solution` needs `createParent`: the same result from the real tool. No other lesson takes that key. */
  readonly stockSolution?: Texts;
  /** The task leaves the order of list items open. */
  readonly anyOrder?: boolean;
  /** Another base, on which a right answer also does what the solution does, be that to fail. */
  readonly otherBase?: { readonly given: Texts; readonly described: string };
}

export interface Prediction {
  readonly question: string;
  readonly choices: readonly string[];
  /** A position in `choices`. */
  readonly answer: number;
  readonly why: string;
}

/** The lesson as it starts, with `changes` laid over it. */
export function workspaceOf({ tool, via, type, given, start }: Lesson, changes: Texts = {}): Workspace {
  return {
    ...DEFAULTS,
    mode: tool,
    ...(via && { via }),
    ...(tool === 'kubectl' && { server: true }),
    patchType: type ?? DEFAULTS.patchType,
    files: { ...given, ...start, ...changes },
  };
}
