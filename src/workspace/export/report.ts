import type { Engine, FileContent, Result } from '../../engine/api.ts';
import { confined } from '../confine.ts';
import { LINK_LENGTHS } from '../link/fragment.ts';
import { linkTo } from '../link/link.ts';
import { resultsOf } from '../run.ts';
import type { Shared } from '../share/share.ts';
import { VERSIONS } from '../versions.ts';
import { commandFor } from './command.ts';
import { usesCreateParent } from './stock.ts';

/**
 * A bug report in Markdown that is complete without its link. It is made only from the masked copy, so its output and
 * errors reveal nothing that the link does not.
 */
export function toReport(engine: Engine, shared: Shared, base: string): string {
  const workspace = confined(shared.workspace);
  const results = resultsOf(engine, workspace);
  const link = linkTo(workspace, base);
  const hasLink = link.length <= LINK_LENGTHS.browser;
  const notes = [
    `Reproduced with ${VERSIONS}.`,
    shared.maskedFiles.length > 0 && 'Secret values and credentials are masked.',
    shared.losses.length > 0 &&
      `This copy lacks a diagnostic or a fix that the original has: ${[...new Set(shared.losses.map(({ code }) => codeSpan(code)))].join(', ')}.`,
    results.some((result) => usesCreateParent(result.explain())) &&
      'It depends on `createParent`, which the real tools ignore.',
    hasLink && '[Open it in Patchlab][patchlab].',
  ];
  const files = Object.entries(workspace.files).map(
    ([path, content]) => `${codeSpan(path)}\n\n${fileBlock(path, content)}`,
  );
  const sections = [notes.filter(Boolean).join(' '), '### Files', ...files, ...results.flatMap(sectionsOn)];
  return `${[...sections, ...(hasLink ? [`[patchlab]: <${link}>`] : [])].join('\n\n')}\n`;
}

function sectionsOn(result: Result): string[] {
  const { exit, stdout, stderr, trace } = result;
  const isScript = trace.input.tool === 'cluster';
  const problems = result
    .explain()
    .map(({ severity, code, message, file, line }) => `${severity}[${code}]: ${message} (${file}:${line})`);
  return [
    '### Command',
    fenced('sh', commandFor(trace)),
    ...(isScript ? ['### Output', fenced('text', stdout)] : exit === 0 ? ['### Output', fenced('yaml', stdout)] : []),
    ...(stderr ? ['### Error output', fenced('text', stderr)] : []),
    ...(problems.length > 0 ? ['### Diagnosis of that output', fenced('text', problems.join('\n'))] : []),
  ];
}

function fileBlock(path: string, content: FileContent): string {
  if (typeof content !== 'string') return `(${content.length} bytes that are not UTF-8 text. The link has them.)`;
  return fenced(/\.json$/.test(path) ? 'json' : /\.ya?ml$|Kustomization$/.test(path) ? 'yaml' : 'text', content);
}

function fenced(language: string, text: string): string {
  const fence = backticksAround(text, 3);
  return `${fence}${language}\n${text.replace(/\n$/, '')}\n${fence}`;
}

function codeSpan(text: string): string {
  const marks = backticksAround(text, 1);
  return text.includes('`') ? `${marks} ${text} ${marks}` : `${marks}${text}${marks}`;
}

function backticksAround(text: string, fewest: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), fewest));
}
