import type { ToolInput } from '../stages.ts';

export type Speaker = 'kustomize' | 'kubectl' | 'server' | 'flux' | 'argocd' | 'patchlab';

/** One cause of a diagnostic. A code may have several. Its texts put code between backticks. */
export interface Entry {
  readonly code: string;
  readonly title: string;
  /** The cause, then the way out. */
  readonly explanation: string;
  /** What each of them prints, with `…` for the parts that vary. */
  readonly messages?: Partial<Record<Speaker, readonly string[]>>;
  /**
   * A regular expression. Of the entries that share a message, those whose sign the pasted text shows come first. An
   * entry with a sign and no messages is a possible cause of any message that shows the sign.
   */
  readonly sign?: string;
  /** An input that draws this code. It is a function so that the engine's bundles can drop the entry. */
  readonly example: () => ToolInput;
}

export interface Section {
  readonly title: string;
  /** One list for each code. */
  readonly entries: readonly (readonly Entry[])[];
}
