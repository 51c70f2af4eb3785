import type { PatchRun } from '../../trace/trace.ts';
import { get, type MapNode, type Span } from '../../yaml/node.ts';
import type { Transformer } from '../plugin.ts';

/** The path is empty for an inline patch. */
export function patchStep(path: string, at: Span, apply: Transformer['apply']): Transformer {
  return { action: 'patch', title: path ? `patch ${path}` : 'inline patch', at, apply };
}

/** Tells a plugin config from a kustomization's entry or field: only a plugin config has `metadata`. */
export function viaOf(config: MapNode, field: PatchRun['via']): PatchRun['via'] {
  return get(config, 'metadata') ? 'plugin' : field;
}
