// A diff as text for a terminal.
import { counted } from '../engine/exports/support.ts';
import type { Section } from './diff-sections.ts';
import { oneLine } from './explanation.ts';

const COLOURS = { '-': '31', '+': '32', ' ': '0', heading: '1', builds: '2' };

export function textOf(sections: readonly Section[], colour: boolean): string {
  const paint = (name: keyof typeof COLOURS, text: string): string =>
    colour ? `\x1b[${COLOURS[name]}m${oneLine(text)}\x1b[0m\n` : `${oneLine(text)}\n`;
  const parts = sections.flatMap(({ label, subject, builds, lines }) => [
    paint('heading', subject ? `${label}: ${subject}` : label),
    paint('builds', `  ${counted(builds.length, 'build')}: ${builds.join(', ')}`),
    ...lines.map(({ sign, text }) => paint(sign, `${sign} ${text}`)),
    '\n',
  ]);
  return parts.join('');
}
