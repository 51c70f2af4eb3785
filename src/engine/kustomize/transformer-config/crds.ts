// Despite its name, `crds` takes OpenAPI definitions, not CustomResourceDefinitions. Field specs are read from their
// `x-kubernetes-` extensions (kustomize: api/internal/accumulator/loadconfigfromcrds.go).
import { fail } from '../../failure.ts';
import { LIMITS } from '../../limits.ts';
import { memoize } from '../../memoize.ts';
import { entriesOf, get, type MapNode, type Node, type Source, textOf } from '../../yaml/node.ts';
import { readJson } from '../../yaml/read-json.ts';
import { readConfigFile } from '../decoding/config-file.ts';
import { decode } from '../decoding/decode.ts';
import { anyMap, named, strings, struct } from '../decoding/shape.ts';
import { type FieldSpec, fieldSpec } from '../field-paths/field-spec.ts';
import { mergeFieldSpecs, mergeNameReferences, type NameReference, sortedConfig } from './config.ts';

const DEFINITIONS = named('accumulator.nameToApiMap', anyMap);
const SCHEMA = named('spec.Schema', anyMap);
const DEFINITION = struct('accumulator.OpenAPIDefinition', { Schema: SCHEMA, Dependencies: strings });

/** Bounds the walk. If each definition refers twice to the next, the number of paths is exponential. */
const MOST_FIELDS = 1_000_000;

/** Each type's properties, by the type's name. */
type Definitions = ReadonlyMap<string, Node | undefined>;

export const readDefinitions = memoize((source: Source): Definitions => {
  const document: MapNode | undefined = source.text.startsWith('{')
    ? decode(DEFINITIONS, readJson(source), 'strict')
    : readConfigFile(DEFINITIONS, source);
  return new Map(entriesOf(document).map(([name, node]) => [name.text, propertiesOf(node)]));
});

function propertiesOf(definition: Node): MapNode | undefined {
  const written = get(decode(DEFINITION, definition, 'lenient').Schema, 'properties');
  const properties = written && decode(SCHEMA, written, 'lenient');
  for (const property of properties?.values ?? []) decode(SCHEMA, property, 'lenient');
  return properties;
}

export const configOfDefinitions = memoize((definitions: Definitions) => {
  const commonAnnotations: FieldSpec[] = [];
  const commonLabels: FieldSpec[] = [];
  const namePrefix: FieldSpec[] = [];
  const nameReference: NameReference[] = [];
  let fields = 0;

  function collect(kind: string, type: string, parents: readonly string[]): void {
    for (const [name, property] of entriesOf(definitions.get(type))) {
      // A definition that contains itself overflows kustomize's stack.
      if (parents.length > LIMITS.depth || ++fields > MOST_FIELDS)
        fail({ kind: 'limit-exceeded', at: name, limit: 'depth' });
      const path = [...parents, name.text];
      const specAt = (...more: string[]): FieldSpec => ({
        ...fieldSpec({ kind }, [...path, ...more].join('/')),
        node: property as MapNode,
      });
      if (extension(property, 'annotation') !== undefined) commonAnnotations.push(specAt());
      if (extension(property, 'label-selector') !== undefined) commonLabels.push(specAt());
      if (extension(property, 'identity') !== undefined) namePrefix.push(specAt());
      const version = extension(property, 'object-ref-api-version');
      const referent = extension(property, 'object-ref-kind');
      if (version !== undefined && referent !== undefined) {
        const fieldSpecs = [specAt(extension(property, 'object-ref-name-key') ?? 'name')];
        nameReference.push({ group: '', version, kind: referent, fieldSpecs });
      }
      if (get(property, '$ref')) collect(kind, textOf(get(property, '$ref')), path);
    }
  }

  for (const [type, properties] of definitions) {
    const isResource = ['apiVersion', 'kind', 'metadata'].every((field) => get(properties, field));
    if (isResource) collect(type.slice(type.lastIndexOf('.') + 1), type, []);
  }
  return sortedConfig({
    commonAnnotations: mergeFieldSpecs([], commonAnnotations),
    commonLabels: mergeFieldSpecs([], commonLabels),
    namePrefix: mergeFieldSpecs([], namePrefix),
    nameReference: mergeNameReferences([], nameReference),
  });
});

function extension(property: Node, name: string): string | undefined {
  const value = get(property, `x-kubernetes-${name}`);
  return value?.kind === 'scalar' && value.tag === 'str' ? value.text : undefined;
}
