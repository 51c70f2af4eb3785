// A check as a SARIF 2.1.0 log, for code scanning.
import type { CheckDiagnostic, Range } from '../engine/api.ts';
import { VERSION } from '../workspace/versions.ts';
import { fullText } from './check-text.ts';

export function sarifOf(diagnostics: readonly CheckDiagnostic[], pathOf: (file: string) => string): object {
  const codes = [...new Set(diagnostics.map(({ code }) => code))];
  const physicalLocation = ({ file, line, column, endLine, endColumn }: Range): object => ({
    artifactLocation: { uri: pathOf(file).split('/').map(encodeURIComponent).join('/') },
    region: { startLine: line, startColumn: column, endLine, endColumn },
  });
  const results = diagnostics.map((diagnostic) => ({
    ruleId: diagnostic.code,
    ruleIndex: codes.indexOf(diagnostic.code),
    level: diagnostic.severity,
    message: messageOf(fullText(diagnostic)),
    locations: [{ physicalLocation: physicalLocation(diagnostic) }],
    relatedLocations: diagnostic.related.map((excerpt, id) => ({
      id,
      physicalLocation: physicalLocation(excerpt),
      message: messageOf(excerpt.label),
    })),
    properties: { builds: diagnostic.builds },
  }));
  const driver = { name: 'Patchlab', version: VERSION, rules: codes.map((id) => ({ id })) };
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, columnKind: 'utf16CodeUnits', results }],
  };
}

/** Even in a plain text message, `[a](b)` is a link and `{0}` a placeholder (SARIF 2.1.0, 3.11.5 and 3.11.6). */
function messageOf(text: string): object {
  return { text: text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') };
}
