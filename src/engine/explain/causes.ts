// One cause gets one diagnostic. Rules report all that they see, and this table settles which finding is shown.
import type { Finding } from './finding.ts';
import { contains } from './shared/spans.ts';

/** For a code, the codes that only restate it when they are about the same text. An error may supersede its own code's warning. */
const SUPERSEDES: Readonly<Record<string, readonly string[]>> = {
  'directive-leaks': ['list-replaced', 'crd-list-replaced', 'field-wrong-type'],
  'field-misplaced': ['directive-leaks'],
  'openapi-replaces-built-in': ['list-replaced', 'directive-leaks'],
  'missing-identity': ['field-misplaced'],
  'merge-key-mismatch': ['list-reordered'],
  'patch-type-mismatch': ['field-misplaced'],
  'json-bad-operation': ['json-lenient'],
  'json-bad-pointer': ['json-key-missing', 'json-lenient', 'field-misplaced', 'field-wrong-type'],
  'json-key-missing': ['json-lenient', 'field-misplaced'],
  'json-unescaped-slash': ['json-key-missing', 'json-lenient', 'field-misplaced'],
  'json-list-nested': ['field-wrong-type'],
  'argocd-image-runs-early': ['image-matches-nothing'],
  'variable-changes-type': ['scalar-not-string', 'field-wrong-type', 'flux-field-invalid'],
  'flux-field-invalid': ['patch-entry-invalid'],
  'duplicate-key': ['duplicate-key'],
  'pasted-character': ['field-misplaced'],
  'yaml-syntax': ['merge-conflict', 'pasted-character'],
};

export function oneForEachCause(findings: readonly Finding[]): Finding[] {
  const superseding = findings.filter(({ code }) => code in SUPERSEDES);
  return findings.filter(
    (finding) => !superseding.some((other) => supersedes(other, finding) && shareCause(other, finding)),
  );
}

function supersedes(winner: Finding, loser: Finding): boolean {
  if (winner.code === loser.code && (winner.severity !== 'error' || loser.severity === 'error')) return false;
  return SUPERSEDES[winner.code]?.includes(loser.code) ?? false;
}

function shareCause(a: Finding, b: Finding): boolean {
  const [first, second] = [a.cause ?? a.at, b.cause ?? b.at];
  return contains(first, second) || contains(second, first);
}
