import { ChevronsUpDown } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { View } from '../../workspace/workspace.ts';
import { Code } from '../ui/Code.tsx';
import { commonEnds } from '../ui/common-ends.ts';
import { plural } from '../ui/plural.ts';
import { changeCounts, type FoldRow, type LineRow, linesOf, type Row, type Side, type TextDiff } from './rows.ts';
import './DiffRow.css';

/** What a row holds. `position` is the row's own, which in plain YAML is also its line's. */
export const DiffRow = memo(function DiffRow({
  row,
  view,
  position,
}: {
  row: Row;
  view: View;
  position: number;
}): ReactNode {
  if (row.kind === 'separator') return <Line text="---" number={position + 1} />;
  if (row.kind !== 'line') return row.kind === 'header' ? <Header row={row} /> : <Hidden count={row.count} />;
  if (view === 'yaml') return <Line text={linesOf(row.diff).after[row.after as number] ?? ''} number={position + 1} />;
  if (view === 'diff') return <SideOf row={row} side={row.after === undefined ? 'before' : 'after'} />;
  return (
    <>
      <SideOf row={row} side="before" />
      <SideOf row={row} side="after" />
    </>
  );
});

function Header({ row: { diff, count } }: { row: FoldRow }): ReactNode {
  return (
    <span className="diff-header">
      {diff.kind && <span className="muted">{diff.kind}</span>} <strong className="truncate">{diff.name}</strong>{' '}
      {diff.namespace && <span className="muted truncate">in {diff.namespace}</span>} <ChangeSummary diff={diff} />
      {count > 0 && <Hidden count={count} />}
    </span>
  );
}

export function ChangeSummary({ diff }: { diff: TextDiff }): ReactNode {
  const { added, removed } = changeCounts(diff);
  if (diff.status === 'unchanged') return null;
  if (diff.status !== 'changed') return <span className={`badge diff-status-${diff.status}`}>{diff.status}</span>;
  return (
    <span className="diff-counts">
      {added > 0 && <span className="diff-count-added">+{added}</span>}{' '}
      {removed > 0 && <span className="diff-count-removed">−{removed}</span>}
    </span>
  );
}

function Hidden({ count }: { count: number }): ReactNode {
  return (
    <span className="diff-hidden">
      <ChevronsUpDown size={12} aria-hidden />
      {plural(count, 'unchanged line')}
    </span>
  );
}

function SideOf({ row, side }: { row: LineRow; side: Side }): ReactNode {
  const index = row[side];
  if (index === undefined) return <span className="diff-line" data-absent />;
  const lines = linesOf(row.diff);
  const otherSide = side === 'after' ? 'before' : 'after';
  const partner = row.changed ? lines[otherSide][row.partner ?? row[otherSide] ?? -1] : undefined;
  const change = side === 'after' ? 'ins' : 'del';
  return (
    <Line
      text={lines[side][index] ?? ''}
      number={index + 1}
      change={row.changed ? change : undefined}
      partner={partner}
    />
  );
}

const Line = memo(function Line({
  text,
  number,
  change,
  partner,
}: {
  text: string;
  number: number;
  change?: 'ins' | 'del';
  partner?: string;
}): ReactNode {
  const Text = change ?? 'span';
  const differing = partner === undefined ? undefined : differingWords(text, partner);
  return (
    <span className="diff-line" data-number={number} data-change={change}>
      <Text className="diff-text">
        {differing && (
          <span className="diff-words" style={{ left: `${differing.start}ch`, width: `${differing.length}ch` }} />
        )}
        <Code text={text} />
      </Text>
    </span>
  );
});

/** The part of `text` that differs from the line that it replaces, if both are the same field. */
function differingWords(text: string, partner: string): { start: number; length: number } | undefined {
  const [words, others] = [text.split(/\b/, 200), partner.split(/\b/, 200)];
  const { head, tail } = commonEnds(words, others);
  const same = words.slice(0, head).join('');
  return same.includes(':')
    ? { start: same.length, length: words.slice(head, words.length - tail).join('').length }
    : undefined;
}
