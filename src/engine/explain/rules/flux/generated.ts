// Failures and warnings of kustomize's own kinds whose cause lies in the kustomization that Flux writes.
import type { FailureOf } from '../../../failure.ts';
import { IGNORE_FILE } from '../../../gitops/flux/source-ignore.ts';
import { KUSTOMIZATION } from '../../../kustomize/kustomization/fields.ts';
import { get, getIn, type MapNode, textOf } from '../../../yaml/node.ts';
import { type Candidate, candidate, error, type Finding, type Rule } from '../../finding.ts';
import type { Cause } from '../../shared/cause.ts';
import { replaceValue } from '../../shared/edits.ts';
import { joinPath, relativePath, sourceAt } from '../../shared/files.ts';
import { contains, nameSpanOf } from '../../shared/spans.ts';
import { failedLayer, type Trace } from '../../shared/steps.ts';
import { code, nameOf } from '../../shared/wording.ts';
import { unknownField } from '../kustomization/kustomization-unknown-field.ts';
import { missingComponent } from './paths.ts';

export const SCANS =
  'The folder has no `kustomization.yaml`, so Flux lists every YAML file below it, and every folder that has one, under `resources`.';

export function fluxCause(cause: Cause, trace: Trace): Finding[] | undefined {
  if (cause.kind === 'file-not-found') return missingComponent(cause, trace);
  const path = trace.deployment?.tool === 'flux' ? getIn(trace.deployment.object, ['spec', 'path']) : undefined;
  if (!path || !contains(cause.at, path)) return undefined;
  if (cause.kind === 'component-misplaced') return scannedComponent(cause, trace);
  if (cause.kind !== 'duplicate-resource-id') return undefined;
  const folders = trace.root.children.flatMap((child) => (child.kind === 'layer' ? child.dir : [])).reverse();
  const files = [cause.resource, cause.earlier].flatMap(({ node }) => node.source?.file ?? []);
  return error('duplicate-resource-id', {
    message: `${nameOf(cause.resource.node)} arrives twice from ${code(textOf(path))}`,
    at: path,
    label: 'takes all that is below it',
    why: `${SCANS} So it takes a base together with its overlays, and a patch together with what it patches.`,
    related: [cause.earlier, cause.resource].map(({ node }) => ({ at: nameSpanOf(node), label: 'defined here' })),
    candidates: () => [
      folders.slice(0, 2).map((folder) => {
        const text = `${textOf(path).replace(/\/$/, '')}/${relativePath(trace.root.dir, folder)}`;
        return candidate(`Deploy only ${code(text)}`, replaceValue(path, text));
      }),
      folders.length > 0 ? [] : files.map((file) => ignoring(file, trace)),
    ],
  });
}

function scannedComponent({ dir }: FailureOf<'component-misplaced'>, trace: Trace): Finding[] {
  const spec = get(trace.deployment?.object, 'spec') as MapNode;
  const root = failedLayer(trace).kustomization?.node;
  return error('component-misplaced', {
    message: `${code(dir)} is a Component, but Flux lists it as a resource`,
    at: get(root, 'kind') ?? spec,
    label: 'cannot be a resource',
    why: SCANS,
    related: { at: get(spec, 'path') ?? spec, label: 'takes all that is below it' },
    notes:
      'To use it, move it out of this folder and list it under `spec.components`, or give the folder a kustomization.',
    candidates: () => ignoring(dir, trace),
  });
}

export function ignoring(path: string, trace: Trace): Candidate {
  const file = joinPath(trace.root.dir, IGNORE_FILE);
  const old = (sourceAt(trace, file)?.text ?? '').replace(/[^\n]$/, '$&\n');
  const pattern = relativePath(trace.root.dir, path).replace(/[*?[\\]/g, '\\$&');
  return { title: `Leave ${code(path)} out with \`.sourceignore\``, changes: { [file]: `${old}/${pattern}\n` } };
}

export const droppedFields: Rule = (trace) =>
  (trace.deployment?.events ?? []).flatMap((event) => {
    if (event.kind !== 'fields-dropped') return [];
    const { document, errors } = event;
    const failure = {
      kind: 'shape-mismatch',
      at: document,
      errors,
      document,
      dialect: 'strict',
      shape: KUSTOMIZATION,
    } as const;
    return errors
      .flatMap((field) => unknownField(field, failure))
      .map((found) => ({
        ...found,
        severity: 'warning' as const,
        why: 'Flux writes the kustomization anew, and drops a key that it does not know. kustomize itself would refuse it.',
      }));
  });
