// Why a list was replaced rather than merged, and what would make it merge.
import { apiVersionOf, idOf } from '../../../resource/identity.ts';
import { builtinKind, kindIn } from '../../../resource/kind-schema.ts';
import { KUBECTL_SCHEMA, KUSTOMIZE_SCHEMA } from '../../../schema/builtin.ts';
import { customSchema } from '../../../schema/custom.ts';
import { type Schema, schemaAt } from '../../../schema/schema.ts';
import { GVK } from '../../../schema/validate.ts';
import type { Trace } from '../../../trace/trace.ts';
import { code } from '../../../words.ts';
import { get, getIn, itemsOf, type Node } from '../../../yaml/node.ts';
import { applyingAs } from '../../candidate.ts';
import type { Candidate, Finding } from '../../finding.ts';
import type { FaultContext, Merge } from './fault.ts';
import {
  crdFor,
  definitionFor,
  describedAt,
  referenceIn,
  type SchemaFile,
  schemaFilesOf,
} from './openapi/schema-files.ts';
import { schemaFromTheStart, schemaToMerge } from './openapi/schema-fix.ts';
import { declaredKeys } from './openapi/schema-outline.ts';
import type { ListSpot } from './patch-walk.ts';

export interface Cause extends Pick<Finding, 'why' | 'related' | 'notes'> {
  /** Fixes that remove the cause. */
  readonly cures?: () => Candidate[];
}

function mergesIn(schema: Schema, resource: Node, { path }: ListSpot): boolean {
  return schemaAt(kindIn(schema, resource), path)?.strategies.includes('merge') ?? false;
}

/** Whether an `openapi` file has cost this list the merge that kustomize would give it. */
export function lacksBuiltinSchema({ tool, resource }: Merge, list: ListSpot): boolean {
  return tool === 'kustomize' && mergesIn(KUSTOMIZE_SCHEMA, resource.node, list);
}

export function whyReplaced(merge: Merge, list: ListSpot, { trace }: FaultContext): Cause {
  const { node } = merge.resource;
  const name = code(list.key.text);
  const kubectlMerges = mergesIn(KUBECTL_SCHEMA, node, list);
  if (merge.type === 'merge') {
    const strategic: Candidate = applyingAs('strategic');
    return {
      why: `A merge patch replaces every list whole.${kubectlMerges ? ` A strategic merge patch would merge ${name}.` : ''}`,
      cures: () => (kubectlMerges ? [strategic] : []),
    };
  }
  const cures = (): Candidate[] => schemaToMerge(trace, node, merge.document, list.key.text);
  if (lacksBuiltinSchema(merge, list)) {
    return {
      why: `The \`openapi\` file has taken the place of the built-in schema, so ${name} is replaced whole.`,
      cures,
    };
  }
  if (!builtinKind(node)) return { cures, ...customCause(trace, node, list) };
  return kubectlMerges
    ? {
        why: `kustomize goes by the schema of Kubernetes 1.21, which has no merge key for ${name}, so the list is replaced whole.`,
        notes: ['`kubectl patch` has a newer schema, and would merge this list.'],
      }
    : { why: `Kubernetes gives ${name} no merge key, so the patch's list takes the place of the old one.` };
}

function customCause(trace: Trace, resource: Node, list: ListSpot): Cause {
  const id = idOf(resource);
  const [file, ...ignored] = schemaFilesOf(trace);
  if (file && mergesIn(trace.schema, resource, list)) {
    return {
      why: 'The schema that would merge this list came too late: kustomize reads an `openapi` field only when it reaches that kustomization, and this patch had run by then.',
      related: [{ at: file.key, label: 'read after the patch' }],
      cures: () => [schemaFromTheStart(trace, file)],
    };
  }
  const better = ignored.find(({ source }) => mergesIn(customSchema(source), resource, list));
  if (file && better) {
    return {
      why: `A build has one schema, the first that kustomize meets. That is ${code(file.source.file)}, so ${code(better.source.file)} is ignored.`,
      related: [
        { at: file.key, label: 'used' },
        { at: better.key, label: 'ignored' },
      ],
    };
  }
  if (file) return gapIn(file, resource, list);
  const rule = `kustomize merges a list only where a schema gives it a merge key, and it has no schema for ${id.kind}.`;
  const found = crdFor(trace, id);
  if (!found) {
    const hasCrds = itemsOf(get(trace.root.kustomization?.node, 'crds')).length > 0;
    return { why: hasCrds ? `${rule} The \`crds\` field is for name references, not for merging.` : rule };
  }
  const described = found.schema && describedAt(undefined, found.schema, list.path);
  const keys = described?.isReached ? get(described.node, 'x-kubernetes-list-map-keys') : undefined;
  return {
    why: `${rule} A CustomResourceDefinition in \`resources\` is not read as one: only the \`openapi\` field counts.`,
    related: [
      { at: keys ?? getIn(found.crd, ['spec', 'names', 'kind']) ?? found.crd, label: 'kustomize does not read this' },
    ],
  };
}

/** What the schema file would have to say, and does not. */
function gapIn(file: SchemaFile, resource: Node, { key, path }: ListSpot): Cause {
  const id = idOf(resource);
  const [name, fileName] = [code(key.text), code(file.source.file)];
  const cause = (why: string, at: Node, label: string): Cause => ({
    why: `${why}, so the list is replaced whole.`,
    related: [{ at: at.kind === 'map' ? (at.keys[0] ?? at) : at, label }],
  });
  const definition = definitionFor(file, id);
  if (!definition) return cause(`${fileName} does not describe ${id.kind}`, file.key, 'the schema in use');
  if (!definition.isTied) {
    const why = `No ${code(GVK)} in ${fileName} ties this definition to ${code(apiVersionOf(id))} ${id.kind}`;
    return cause(why, definition.name, 'not used for this resource');
  }
  const { node, isReached } = describedAt(file.root, definition.node, path);
  if (referenceIn(node)) {
    return cause(`${fileName} refers to ${code(referenceIn(node))} and does not define it`, node, 'leads nowhere');
  }
  if (!isReached)
    return cause(`${fileName} describes ${id.kind} but not its ${name}`, node, 'the description ends here');
  const lack = `${fileName} does not give ${name} \`x-kubernetes-patch-strategy: merge\``;
  return cause(declaredKeys(node) ? `A key alone does not turn merging on. ${lack}` : lack, node, 'no merge strategy');
}
