// Sends each cause of a refusal to the code that explains it. The few that have no code of their own are here.
import type { Cause } from '../../../cluster/api/refusal.ts';
import type { FailureOf } from '../../../failure.ts';
import { getIn, getKey, type MapNode, type Path } from '../../../yaml/node.ts';
import { type Entry, script } from '../../entry.ts';
import { candidate, error, type Finding, failures } from '../../finding.ts';
import { remove } from '../../shared/edits.ts';
import { requestsOf } from '../../shared/script.ts';
import { headOf } from '../../shared/spans.ts';
import type { Trace } from '../../shared/steps.ts';
import { code, dotted, nameOf } from '../../shared/wording.ts';
import { explainErrors } from '../fields/field-errors.ts';
import { blaming, fieldText, type Refused, valueAt } from '../fields/refused.ts';
import { isUnknown, unknownFieldsAt, wrongValue } from '../fields/values.ts';
import { conflicting } from './field-conflict.ts';
import { existing } from './object-exists.ts';
import { notFound } from './object-not-found.ts';

export const REQUEST_REFUSED: Entry = {
  code: 'request-refused',
  title: 'The server does not take this request',
  explanation:
    'A request cannot rename an object, use a subresource that the kind lacks, or create something in a namespace that is being deleted. A manifest that was saved from `kubectl get` must lose its `resourceVersion` and `managedFields` before it is applied.',
  messages: {
    server: [
      'does not match the name on the URL',
      'does not match the namespace sent on the request',
      'the object has been modified; please apply your changes to the latest version',
      'the server could not find the requested resource',
      'because it is being terminated',
      'metadata.managedFields must be nil',
      'resourceVersion should not be set on objects to be created',
    ],
  },
  example: () => script(['apply -f app.yaml', `patch deployment api -p '{"metadata":{"name":"gateway"}}'`]),
};

type Refusal = FailureOf<'request-refused'>;

export const REFUSAL_FAILURES = failures('request-refused', {
  'request-refused': refusedRequest,
  'list-fields-unknown': ({ items }, trace) =>
    items
      .flatMap(({ item, schema, paths }) => unknownFieldsAt({ object: item, schema, trace, sent: undefined }, paths))
      .map(
        (finding): Finding => ({
          ...finding,
          severity: 'error',
          notes: [...(finding.notes ?? []), 'kubectl checks a list as a whole, so it sends none of the items.'],
        }),
      ),
});

function refusedRequest(failure: Refusal, trace: Trace): Finding[] {
  const { refusal, request } = failure;
  const sent = requestsOf(trace).find((placed) => placed.request === request);
  const object = refusal.object ?? request?.manifest;
  const refused = object && { object, schema: request?.target.kind.schema, trace, sent };
  const findings = explainCause(refusal.cause, failure, trace, refused);
  const [first] = findings.length > 0 ? [] : refusal.message.split('\n');
  return first === undefined
    ? findings.map((finding) => (finding.code === 'object-not-found' ? finding : { ...finding, severity: 'error' }))
    : error('request-refused', {
        message: `The server refuses this request${object ? ` for ${nameOf(object)}` : ''}`,
        at: object ? headOf(object) : failure.at,
        label: 'refused',
        why: `It says: ${first.slice(-300)}`,
      });
}

function explainCause(cause: Cause, failure: Refusal, trace: Trace, refused: Refused | undefined): Finding[] {
  const { at } = failure;
  switch (cause.kind) {
    case 'not-found':
    case 'no-subresource': {
      const missing = cause.kind === 'not-found' ? notFound(failure, cause, trace) : [];
      if (missing.length > 0) return missing;
      return error('request-refused', {
        message: 'This kind has no such subresource',
        at,
        label: 'has no such subresource',
        why: 'Only kinds with `replicas` have `scale`, and only those with a status have `status`. A custom resource has the ones that its definition lists under `subresources`.',
      });
    }
    case 'namespace-terminating':
      return error('request-refused', {
        message: `The namespace ${code(failure.request?.target.namespace ?? '')} is being deleted`,
        at: getIn(refused?.object, ['metadata', 'name']) ?? at,
        label: 'cannot be created there',
        why: 'Nothing can be created in a namespace until its deletion has finished. That takes a controller, and none runs here.',
      });
  }
  if (!refused) return [];
  switch (cause.kind) {
    case 'invalid':
      return explainErrors(refused, cause.errors);
    case 'wrong-type':
      return wrongValue(refused, cause.mismatch.path, cause.mismatch.message).map((finding) => ({
        ...finding,
        about: dotted(cause.mismatch.path),
      }));
    case 'unknown-fields':
      return unknownFieldsAt(refused, cause.paths);
    case 'not-applicable':
      return cause.problems.flatMap(({ path, text }) => notApplicable(refused, path, text));
    case 'conflicts':
      return conflicting(refused, cause.conflicts);
    case 'already-exists':
      return existing(refused);
    case 'outdated':
      return savedField(
        refused,
        'resourceVersion',
        'A `resourceVersion` makes a write conditional, and the object has changed since that version.',
      );
    case 'identity-changed':
      return error('request-refused', {
        ...blaming(refused, cause.path, [{ at: valueAt(refused.object, cause.path), label: 'cannot change' }]),
        message: `A request cannot change the ${code(String(cause.path.at(-1)))} of ${failure.request?.target.kind.kind} "${failure.request?.target.name}"`,
        why: 'The kind, the namespace and the name say which object it is. To rename one, create a copy and delete the original.',
      });
    default:
      return [];
  }
}

/** A server-side apply checks the manifest against the schema before it merges anything. */
function notApplicable(refused: Refused, path: Path, text: string): Finding[] {
  if (path.at(-1) === 'managedFields')
    return savedField(
      refused,
      'managedFields',
      'The server keeps `managedFields` itself, and refuses a server-side apply that holds them.',
    );
  if (text.includes('not declared') || isUnknown(refused, path)) return unknownFieldsAt(refused, [path]);
  if (text.includes('duplicate entries'))
    return explainErrors(refused, [{ type: 'Duplicate value', field: dotted(path), path }]);
  if (!text.includes('omits')) return wrongValue(refused, path, text);
  return error('request-refused', {
    message: `${fieldText(refused, path)} lacks the field that identifies it`,
    at: headOf(getIn(refused.object, path) ?? refused.object),
    label: 'has no key',
    why: `A server-side apply tracks each item of this list by its key: ${/\[([^\]]*)\] \(/.exec(text)?.[1] ?? 'its name'}.`,
  });
}

/** A field of the server's own, in a manifest that was saved from `kubectl get`. */
function savedField(refused: Refused, name: string, why: string): Finding[] {
  const manifest: MapNode = refused.sent?.request.manifest ?? refused.object;
  const key = getKey(getIn(manifest, ['metadata']), name);
  return error('request-refused', {
    message: `${nameOf(manifest)} is sent with ${name === 'managedFields' ? '' : 'an old '}${code(name)}`,
    at: key ?? headOf(manifest),
    label: "the server's own",
    why,
    candidates: () => key && candidate(`Remove ${code(name)}`, remove(key)),
  });
}
