// The comment after a key whose value starts on the next line, as in `volumes: # scratch`.
import type { Scalar, Span } from '../node.ts';

const AFTER_KEY = /[ \t]*:[ \t]+(#[^\r\n]*)/y;

export function commentAfter({ source, end, uncommented }: Scalar): Span | undefined {
  if (!source || uncommented) return undefined;
  AFTER_KEY.lastIndex = end;
  const comment = AFTER_KEY.exec(source.text)?.[1];
  return comment ? { source, start: AFTER_KEY.lastIndex - comment.length, end: AFTER_KEY.lastIndex } : undefined;
}

/** Marks a key as having lost its comment, as happens when kustomize writes the key again. */
export function withoutComment(key: Scalar): Scalar {
  return commentAfter(key) ? { ...key, uncommented: true } : key;
}
