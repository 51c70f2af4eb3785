// What validation reports, worded as in apimachinery: pkg/util/validation/field/errors.go.
import type { Path } from '../../yaml/node.ts';

export type FieldErrorType =
  | 'Required value'
  | 'Invalid value'
  | 'Unsupported value'
  | 'Duplicate value'
  | 'Not found'
  | 'Forbidden'
  | 'Too long'
  | 'Too many';

export interface FieldError {
  readonly type: FieldErrorType;
  /** The field as the server names it, which is not always where the object has it. */
  readonly field: string;
  /** Where the object has, or lacks, the value at fault. */
  readonly path: Path;
  /** The value as the server prints it. Missing where it prints none. */
  readonly value?: string;
  readonly detail?: string;
}

/** Something that the server accepts and warns about. */
export interface ServerWarning {
  readonly text: string;
  readonly path: Path;
}

export function fieldErrorText({ type, field, value, detail }: FieldError): string {
  return [field, type, value, detail].filter((part, index) => index === 0 || part).join(': ');
}

/** As in `spec.containers[0].name`. */
export function fieldName(path: Path): string {
  return path.map((step, index) => (typeof step === 'number' ? `[${step}]` : index > 0 ? `.${step}` : step)).join('');
}
