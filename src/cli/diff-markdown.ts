// A diff as Markdown for a pull request. Users' text stands only in code, where it cannot be a link, a mention or HTML.
import { counted } from '../engine/exports/support.ts';
import type { Section } from './diff-sections.ts';
import { oneLine } from './explanation.ts';

/** GitHub refuses a comment of more than 65,536 characters. */
const LONGEST = 60_000;
const MOST_LINES = 100;
const MOST_BUILDS = 50;
const WIDEST_LINE = 300;

export function markdownOf(summary: string, sections: readonly Section[]): string {
  let markdown = `### Patchlab: ${summary}\n`;
  for (const [index, section] of sections.entries()) {
    const next = `\n${sectionText(section)}\n`;
    if (markdown.length + next.length > LONGEST)
      return `${markdown}\nLeft out for length: ${counted(sections.length - index, 'more section')}. \`patchlab diff\` prints them all.\n`;
    markdown += next;
  }
  return markdown;
}

function sectionText({ label, subject, builds, lines }: Section): string {
  const shown = lines.map(
    ({ sign, text }) => `${sign} ${oneLine(text.length > WIDEST_LINE ? `${text.slice(0, WIDEST_LINE)}…` : text)}`,
  );
  const body = firstOf(shown, MOST_LINES).join('\n');
  const fence = backticksAround(body, 3);
  return [
    `**${label}**${subject && ` ${inline(subject)}`}`,
    `${counted(builds.length, 'build')}: ${firstOf(builds.map(inline), MOST_BUILDS).join(', ')}`,
    `${fence}diff\n${body}\n${fence}`,
  ].join('\n\n');
}

function firstOf(texts: readonly string[], most: number): readonly string[] {
  return texts.length > most ? [...texts.slice(0, most), `and ${texts.length - most} more`] : texts;
}

function backticksAround(text: string, fewest: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), fewest));
}

function inline(text: string): string {
  const [marks, space] = [backticksAround(text, 1), text.includes('`') ? ' ' : ''];
  return `${marks}${space}${oneLine(text)}${space}${marks}`;
}
