import { goQuote } from '../../go-format.ts';
import type { Syntax } from '../../resource/label-syntax.ts';
import { elementOf, fieldOf, type GoType } from '../../schema/go-types.ts';
import { unicodeEscape } from '../../yaml/json-form.ts';
import type { Path } from '../../yaml/node.ts';
import type { FieldError, FieldErrorType } from '../api/field-error.ts';
import { isObject, type JsonObject, own, sameJson } from '../api/object.ts';
import { internalForm } from './internal-form.ts';

type Key<Value> = keyof NonNullable<Value> & string;
type Item<Value> = NonNullable<Value> extends readonly (infer Each)[] ? Each : never;

export type { Syntax };

/** A place in an object that is being validated. What is reported on it goes to one list for the whole object. */
export class Field<Value> {
  readonly value: Value;
  readonly path: Path;
  /** As the server's messages name it. */
  readonly name: string;
  readonly errors: FieldError[];
  /** The Go type of the whole object, if it has one. */
  readonly rootType: GoType | undefined;

  constructor(value: Value, path: Path = [], name = '', errors: FieldError[] = [], rootType?: GoType) {
    this.value = value;
    this.path = path;
    this.name = name;
    this.errors = errors;
    this.rootType = rootType;
  }

  get isSet(): boolean {
    return this.value !== undefined && this.value !== null && this.value !== '';
  }

  /** The value as messages print it. */
  get internal(): unknown {
    return this.internalOf(this.value);
  }

  /** The same for another value of this field's type. */
  internalOf(value: unknown): unknown {
    const type = this.path.reduce<GoType | undefined>(
      (above, step) => above && (typeof step === 'number' ? elementOf(above) : fieldOf(above, step)?.type),
      this.rootType,
    );
    return type ? internalForm(type, value) : value;
  }

  at<Name extends Key<Value>>(key: Name): Field<NonNullable<Value>[Name] | undefined> {
    return new Field(
      this.value?.[key],
      [...this.path, key],
      this.name ? `${this.name}.${key}` : key,
      this.errors,
      this.rootType,
    );
  }

  items(): Field<Item<Value>>[] {
    const items = (this.value ?? []) as Item<Value>[];
    return items.map(
      (item, index) => new Field(item, [...this.path, index], `${this.name}[${index}]`, this.errors, this.rootType),
    );
  }

  /** One entry of a map, which need not be there. */
  entry(key: string): Field<string | undefined> {
    const value = isObject(this.value) && Object.hasOwn(this.value, key) ? (this.value[key] as string) : undefined;
    return new Field(value, [...this.path, key], `${this.name}[${key}]`, this.errors);
  }

  keys(): string[] {
    return Object.keys(this.value ?? {});
  }

  /** The server often names another field than the one at fault. */
  named(name: string): Field<Value> {
    return new Field(this.value, this.path, name, this.errors, this.rootType);
  }

  /** It also often prints another value. */
  showing<Other>(value: Other): Field<Other> {
    return new Field(value, this.path, this.name, this.errors);
  }

  ifSet(check: (field: Field<NonNullable<Value>>) => void): void {
    if (this.isSet) check(this as Field<NonNullable<Value>>);
  }

  /** Unlike `ifSet`, also for an empty text, which decoding keeps only where Go tells it from none. */
  ifGiven(check: (field: Field<NonNullable<Value>>) => void): void {
    if (this.value !== undefined && this.value !== null) check(this as Field<NonNullable<Value>>);
  }

  /** Runs checks, and tells whether they reported nothing. */
  passes(check: () => void): boolean {
    const before = this.errors.length;
    check();
    return this.errors.length === before;
  }

  required(detail?: string): void {
    this.report('Required value', detail);
  }

  forbidden(detail: string): void {
    this.report('Forbidden', detail);
  }

  invalid(detail: string): void {
    this.report('Invalid value', detail, printed(this.internal));
  }

  duplicate(detail?: string): void {
    this.report('Duplicate value', detail, printed(this.internal));
  }

  notFound(detail?: string): void {
    this.report('Not found', detail, printed(this.value));
  }

  tooLong(bytes: number): void {
    this.report('Too long', `may not be more than ${bytes} bytes`);
  }

  /** For the few messages that name no value. */
  invalidAsAWhole(detail: string): void {
    this.report('Invalid value', detail);
  }

  mustNotBeSet(detail: string): void {
    this.ifGiven((field) => field.forbidden(detail));
  }

  /** Reports a field that is not set, and tells whether it is. */
  mustBeSet(detail?: string): boolean {
    if (!this.isSet) this.required(detail);
    return this.isSet;
  }

  mustMatch(syntax: Syntax): void {
    const text = this.showing(this.value ?? '');
    for (const problem of syntax(String(text.value))) text.invalid(problem);
  }

  mustBeSetAndMatch(syntax: Syntax): void {
    if (this.mustBeSet()) this.mustMatch(syntax);
  }

  mustBeOneOf(...choices: readonly string[]): void {
    if (choices.includes((this.value ?? '') as string)) return;
    const detail = `supported values: ${choices.map(goQuote).join(', ')}`;
    this.report('Unsupported value', detail, printed(this.value === undefined ? '' : this.internal));
  }

  /** For an optional field. */
  mayBeOneOf(...choices: readonly string[]): void {
    if (this.value !== undefined) this.mustBeOneOf(...choices);
  }

  mustBeAtLeast(least: number, detail = `must be greater than or equal to ${least}`): void {
    if (typeof this.value === 'number' && this.value < least) this.invalid(detail);
  }

  mustBeBetween(least: number, most: number, detail = `must be between ${least} and ${most}, inclusive`): void {
    if (typeof this.value === 'number' && (this.value < least || this.value > most)) this.invalid(detail);
  }

  /** Reports a value that `seen` already holds, and adds it there. */
  mustBeNew(seen: Set<unknown>): void {
    if (seen.has(this.value)) this.duplicate();
    seen.add(this.value);
  }

  mustEqual(old: Value, detail = 'field is immutable'): void {
    if (!sameJson(this.value, old)) this.invalid(detail);
  }

  /** Forbids a change to this field as a whole. The path leads on to the first value that differs. */
  mustNotDiffer(value: unknown, old: unknown, detail: string): void {
    const below = firstDifference(value, old);
    if (below) new Field(value, [...this.path, ...below], this.name, this.errors).forbidden(detail);
  }

  /** Of these fields only one may be set. Checks the first that is, refuses the others, and tells whether any is. */
  unionOf<Name extends Key<Value>>(keys: readonly Name[], detail: string, check?: (key: Name) => void): boolean {
    const [first, ...others] = keys.filter((key) => this.at(key).isSet);
    if (first) check?.(first);
    for (const key of others) this.at(key).forbidden(detail);
    return first !== undefined;
  }

  private report(type: FieldErrorType, detail?: string, value?: string): void {
    this.errors.push({ type, field: this.name, path: this.path, value, detail });
  }
}

function firstDifference(a: unknown, b: unknown): Path | undefined {
  if (sameJson(a, b)) return undefined;
  if (!a || !b || typeof a !== 'object' || typeof b !== 'object') return [];
  const [mine, other] = [a as JsonObject, b as JsonObject];
  const key = Object.keys({ ...mine, ...other }).find((name) => !sameJson(own(mine, name), own(other, name))) as string;
  return [Array.isArray(a) ? Number(key) : key, ...(firstDifference(own(mine, key), own(other, key)) ?? [])];
}

/** A value as the server's messages show it. */
export function printed(value: unknown): string {
  return typeof value === 'string' ? goQuote(value) : JSON.stringify(value ?? null).replace(/[<>&]/g, unicodeEscape);
}
