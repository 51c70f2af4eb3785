import { entryOf } from '../../kustomize/decoding/shape.ts';
import { joinPath } from '../../kustomize/files/paths.ts';
import type { Layer, Trace } from '../../trace/trace.ts';
import { changesOf, renderYaml, setAt } from '../../yaml/edit/index.ts';
import type { Path } from '../../yaml/node.ts';
import type { Candidate } from '../finding.ts';
import { freeStem } from './files.ts';

/** A path as a field spec writes it: lists are passed through without a step. */
export function specPath(path: Path): string {
  return path.flatMap((step) => (typeof step === 'string' ? step.replaceAll('/', '\\/') : [])).join('/');
}

/** Writes `content` to a new file beside the layer's kustomization, and lists it under `configurations`. */
export function addingConfiguration(
  title: string,
  trace: Trace,
  { dir, kustomization }: Layer,
  stem: string,
  content: object,
): Candidate[] {
  if (!kustomization) return [];
  const name = `${freeStem(trace, dir, stem)}.yaml`;
  const key = entryOf(kustomization, 'configurations')?.[0].text ?? 'configurations';
  const listing = setAt(kustomization.node, [key, kustomization.configurations.length], name);
  return [{ title, changes: { ...changesOf([listing]), [joinPath(dir, name)]: renderYaml(content) } }];
}
