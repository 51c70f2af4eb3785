import { ExpressionError } from '../../../gitops/flux/expressions.ts';
import { filledIn } from '../../../gitops/flux/substitute.ts';
import type { Variables } from '../../../gitops/flux/variables.ts';
import type { Scalar } from '../../../yaml/node.ts';
import { type Entry, substituting } from '../../entry.ts';
import { candidate, failures } from '../../finding.ts';
import { renameKey } from '../../shared/edits.ts';
import { nameSpanOf } from '../../shared/spans.ts';
import { baseResources } from '../../shared/steps.ts';
import { code, nameOf } from '../../shared/wording.ts';
import { escaping, placesOf, rewriting, templatesIn } from './uses.ts';

export const VARIABLE_SYNTAX: Entry = {
  code: 'variable-syntax',
  title: 'Flux cannot read a variable',
  explanation:
    'A name has only letters, digits and `_`, and that goes for every key of a `substituteFrom` source. Where the `${` belongs to a script, write `$${`.',
  messages: { flux: ['variable substitution failed: ', 'var name is invalid, must match'] },
  example: () => substituting('${client-id}'),
};

export const VARIABLE_SYNTAX_FAILURES = failures('variable-syntax', {
  'flux-variable-syntax'({ resource, variables }) {
    const [found] = templatesIn(resource).flatMap(({ scalar }) => unreadable(scalar, variables));
    const { scalar, piece = '${' } = found ?? {};
    const name = /^\$\{(\w+[-.][-.\w]*)\}$/.exec(piece)?.[1];
    return {
      message: `Flux cannot read ${code(piece)} in ${nameOf(resource)} as a variable`,
      at: scalar ? (placesOf(scalar, piece)[0] ?? scalar) : nameSpanOf(resource),
      label: 'not a variable',
      why: name
        ? 'The name of a variable has only letters, digits and `_`. A default is written `${NAME:=value}`.'
        : 'Flux takes every `${` for one of its variables, even in a script, and knows only some of the forms that Bash does.',
      candidates() {
        if (!scalar) return [];
        const head = name?.split('-', 1)[0] ?? '';
        const meant = [
          ...(name && variables.known.has(legal(name)) ? [`\${${legal(name)}}`] : []),
          ...(variables.known.has(head) ? [piece.replace('-', ':-')] : []),
        ];
        const using = meant.map((text) => candidate(`Write ${code(text)}`, rewriting(scalar, piece, text)));
        return [using, escaping(scalar, [piece])];
      },
    };
  },

  'flux-variable-name': ({ at }, trace) => ({
    message: `${code(at.text)} cannot be the name of a variable`,
    label: 'not a valid name',
    why: 'A name has only letters, digits and `_`, and starts with no digit. Flux checks every key, used or not.',
    candidates() {
      const uses = baseResources(trace)
        .flatMap(({ node }) => templatesIn(node))
        .flatMap(({ scalar }) => rewriting(scalar, `\${${at.text}}`, `\${${legal(at.text)}}`));
      return candidate(`Rename it to ${code(legal(at.text))}`, renameKey(at, legal(at.text)), uses);
    },
  }),
});

function legal(name: string): string {
  return name.replace(/\W|^(?=\d)/g, '_');
}

function unreadable(scalar: Scalar, variables: Variables): { scalar: Scalar; piece: string }[] {
  try {
    filledIn(scalar.text, variables, scalar);
    return [];
  } catch (thrown) {
    if (!(thrown instanceof ExpressionError)) throw thrown;
    return [{ scalar, piece: /^[^}\n]*\}?/.exec(scalar.text.slice(thrown.start))?.[0] ?? '' }];
  }
}
