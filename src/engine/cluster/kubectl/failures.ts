import { fail, type Messages } from '../../failure.ts';
import { goQuote } from '../../go-format.ts';
import { KUBECTL_MESSAGES, type KubectlFailure } from '../../kubectl/failures.ts';
import type { Wording } from '../../kubectl/report.ts';
import { kustomizeMessage } from '../../kustomize/messages.ts';
import { toolMessage } from '../../messages.ts';
import { type MapNode, type Scalar, type Span, textOf } from '../../yaml/node.ts';
import type { Refusal } from '../api/refusal.ts';
import type { Request } from '../records.ts';
import type { UnknownFields } from './list-fields.ts';

export type ClusterFailure =
  /** `request` is missing where the server refused to get an object. kubectl prints a `reworded` one as its own error. */
  | { kind: 'request-refused'; at: Span; refusal: Refusal; request?: Request; reworded?: boolean }
  /** Patchlab's own refusal. `what` is a noun phrase, with code between backticks. */
  | { kind: 'command-unsupported'; at: Span; what: string }
  | { kind: 'command-quote-unclosed'; at: Span }
  /** kubectl finds fault with its flags or operands. */
  | { kind: 'command-invalid'; at: Span; message: string }
  | { kind: 'command-path-missing'; at: Scalar; message: string }
  | { kind: 'command-type-unknown'; at: Span; type: string }
  /** `label` or `annotate` without `--overwrite`. */
  | { kind: 'command-overwrites'; at: Span; message: string; old: Scalar }
  | { kind: 'command-container-missing'; at: Span; name: string; object: MapNode }
  | { kind: 'manifest-untyped'; at: Span; missing: readonly ('apiVersion' | 'kind')[]; isMap: boolean }
  | { kind: 'list-fields-unknown'; at: Span; items: readonly UnknownFields[]; errors: readonly string[] }
  | { kind: 'manifest-kind-unknown'; at: Span; manifest: MapNode; wanted: { apiVersion: string; kind: string } }
  | { kind: 'manifest-namespace-differs'; at: Scalar; flag: Scalar }
  | { kind: 'manifest-unnamed'; at: Span; manifest: MapNode; message: string };

const CLUSTER_MESSAGES: Messages<ClusterFailure | KubectlFailure> = {
  ...KUBECTL_MESSAGES,
  'request-refused': ({ refusal }) => refusal.message,
  'command-unsupported': ({ what }) => `Patchlab does not support ${what}`,
  'command-quote-unclosed': () => 'a quote is not closed, or a redirection names no file',
  'command-invalid': ({ message }) => message,
  'command-path-missing': ({ message }) => message,
  'command-type-unknown': ({ type }) => `the server doesn't have a resource type ${goQuote(type)}`,
  'command-overwrites': ({ message }) => message,
  'command-container-missing': ({ name }) => `unable to find container named ${goQuote(name)}`,
  'manifest-untyped': ({ missing, isMap }) =>
    invalidData(isMap ? missing.map((field) => `${field} not set`) : ['invalid object to validate']),
  // Go's aggregate error prints a repeated message once.
  'list-fields-unknown': ({ errors }) => invalidData([...new Set(errors)]),
  'manifest-kind-unknown': ({ wanted: { kind, apiVersion } }) =>
    `no matches for kind ${goQuote(kind)} in version ${goQuote(apiVersion)}\nensure CRDs are installed first`,
  'manifest-namespace-differs': ({ at, flag }) =>
    `the namespace from the provided object ${goQuote(at.text)} does not match the namespace ${goQuote(textOf(flag))}. ` +
    `You must pass '--namespace=${at.text}' to perform this operation.`,
  'manifest-unnamed': ({ message }) => message,
};

function invalidData(errors: readonly string[]): string {
  const advice = 'if you choose to ignore these errors, turn validation off with --validate=false';
  return `error validating data: ${errors.length > 1 ? `[${errors.join(', ')}]` : errors[0]}; ${advice}`;
}

export function unsupported(at: Span, what: string): never {
  return fail({ kind: 'command-unsupported', at, what });
}

export function invalidCommand(at: Span, message: string): never {
  return fail({ kind: 'command-invalid', at, message });
}

/** kubectl: pkg/cmd/util/helpers.go, checkErr. */
export const clusterWording: Wording = (stop, place) => {
  const message = stop.failure.kind in CLUSTER_MESSAGES ? toolMessage(stop, CLUSTER_MESSAGES) : kustomizeMessage(stop);
  const { failure } = stop;
  if (failure.kind !== 'request-refused' || failure.reworded || place === 'group') {
    return place === 'alone' && !/^(?:error: |Error from server)/.test(message) ? `error: ${message}` : message;
  }
  const { reason, details } = failure.refusal;
  if (reason !== 'Invalid' || place !== 'alone') return `Error from server${reason && ` (${reason})`}: ${message}`;
  if (!details) return `The request is invalid: ${message}`;
  const subject = details.kind || details.name ? `${details.kind} ${goQuote(details.name)}` : 'request';
  const causes = [...new Set(details.causes)];
  const text = `The ${subject} is invalid: ${causes.length > 1 ? ['', ...causes].join('\n* ') : causes[0]}`;
  // kubectl ends each cause with a line break, even a diff that already has one.
  return text.endsWith('\n') ? `${text}\n` : text;
};
