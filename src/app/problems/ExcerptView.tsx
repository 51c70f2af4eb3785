import type { ReactNode } from 'react';
import type { Excerpt } from '../../engine/api.ts';
import { contentIn } from '../../engine/exports/files.ts';
import { reveal } from '../store/actions.ts';
import { useBuild } from '../store/build.ts';
import { useStore } from '../store/store.ts';
import { withoutBom } from '../ui/line-edits.ts';
import { Prose } from '../ui/Prose.tsx';
import { lastTwoSteps } from '../ui/paths.ts';
import './ExcerptView.css';

const MOST_AROUND = 120;

/** The first line of a place, with the text at fault underlined. */
export function ExcerptView({ excerpt, primary }: { excerpt: Excerpt; primary: boolean }): ReactNode {
  const { file, line, column, endLine, endColumn, label } = excerpt;
  const files = useBuild(({ diagnosed }) => diagnosed?.files) ?? useStore.getState().workspace.files;
  const content = contentIn(files, file);
  if (typeof content !== 'string') return null;

  const text = withoutBom(content).split(/\r\n?|\n/, line)[line - 1] ?? '';
  const end = endLine === line ? endColumn - 1 : text.length;
  return (
    <button type="button" className="excerpt" data-primary={primary} onClick={() => reveal(excerpt)}>
      <span className="excerpt-place" title={file}>
        {lastTwoSteps(file)}:{line}
      </span>
      <code>
        {text
          .slice(0, column - 1)
          .slice(-MOST_AROUND)
          .trimStart()}
        <mark>{text.slice(column - 1, end).slice(0, 2 * MOST_AROUND)}</mark>
        {text.slice(end, end + MOST_AROUND)}
      </code>
      {label && <Prose text={label} />}
    </button>
  );
}
