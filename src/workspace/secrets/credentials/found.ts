/** Offsets into the text that was searched. */
export interface Found {
  readonly start: number;
  readonly end: number;
  /** For the user, such as "a private key". */
  readonly what: string;
}
