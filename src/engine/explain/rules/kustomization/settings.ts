import { code } from '../../../words.ts';
import { type Edit, replaceValue, setAt } from '../../../yaml/edit/index.ts';
import { siteOf } from '../../../yaml/edit/written.ts';
import { type Node, type Span, textOf } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import { type Candidate, error, type Finding } from '../../finding.ts';
import { nearMatches } from '../../shared/near.ts';

export function badSetting(
  diagnosticCode: string,
  at: Span,
  message: string,
  label: string,
  why: string,
  fixes?: (node: Node) => Candidate[],
): Finding[] {
  const candidates = (): Candidate[] => {
    const node = siteOf(at)?.node;
    return node && fixes ? fixes(node) : [];
  };
  return error(diagnosticCode, { message, at, label, why, candidates });
}

export function oneOf(
  diagnosticCode: string,
  at: Span,
  field: string,
  choices: readonly string[],
  why: string,
): Finding[] {
  return badSetting(
    diagnosticCode,
    at,
    `This ${code(field)} must be ${choices.map(code).join(' or ')}`,
    'not one that kustomize knows',
    why,
    (node) => {
      const near = nearMatches(textOf(node), choices);
      // The map that lacks the field stands in for it.
      const setting = (choice: string): Edit =>
        node.kind === 'scalar' ? replaceValue(node, choice) : setAt(node, [field], choice);
      return (near.length > 0 ? near : choices).map((choice) =>
        candidate(`Use ${code(`${field}: ${choice}`)}`, setting(choice)),
      );
    },
  );
}
