import { type Span, textOf } from '../../../yaml/node.ts';
import { candidate, type FailureDetails } from '../../finding.ts';
import { type Edit, editing, replaceValue, setAt } from '../../shared/edits.ts';
import { nearMatches } from '../../shared/near.ts';
import { code } from '../../shared/wording.ts';

/** For a field that takes one of a few words. */
export function oneOf(at: Span, field: string, choices: readonly string[], why: string): FailureDetails {
  return {
    message: `This ${code(field)} must be ${choices.map(code).join(' or ')}`,
    label: 'not one that kustomize knows',
    why,
    candidates: editing(at, (node) => {
      const near = nearMatches(textOf(node), choices);
      // Where the field is missing, the failure is at the map that lacks it.
      const setting = (choice: string): Edit =>
        node.kind === 'scalar' ? replaceValue(node, choice) : setAt(node, [field], choice);
      return (near.length > 0 ? near : choices).map((choice) =>
        candidate(`Use ${code(`${field}: ${choice}`)}`, setting(choice)),
      );
    }),
  };
}
