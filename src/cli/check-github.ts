// A check as workflow commands, which GitHub Actions shows beside the lines of a pull request.
import type { CheckDiagnostic } from '../engine/api.ts';
import { fullText } from './check-text.ts';
import { printable } from './terminal.ts';

const COMMANDS = { error: 'error', warning: 'warning', note: 'notice' };

export function annotationsOf(diagnostics: readonly CheckDiagnostic[], pathOf: (file: string) => string): string {
  return diagnostics
    .map((diagnostic) => {
      const { severity, code, file, line, endLine, column, endColumn } = diagnostic;
      const place = line === endLine ? { col: column, endColumn } : { endLine };
      const properties = Object.entries({ file: pathOf(file), line, ...place, title: code }).map(
        ([name, value]) => `${name}=${escaped(String(value), /[%\r\n:,]/g)}`,
      );
      return `::${COMMANDS[severity]} ${properties.join(',')}::${escaped(fullText(diagnostic), /[%\r\n]/g)}\n`;
    })
    .join('');
}

function escaped(text: string, special: RegExp): string {
  return printable(text.replace(special, encodeURIComponent));
}
