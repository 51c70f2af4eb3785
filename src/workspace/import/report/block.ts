// The parts of a pasted report, and what a reader makes of them.
import type { FileContent } from '../../../engine/api.ts';
import type { Workspace } from '../../workspace.ts';
import type { Sort } from '../classify.ts';

export interface Block {
  readonly content: FileContent;
  readonly sort: Sort | 'command' | 'error' | 'listing' | 'link' | 'left out';
  readonly path?: string;
  /** Where `path` comes from: a sentence that mentions it, a label, a command that writes it, or the user. */
  readonly namedBy?: 'mention' | 'label' | 'command' | 'user';
  /** The line of prose above it. */
  readonly caption: string;
  /** The heading that it stands under. */
  readonly heading: string;
  /** Whether it is what a tool printed or should print. `maybe` is for a sentence with a word such as "expected". */
  readonly isOutput?: 'yes' | 'maybe';
}

/** A call of kustomize or kubectl. */
export interface Call {
  readonly words: readonly string[];
  readonly input?: string;
  readonly cwd: string;
  /** How many blocks came before it. */
  readonly after: number;
}

export interface Report {
  readonly blocks: readonly Block[];
  readonly calls: readonly Call[];
}

/** One way to make a workspace of a report. */
export interface Layout {
  readonly workspace: Workspace;
  /** The block that each file came from. The other files were made for it. */
  readonly sources: ReadonlyMap<string, Block>;
  /** The paths that it needs and the report does not show. */
  readonly missing: readonly string[];
  /** What was made up, in sentences. */
  readonly notes: readonly string[];
}

/** One thing that the reporter tried. Its first layout is the likeliest, and the rest are made only if asked for. */
export type Attempt = Iterable<Layout>;

/** Finds the attempts that use one tool. */
export type Reader = (report: Report) => Attempt[];

export function textOf({ content }: Block): string {
  return typeof content === 'string' ? content : '';
}

/** Whether it can be a file at all. */
export function isFile({ sort }: Block): boolean {
  return sort === 'kustomization' || sort === 'manifest' || sort === 'operations' || sort === 'other';
}

/** A path that is not ours to change. */
export function hasFixedPath({ namedBy }: Block): boolean {
  return namedBy === 'command' || namedBy === 'user';
}
