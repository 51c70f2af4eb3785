import { type Entry, substituting } from '../../entry.ts';
import { type Rule, warning } from '../../finding.ts';
import { code } from '../../shared/wording.ts';
import { placeOfUse, usesIn, variablesIn } from './uses.ts';

export const VARIABLE_NEWLINES_LOST: Entry = {
  code: 'variable-newlines-lost',
  title: 'A variable loses its line breaks',
  explanation:
    'Flux removes every line break from a value. Pass a certificate as base64 to a field that takes it so, or put the text in a patch.',
  example: () => substituting('${CA}', 'substitute: {CA: "one\\ntwo"}'),
};

export const lostNewlines: Rule = (trace) =>
  usesIn(trace).flatMap((use) =>
    use.expressions.flatMap((expression) => {
      const variable = variablesIn(trace).known.get(expression.name);
      const value = variable?.value?.trim() ?? '';
      // Wrapped base64 and JSON mean the same on one line.
      if (!variable || !value.includes('\n') || /^[[{]|^(?:[\w+/]{60,}\n)+[\w+/=]*$/.test(value)) return [];
      return warning('variable-newlines-lost', {
        message: `The lines of ${code(expression.name)} are joined into one`,
        at: variable.at,
        label: 'has several lines',
        why: 'Flux removes every line break from the value of a variable.',
        related: { at: placeOfUse(use, expression), label: 'used here' },
        notes: 'Pass it as base64 to a field that takes it so, or put the text in a patch.',
      });
    }),
  );
