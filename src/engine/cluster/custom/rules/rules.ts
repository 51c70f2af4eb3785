// Runs `x-kubernetes-validations` (apiextensions-apiserver: pkg/apiserver/schema/cel/validation.go).
import { Optional } from '@marcbachmann/cel-js';
import { goQuote } from '../../../go-format.ts';
import { memoize } from '../../../memoize.ts';
import { type FieldError, fieldErrorText } from '../../api/field-error.ts';
import type { Notes } from '../../api/kind.ts';
import { type JsonSchema, type ValidationRule, valuesSchema } from '../json-schema.ts';
import { childOf, childrenOf, errorAt, isUnchanged, type Place } from '../place.ts';
import { Budget, compile, type Variables } from './program.ts';
import { celValue } from './values.ts';

export const hasRules: (schema: JsonSchema) => boolean = memoize((schema: JsonSchema) => {
  const children = [...Object.values(schema.properties ?? {}), schema.items, valuesSchema(schema)];
  return schema['x-kubernetes-validations'] !== undefined || children.some((child) => child && hasRules(child));
});

const programsOf = memoize(({ rule, messageExpression, optionalOldSelf }: ValidationRule) => ({
  test: compile(rule, optionalOldSelf),
  message: messageExpression ? compile(messageExpression) : undefined,
}));

export function ruleErrors(root: Place, notes: Notes): FieldError[] {
  const errors: FieldError[] = [];
  const budget = new Budget();

  /** `compared` is the nearest place that has a counterpart in the stored object. */
  function visit(place: Place, compared: Place): void {
    if (place.value === null || !hasRules(place.schema)) return;
    for (const rule of place.schema['x-kubernetes-validations'] ?? []) run(rule, place, compared);
    for (const child of childrenOf(place)) visit(child, child.old === undefined ? compared : child);
  }

  function run(rule: ValidationRule, place: Place, compared: Place): void {
    const { test } = programsOf(rule);
    const { value, old = null, schema, path } = place;
    if (test.usesOldSelf && old === null && !rule.optionalOldSelf) return;
    const variables = (): Variables => ({
      self: celValue(value, schema, place === root),
      oldSelf: old === null || !test.usesOldSelf ? undefined : celValue(old, schema, place === root),
    });
    const outcome = test.run(() => (rule.optionalOldSelf ? withOptionalOldSelf(variables()) : variables()), budget);
    if ('error' in outcome) {
      const detail = `${outcome.error} evaluating rule: ${(rule.message ?? rule.rule).trim()}`;
      errors.push(errorAt(place, 'Invalid value', goQuote(schema.type ?? ''), detail));
    } else if (outcome.value === false) {
      const error = failureOf(rule, place, messageOf(rule, variables, budget));
      if (test.usesOldSelf || !isUnchanged(compared)) errors.push(error);
      else notes.warnings.push({ text: fieldErrorText(error), path: error.path });
    } else if (outcome.value !== true) notes.unchecked.push({ path, what: `the rule \`${rule.rule.trim()}\`` });
  }

  visit(root, root);
  return errors;
}

function withOptionalOldSelf({ self, oldSelf }: Variables): Variables {
  return { self, oldSelf: oldSelf === undefined ? Optional.none() : Optional.of(oldSelf) };
}

function messageOf(rule: ValidationRule, variables: () => Variables, budget: Budget): string {
  const outcome = programsOf(rule).message?.run(variables, budget);
  const text = outcome && 'value' in outcome && typeof outcome.value === 'string' ? outcome.value.trim() : '';
  return text && !text.includes('\n') ? text : (rule.message?.trim() ?? `failed rule: ${rule.rule.trim()}`);
}

function failureOf({ reason, fieldPath = '' }: ValidationRule, place: Place, message: string): FieldError {
  const keys = Array.from(
    fieldPath.matchAll(/\.([^.[\]]+)|\['((?:\\.|[^'\\])*)'\]/g),
    ([, name, quoted = '']) => name ?? quoted.replace(/\\(.)/g, '$1'),
  );
  const below = keys.reduce(childOf, { ...place, name: '' });
  const at = { name: [place.name, below.name].filter(Boolean).join('.'), path: below.path };
  const type = goQuote(place.schema.type ?? '');
  if (reason === 'FieldValueForbidden') return errorAt(at, 'Forbidden', undefined, message);
  if (reason === 'FieldValueRequired') return errorAt(at, 'Required value', undefined, message);
  if (reason === 'FieldValueDuplicate') return errorAt(at, 'Duplicate value', type);
  return errorAt(at, 'Invalid value', type, message);
}
