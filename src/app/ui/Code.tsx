import { memo, type ReactNode } from 'react';
import { tokensOf } from './yaml-tokens.ts';
import './Code.css';

/** Limits the length of a line, which may be a megabyte of base64. */
const LONGEST_SHOWN = 2000;

/** One highlighted line of YAML. */
export const Code = memo(function Code({ text }: { text: string }): ReactNode {
  const shown = text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text;
  return tokensOf(shown).map(({ kind, start, text }) =>
    kind === 'plain' ? (
      text
    ) : (
      <span key={start} className={`code-${kind}`}>
        {text}
      </span>
    ),
  );
});
