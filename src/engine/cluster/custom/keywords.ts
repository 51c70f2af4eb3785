// Checks a value against the OpenAPI keywords of its schema, in the order and words of kube-openapi:
// pkg/validation/validate. The server visits the fields of a map in random order, and Patchlab by name.
import { Stop } from '../../failure.ts';
import { goQuote } from '../../go-format.ts';
import { type FieldError, type FieldErrorType, fieldName } from '../api/field-error.ts';
import type { Notes } from '../api/kind.ts';
import { isObject, type JsonObject, sameJson } from '../api/object.ts';
import { printed } from '../validation/field.ts';
import { fitsFormat, isKnownFormat } from './formats.ts';
import { type JsonSchema, jsonTypeOf } from './json-schema.ts';
import { patternOf } from './patterns.ts';
import { childrenOf, errorAt, isUnchanged, type Place } from './place.ts';

export interface KeywordError extends FieldError {
  /** Printed like any other invalid value, but it keeps the CEL rules from running. */
  readonly isWrongType?: boolean;
}

export function keywordErrors(root: Place, notes: Notes): KeywordError[] {
  return new Check(root, root, notes).run().errors;
}

class Check {
  errors: KeywordError[] = [];
  /** How much of the schema applied. Where all alternatives fail, the server reports the one that got furthest. */
  progress = 1;
  readonly #place: Place;
  readonly #root: Place;
  readonly #notes: Notes;

  constructor(place: Place, root: Place, notes: Notes) {
    this.#place = place;
    this.#root = root;
    this.#notes = notes;
  }

  run(): this {
    const { value, old, schema } = this.#place;
    this.#type(value, schema);
    if (value !== null) this.#alternatives(schema);
    if (typeof value === 'string') this.#string(value, schema);
    if (typeof value === 'number') this.#number(value, schema);
    if (Array.isArray(value)) this.#list(value, schema);
    if (schema.enum && !schema.enum.some((choice) => choice !== null && sameJson(choice, value))) {
      const choices = schema.enum.map((choice) => goQuote(typeof choice === 'string' ? choice : printed(choice)));
      this.#report('Unsupported value', shown(value), `supported values: ${choices.join(', ')}`);
    }
    if (isObject(value)) this.#map(value, schema);
    if (this.errors.length > 0 && old !== undefined && isUnchanged(this.#place)) this.errors = [];
    return this;
  }

  #type(value: unknown, schema: JsonSchema): void {
    const types = schema['x-kubernetes-int-or-string'] ? ['integer', 'string'] : schema.type ? [schema.type] : [];
    if (types.length === 0) return;
    const found = jsonTypeOf(value);
    const format = schema.format && isKnownFormat(schema.format) ? schema.format : undefined;
    const fits = types.includes(found) || (found === 'integer' && types.includes('number'));
    // With a format, a list passes for a string.
    const isExcused = value === null ? schema.nullable : format && found === 'array' && types[0] === 'string';
    if (fits || isExcused) this.progress++;
    else if (!format || value === null || found === 'array') this.#wrongType(types.join(','), found);
    else this.#wrongType(format, found === 'integer' ? 'int64' : found === 'number' ? 'float64' : '');
  }

  #alternatives({ anyOf, oneOf, allOf, not }: JsonSchema): void {
    const tried = (schema: JsonSchema): Check => this.#check({ ...this.#place, schema });
    const passed = (checks: Check[]): number => checks.filter(({ errors }) => errors.length === 0).length;
    const furthest = (checks: Check[]): Check => checks.reduce((a, b) => (b.progress > a.progress ? b : a));
    const [any, one, all] = [anyOf, oneOf, allOf].map((schemas) => schemas?.map(tried));
    if (any && passed(any) === 0) {
      this.#mismatch('must validate at least one schema (anyOf)');
      this.#adopt(furthest(any));
    }
    if (one && passed(one) !== 1) {
      const found = passed(one) > 0 ? `${passed(one)} valid alternatives` : 'none valid';
      this.#mismatch(`must validate one and only one schema (oneOf). Found ${found}`);
      if (passed(one) === 0) this.#adopt(furthest(one));
    }
    for (const check of all ?? []) this.#adopt(check);
    if (all && passed(all) < all.length) {
      this.#mismatch(`must validate all the schemas (allOf)${passed(all) === 0 ? '. None validated' : ''}`);
    }
    if (not && passed([tried(not)]) > 0) this.#mismatch('must not validate the schema (not)');
  }

  #string(text: string, { minLength = 0, maxLength = Infinity, pattern, format }: JsonSchema): void {
    // The message says bytes, but characters are counted.
    const length = minLength > 0 || text.length > maxLength ? [...text].length : 0;
    const compiled = pattern ? patternOf(pattern) : undefined;
    if (length > maxLength) this.#report('Too long', undefined, `may not be more than ${count(maxLength, 'byte')}`);
    else if (length < minLength) this.#should(`be at least ${minLength} chars long`);
    else if (compiled && !(compiled instanceof Stop) && !compiled.test(text)) this.#should(`match '${pattern}'`);
    if (!format || !isKnownFormat(format)) return;
    this.progress++;
    const fits = fitsFormat(format, text);
    if (fits === undefined) this.#notes.unchecked.push({ path: this.#place.path, what: `the format \`${format}\`` });
    else if (!fits) this.#wrongType(format, text);
  }

  #number(value: number, { multipleOf, minimum, maximum, exclusiveMinimum, exclusiveMaximum }: JsonSchema): void {
    // An integer is compared with the whole part of a limit.
    const limit = (given: number): number => (Number.isInteger(value) ? Math.trunc(given) : given);
    const text = (given: number): string => (Number.isInteger(value) ? String(limit(given)) : goFloat(given));
    if (multipleOf !== undefined) {
      const times = value / limit(multipleOf);
      if (limit(multipleOf) <= 0) {
        const detail = `factor MultipleOf declared for ${this.#name} must be positive: ${text(multipleOf)}`;
        this.#report('Invalid value', text(multipleOf), detail);
      } else if (Math.abs(times - Math.round(times)) > 1e-9) this.#should(`be a multiple of ${text(multipleOf)}`);
    }
    if (minimum !== undefined && (exclusiveMinimum ? value <= limit(minimum) : value < limit(minimum))) {
      this.#should(`be greater than ${exclusiveMinimum ? '' : 'or equal to '}${text(minimum)}`);
    }
    if (maximum !== undefined && (exclusiveMaximum ? value >= limit(maximum) : value > limit(maximum))) {
      this.#should(`be less than ${exclusiveMaximum ? '' : 'or equal to '}${text(maximum)}`);
    }
  }

  #list({ length }: unknown[], { minItems = 0, maxItems = Infinity }: JsonSchema): void {
    for (const child of childrenOf(this.#place)) this.#adopt(this.#check(child));
    this.#size(length, minItems, maxItems, 'items');
  }

  #map(map: JsonObject, schema: JsonSchema): void {
    const { minProperties = 0, maxProperties = Infinity, required = [] } = schema;
    const keys = Object.keys(map);
    if (!this.#size(keys.length, minProperties, maxProperties, 'properties')) return;
    for (const key of schema.additionalProperties === false ? keys : []) {
      this.#report('Invalid value', goQuote(key), `${this.#name}.${key} in body is a forbidden property`);
    }
    for (const child of childrenOf(this.#place)) this.#adopt(this.#check(child));
    for (const key of required.filter((name) => !Object.hasOwn(map, name))) {
      const path = [...this.#place.path, key];
      this.errors.push(errorAt({ name: fieldName(path), path }, 'Required value'));
    }
  }

  #size(size: number, least: number, most: number, noun: string): boolean {
    if (size < least) this.#should(`have at least ${least} ${noun}`, size);
    if (size > most) this.#report('Too many', String(size), `must have at most ${count(most, 'item')}`);
    return size >= least && size <= most;
  }

  #check(place: Place): Check {
    return new Check(place, this.#root, this.#notes).run();
  }

  #adopt({ errors, progress }: Check): void {
    for (const error of errors) this.errors.push(error);
    this.progress += progress;
  }

  /** Details name a field from where the check began, which is `status` for a write to that subresource. */
  get #name(): string {
    return fieldName(this.#place.path.slice(this.#root.path.length));
  }

  #should(wanted: string, value = this.#place.value): void {
    this.#report('Invalid value', shown(value), `${this.#name} in body should ${wanted}`);
  }

  #wrongType(wanted: string, found: string): void {
    const detail = `${this.#name} in body must be of type ${wanted}: ${goQuote(found)}`;
    this.#report('Invalid value', goQuote(found), detail, true);
  }

  /** The server gives these errors no field of their own. */
  #mismatch(problem: string): void {
    const place = { name: this.#root.name, path: this.#place.path };
    this.errors.push(errorAt(place, 'Invalid value', '""', `${goQuote(this.#name)} ${problem}`));
  }

  #report(type: FieldErrorType, value: string | undefined, detail: string, isWrongType?: boolean): void {
    const { path } = this.#place;
    this.errors.push({ ...errorAt({ name: fieldName(path), path }, type, value, detail), isWrongType });
  }
}

function shown(value: unknown): string {
  return jsonTypeOf(value) === 'number' ? goFloat(value as number) : printed(value);
}

function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}

/** As Go's `%v` prints a float64. */
function goFloat(value: number): string {
  const isPlain = value === 0 || (Math.abs(value) >= 1e-4 && Math.abs(value) < 1e6);
  return isPlain ? String(value) : value.toExponential().replace(/(?<=e[-+])\d$/, '0$&');
}
