import { toJsonForm } from '../yaml/json-form.ts';
import type { MapNode } from '../yaml/node.ts';
import { withoutBookkeeping } from './bookkeeping.ts';
import type { Resource } from './resource.ts';

/** A resource's content in JSON form, without kustomize's internal annotations. */
export function documentOf({ node }: Pick<Resource, 'node'>): MapNode {
  return toJsonForm(withoutBookkeeping(node)) as MapNode;
}
