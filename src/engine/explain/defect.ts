// A rule that throws is a bug in Patchlab. The user is told so, since silence would read as "no problems".
import type { Span } from '../yaml/node.ts';
import type { Finding } from './finding.ts';

/** Called with what a rule threw. Tests throw it on. */
export type DefectHandler = (error: unknown) => void;

export function defectFinding(severity: 'error' | 'warning', at: Span, error: unknown): Finding {
  const isError = severity === 'error';
  return {
    code: 'unexplained',
    severity,
    message: isError
      ? 'The build stops here, and a bug in Patchlab keeps it from saying why'
      : 'A bug in Patchlab stopped one of its checks, so problems may be missing from this list',
    at,
    label: isError ? 'the place of the failure' : '',
    why: "The bug is in the code that explains a build. The output and the real tool's message still hold.",
    notes: [defectNote(error)],
  };
}

export function defectNote(error: unknown): string {
  return `Please report this bug in Patchlab: ${String(error)}`;
}
