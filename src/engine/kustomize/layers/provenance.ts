// The annotations of `buildMetadata`, which say where a resource came from and which transformers it went through.
import { attempt, Stop } from '../../failure.ts';
import { idOf } from '../../resource/identity.ts';
import { annotationOf, annotationsOf, withAnnotations } from '../../resource/metadata.ts';
import { type Resource, withNode, withOwnAnnotations } from '../../resource/resource.ts';
import { setField } from '../../resource/set-field.ts';
import { get, type MapNode, mapNode, NOWHERE, type Scalar, type Span, stringNode, textOf } from '../../yaml/node.ts';
import { readYamlAsJson } from '../../yaml/read-json.ts';
import { inlineSource } from '../../yaml/source.ts';
import { writeYaml } from '../../yaml/write.ts';
import { requireKind } from '../field-paths/field-path.ts';
import { fieldSpec } from '../field-paths/field-spec.ts';
import { editField } from '../field-paths/field-walker.ts';
import { joinPath } from '../files/paths.ts';
import { runPass, type Scope } from './scope.ts';

export const ORIGIN = 'config.kubernetes.io/origin';
export const TRANSFORMATIONS = 'alpha.config.kubernetes.io/transformations';

const ANNOTATIONS = fieldSpec({}, 'metadata/annotations', true);

/** The YAML text that identifies a plugin in these annotations. Undefined if `buildMetadata` is off. */
export type Origin = string | undefined;

function line(key: string, value: string): string {
  return value && writeYaml(mapNode([stringNode(key, NOWHERE)], [stringNode(value, NOWHERE)], NOWHERE));
}

function indented(yaml: string): string {
  return yaml.replace(/^(?=.)/gm, '  ');
}

function pluginOrigin(file: string, kind: string, apiVersion = 'builtin', name = '', namespace = ''): string {
  const plugin =
    line('apiVersion', apiVersion) + line('kind', kind) + line('name', name) + line('namespace', namespace);
  return `${line('configuredIn', file)}configuredBy:\n${indented(plugin)}`;
}

/** The origin of a built-in plugin that a kustomization field, such as `namePrefix`, configures. */
export function originOfField({ position: { originDir }, fileName }: Scope, kind: string): Origin {
  return originDir && pluginOrigin(joinPath(originDir, fileName), kind);
}

export function originOfConfig({ position }: Scope, config: MapNode): Origin {
  const annotation = annotationOf(config, ORIGIN);
  if (!position.originDir || annotation?.kind !== 'scalar') return undefined;
  const origin = attempt(() => readYamlAsJson(inlineSource(annotation)));
  const { kind, name, namespace } = idOf(config);
  const file = origin instanceof Stop ? '' : textOf(get(origin, 'path'));
  return pluginOrigin(file, kind, textOf(get(config, 'apiVersion')), name, namespace);
}

export function withFileOrigin(node: MapNode, { position: { originDir } }: Scope, path: Scalar): MapNode {
  if (!originDir) return node;
  const origin = stringNode(line('path', joinPath(originDir, path.text)), path);
  return editField(node, ANNOTATIONS, {
    at: path,
    creates: 'map',
    set(annotations, walk) {
      requireKind(annotations, 'map', walk);
      return setField(annotations as MapNode, ORIGIN, origin);
    },
  });
}

/** Sets the origin annotation, unless the resource has one. */
export function withOrigin(node: MapNode, origin: Origin, at: Span): MapNode {
  return origin && !annotationOf(node, ORIGIN) ? withText(node, ORIGIN, origin, at) : node;
}

function withText(node: MapNode, annotation: string, text: string, at: Span): MapNode {
  return withAnnotations(node, new Map(annotationsOf(node)).set(annotation, stringNode(text, at)));
}

/**
 * kustomize rewrites every resource's `transformations` annotation after every plugin. We record the plugins and write
 * the annotation once for each layer, which gives the same text in linear time.
 */
export class TransformerLog {
  readonly #scope: Scope;
  readonly #entries: string[] = [];
  /** For a resource whose annotations a plugin removed: the index of the first entry that it still gets, by lineage. */
  readonly #firstEntries = new Map<string, number>();

  constructor(scope: Scope) {
    this.#scope = scope;
  }

  /** Records that a plugin ran. A resource that has no origin gets the plugin as its origin instead. */
  note(origin: Origin, changed: readonly string[], at: Span): void {
    if (!origin) return;
    const { resources } = this.#scope.accumulator;
    const first = this.#entries.length === 0;
    this.#entries.push(`-${indented(origin).slice(1)}`);
    const candidates = first
      ? resources.all()
      : [...new Set(changed)].flatMap((lineage) => resources.get(lineage) ?? []);
    this.#pass(at, candidates, ({ node, lineage }) => {
      if (!annotationOf(node, ORIGIN)) this.#firstEntries.set(lineage, this.#entries.length);
      return withOrigin(node, origin, at);
    });
  }

  write(at: Span): void {
    const { position, accumulator } = this.#scope;
    if (!position.listsTransformers || this.#entries.length === 0) return;
    const whole = this.#entries.join('');
    this.#pass(at, accumulator.resources.all(), ({ node, lineage }) => {
      const first = this.#firstEntries.get(lineage);
      const added = first === undefined ? whole : this.#entries.slice(first).join('');
      return added ? withText(node, TRANSFORMATIONS, textOf(annotationOf(node, TRANSFORMATIONS)) + added, at) : node;
    });
  }

  #pass(at: Span, candidates: readonly Resource[], change: (resource: Resource) => MapNode): void {
    runPass(this.#scope, {
      action: 'buildMetadata',
      title: 'buildMetadata',
      at,
      apply(resources) {
        for (const resource of candidates.map(withOwnAnnotations))
          resources.update(withNode(resource, change(resource)));
      },
    });
  }
}
