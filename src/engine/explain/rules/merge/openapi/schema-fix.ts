// Writes or mends the `openapi` file. Any such file can take the built-in schema's place, so the built-in kinds of the
// build are described in it too.

import { baseName, isWithin, joinPath, relativePath } from '../../../../kustomize/files/paths.ts';
import { apiVersionOf, idOf, type ResourceId, sameGvk } from '../../../../resource/identity.ts';
import { kindIn } from '../../../../resource/kind-schema.ts';
import { KUSTOMIZE_SCHEMA } from '../../../../schema/builtin.ts';
import { GVK } from '../../../../schema/validate.ts';
import { baseResources } from '../../../../trace/steps.ts';
import type { Run, Trace } from '../../../../trace/trace.ts';
import { code, listed } from '../../../../words.ts';
import { changesOf, type Edit, remove, renderYaml, setAt } from '../../../../yaml/edit/index.ts';
import { sameValue } from '../../../../yaml/equal.ts';
import { get, getIn, itemsOf, type Node, textOf } from '../../../../yaml/node.ts';
import { candidate } from '../../../candidate.ts';
import type { Candidate } from '../../../finding.ts';
import { crdFor, definitionFor, referenceIn, resolved, type SchemaFile, schemaFilesOf } from './schema-files.ts';
import {
  builtinOutline,
  declaredKeys,
  listMarkers,
  type Outline,
  patchOutline,
  type Written,
  writeOutline,
  writeOwner,
} from './schema-outline.ts';

interface Kind {
  readonly id: ResourceId;
  readonly outline: Outline;
}

const HEADER = `# Says which lists a patch merges, and by what key.
# It takes the place of kustomize's built-in schema, so each built-in kind that is patched must be described here too.
`;

/** Makes the lists that `document` names merge into `resource`. */
export function schemaToMerge(trace: Trace, resource: Node, document: Node, listName: string): Candidate[] {
  const id = idOf(resource);
  const [file] = schemaFilesOf(trace);
  const described = crdFor(trace, id)?.schema ?? (file && definitionFor(file, id)?.node);
  const outline = patchOutline(resource, document, described);
  if (!outline) return [];
  const accepts = keepsOutput(trace, (node) => !sameGvk(idOf(node), id));
  if (file) {
    const title = `Make ${code(listName)} merge, in ${code(file.source.file)}`;
    return [{ ...candidate(title, mendFile(file, [{ id, outline }])), accepts }];
  }
  const builtins = builtinKinds(trace);
  const definitions = new Map<string, Written>();
  for (const kind of [{ id, outline }, ...builtins]) define(kind, definitions);
  const others = listed(builtins.map((kind) => kind.id.kind));
  return [
    {
      ...withRootSchema(trace, 'schema.yaml', HEADER + renderYaml({ definitions })),
      title: `Add an \`openapi\` schema that makes ${code(listName)} merge`,
      note: others ? `It takes the place of the built-in schema, so it also describes ${others}.` : undefined,
      accepts,
    },
  ];
}

/** Gives the root kustomization a schema that the build comes to later. */
export function schemaFromTheStart(trace: Trace, { source }: SchemaFile): Candidate {
  const { dir, kustomization } = trace.root;
  const title = 'Name the schema in the top kustomization, so that every patch has it';
  if (!kustomization || !isWithin(source.file, dir)) {
    return { ...withRootSchema(trace, baseName(source.file), source.text), title };
  }
  return candidate(title, setAt(kustomization.node, ['openapi'], { path: relativePath(dir, source.file) }));
}

export function schemaForBuiltins(trace: Trace, file: SchemaFile): Candidate[] {
  const builtins = builtinKinds(trace);
  const accepts = keepsOutput(trace, (node) => !kindIn(KUSTOMIZE_SCHEMA, node));
  const title = `Describe ${listed(builtins.map(({ id }) => id.kind))} in ${code(file.source.file)} too`;
  return [
    { ...candidate(title, mendFile(file, builtins)), accepts },
    { ...candidate('Remove `openapi`, which no patch here needs', remove(file.key)), accepts },
  ];
}

function withRootSchema({ root, input }: Trace, wantedName: string, text: string): Pick<Candidate, 'changes'> {
  let name = wantedName;
  while (Object.hasOwn(input.files, joinPath(root.dir, name))) name = `merge-${name}`;
  const naming = root.kustomization ? [setAt(root.kustomization.node, ['openapi'], { path: name })] : [];
  return { changes: { ...changesOf(naming), [joinPath(root.dir, name)]: text } };
}

function keepsOutput({ output }: Trace, isBystander: (resource: Node) => boolean): (fixed: Run) => boolean {
  return (fixed) => {
    const nodes = new Map(fixed.trace.output.map(({ lineage, node }) => [lineage, node]));
    return output.every(({ lineage, node }) => !isBystander(node) || sameValue(node, nodes.get(lineage)));
  };
}

function builtinKinds(trace: Trace): Kind[] {
  const ids = new Map(baseResources(trace).map(({ node }) => [kindIn(KUSTOMIZE_SCHEMA, node), idOf(node)]));
  return [...ids].flatMap(([schema, id]) => {
    const outline = schema && builtinOutline(schema);
    return outline ? { id, outline } : [];
  });
}

function gvkOf({ group, version, kind }: ResourceId): Written {
  return { group, version, kind };
}

function define({ id, outline }: Kind, definitions: Map<string, Written>): void {
  const name = `${apiVersionOf(id).replace('/', '.')}.${id.kind}`;
  // Set twice, so that it stands above the types that it refers to.
  definitions.set(name, {});
  definitions.set(name, { [GVK]: [gvkOf(id)], ...writeOutline(outline, definitions) });
}

/** Adds what the file lacks, and leaves what it says. */
function mendFile(file: SchemaFile, kinds: readonly Kind[]): Edit[] {
  const { root } = file;
  const added = new Map<string, Written>();
  const seen = new Set<Node>();

  function mendOwner(written: Node, outline: Outline): Edit[] {
    const node = resolved(root, written);
    if (seen.has(node)) return [];
    seen.add(node);
    if (referenceIn(node)) {
      added.set(referenceIn(node), writeOwner({ fields: outline.fields }, added));
      return [];
    }
    return [...outline.fields].flatMap(([name, inner]) => {
      const property = getIn(node, ['properties', name]);
      if (!property) return setAt(node, ['properties', name], writeOutline(inner, added));
      return inner.keys ? mendList(resolved(root, property), inner, inner.keys) : mendOwner(property, inner);
    });
  }

  function mendList(node: Node, outline: Outline, keys: readonly string[]): Edit[] {
    const items = get(node, 'items');
    const markers = Object.entries(listMarkers(declaredKeys(node) ?? keys)).filter(
      ([name, value]) => !get(node, name) || (typeof value === 'string' && !textOf(get(node, name)).includes(value)),
    );
    return [
      ...markers.map(([name, value]) => setAt(node, [name], value)),
      ...(items ? mendOwner(items, outline) : [setAt(node, ['items'], writeOwner(outline, added))]),
    ];
  }

  const edits = kinds.flatMap((kind) => {
    const definition = definitionFor(file, kind.id);
    if (!definition) {
      define(kind, added);
      return [];
    }
    const { node, isTied } = definition;
    const tie = isTied ? [] : [setAt(node, [GVK, itemsOf(get(node, GVK)).length], gvkOf(kind.id))];
    return [...tie, ...mendOwner(node, kind.outline)];
  });
  const missing = [...added].filter(([name]) => !getIn(root, ['definitions', name]));
  return [...edits, ...missing.map(([name, written]) => setAt(root, ['definitions', name], written))];
}
