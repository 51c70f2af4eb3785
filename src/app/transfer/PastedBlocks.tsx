import { type ReactNode, useId, useState } from 'react';
import type { BlockPaths, BlockUse, Role } from '../../workspace/import/paste.ts';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Prose } from '../ui/Prose.tsx';
import type { Found } from '../worker/methods/transfer/read-paste.ts';

interface Props {
  found: Found;
  paths: BlockPaths;
  onChange(paths: BlockPaths): void;
}

const ROLES: Record<Role, string> = {
  command: 'Read as a command',
  error: 'Read as the error',
  output: 'Read as output',
  listing: 'Read as a folder listing',
  link: 'Read as a link',
  unused: 'Not used',
};
const UNUSED: BlockUse = { readAs: 'unused' };
const ROWS_AT_A_TIME = 100;
const LONGEST_SHOWN = 5000;

/** What became of each block of a pasted text. Typing a path makes a block that file, and clearing it leaves the block out. */
export function PastedBlocks({ found: { blocks, scenarios }, paths, onChange }: Props): ReactNode {
  const [chosen, choose] = useState(0);
  const [rows, setRows] = useState(ROWS_AT_A_TIME);
  const suggestions = useId();
  const scenario = scenarios[chosen] ?? scenarios[0];
  const wanted = new Set([...(scenario?.missing ?? []), ...Object.keys(scenario?.workspace.files ?? {})]);
  return (
    <section className="pasted-blocks" aria-label="Blocks">
      {scenario && scenario.notes.length > 0 && (
        <Notice>
          <Prose text={scenario.notes.join(' ')} />
        </Notice>
      )}
      <header>
        <span className="muted">How each block was read. Type a path to change it.</span>
        {Object.keys(paths).length > 0 && (
          <Button small onClick={() => onChange({})}>
            Reset
          </Button>
        )}
        {scenarios.length > 1 && (
          <select className="field" aria-label="Attempt" onChange={({ target }) => choose(target.selectedIndex)}>
            {scenarios.map((_, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: an attempt is its position
              <option key={index}>Attempt {index + 1}</option>
            ))}
          </select>
        )}
      </header>
      <ol>
        {blocks.slice(0, rows).map((text, index) => {
          const use = scenario?.uses[index] ?? UNUSED;
          return (
            // biome-ignore lint/suspicious/noArrayIndexKey: a block is its position
            <li key={index}>
              <details>
                <summary className="truncate">{firstWords(text)}</summary>
                <pre className="code-block">{text.slice(0, LONGEST_SHOWN)}</pre>
              </details>
              <input
                className="field"
                aria-label={`File for block ${index + 1}`}
                list={suggestions}
                spellCheck={false}
                value={paths[index] ?? ('path' in use ? use.path : '')}
                placeholder={ROLES['readAs' in use ? use.readAs : 'unused']}
                onChange={({ target }) => onChange({ ...paths, [index]: target.value })}
              />
            </li>
          );
        })}
      </ol>
      {blocks.length > rows && (
        <Button small onClick={() => setRows(rows + ROWS_AT_A_TIME)}>
          Show more blocks
        </Button>
      )}
      <datalist id={suggestions}>
        {[...wanted].slice(0, ROWS_AT_A_TIME).map((path) => (
          <option key={path} value={path} />
        ))}
      </datalist>
    </section>
  );
}

/** Summarises a block, leaving out lines that most blocks have, such as `apiVersion`. */
function firstWords(text: string): string {
  const lines = text.slice(0, 400).split('\n');
  const telling = lines.map((line) => line.trim()).filter((line) => !/^(apiVersion:.*|metadata:|---|)$/.test(line));
  return telling.join('  ') || '(no text)';
}
