// The variables of `postBuild`. A cluster would be asked for those of `substituteFrom`; here the builds are.
import { fromBase64 } from '../../content.ts';
import { joinPath } from '../../kustomize/files/paths.ts';
import { isTypoFor } from '../../near.ts';
import { idOf } from '../../resource/identity.ts';
import type { Resource } from '../../resource/resource.ts';
import type { Run } from '../../trace/trace.ts';
import { toJsonForm } from '../../yaml/json-form.ts';
import {
  entriesOf,
  getIn,
  isNull,
  type MapNode,
  NOWHERE,
  type Node,
  type Scalar,
  type Source,
  stringNode,
  textOf,
} from '../../yaml/node.ts';
import type { Rendering } from '../rendering.ts';
import { type Repository, writtenIn } from '../repository.ts';
import { UNKNOWN_VALUE } from './evaluate.ts';
import type { FluxSpec, SubstituteReference } from './object.ts';
import { beforeMasking, holdsSops } from './sops.ts';

export interface Variable {
  readonly key: Scalar;
  /** Where the value is written. */
  readonly at: Node;
  /** With its line breaks. Undefined where it is encrypted. */
  readonly value: string | undefined;
}

/** An entry of `substituteFrom` of which not even the keys are known. */
export interface UnknownSource {
  readonly reference: SubstituteReference;
  /** What makes it in the cluster, such as an ExternalSecret. */
  readonly maker?: MapNode;
  /** One that is delivered, but under another name, namespace or kind. */
  readonly nearMiss?: MapNode;
  /** Whether the near miss is in the right namespace, so that it is not one that a controller copies there. */
  readonly isAbsent?: boolean;
}

export interface Variables {
  readonly known: ReadonlyMap<string, Variable>;
  readonly unknown: readonly UnknownSource[];
}

/** Later entries win, `substitute` wins over them all, and the user's answers fill in what is left unknown. */
export function variablesOf({ postBuild }: FluxSpec, rendering: Rendering): Variables {
  const known = new Map<string, Variable>();
  const unknown: UnknownSource[] = [];
  for (const reference of postBuild?.substituteFrom ?? []) {
    if (reference.kind !== 'ConfigMap' && reference.kind !== 'Secret') continue;
    const { found, nearMiss, isAbsent } = rendering.lookUp((now) => find(reference, now));
    const variables = found && variablesIn(found);
    for (const variable of variables ?? []) known.set(variable.key.text, variable);
    if (variables || (!found && reference.optional)) continue;
    // A ConfigMap often has a Secret of the same name beside it, which is made by hand.
    const isListedToo =
      nearMiss && postBuild?.substituteFrom.some((other) => other !== reference && makes(nearMiss, other));
    unknown.push({ reference, maker: found, ...(!found && !isListedToo && { nearMiss, isAbsent }) });
  }
  for (const [key, at] of postBuild?.substitute ?? []) known.set(key.text, variable(key, at, at.text));
  for (const [name, value] of Object.entries(rendering.around.input.variables ?? {})) {
    const old = known.get(name);
    if (old ? old.value === undefined : unknown.length > 0 && VARIABLE_NAME.test(name))
      known.set(name, { key: stringNode(name, NOWHERE), at: stringNode(value, NOWHERE), value });
  }
  return { known, unknown };
}

export const VARIABLE_NAME = /^[_a-z]\w*$/i;

function variable(key: Scalar, at: Node, value: string | undefined): Variable {
  const isKnown = value !== undefined && !holdsSops(value) && !value.startsWith('ENC[') && !UNKNOWN_VALUE.test(value);
  return { key, at, value: isKnown ? value : undefined };
}

/** Undefined if the keys are not known. */
function variablesIn(resource: MapNode): Variable[] | undefined {
  const node = toJsonForm(resource);
  const read = (path: string[], decode: (text: string) => string | undefined): Variable[] =>
    entriesOf(getIn(node, path)).map(([key, at]) => variable(key, at, decode(isNull(at) ? '' : textOf(at))));
  const decoded = (text: string): string | undefined => {
    const bytes = fromBase64(text);
    return bytes && new TextDecoder().decode(bytes);
  };
  const { kind } = idOf(node);
  if (kind === 'ConfigMap') return read(['data'], String);
  if (kind === 'SealedSecret') return read(['spec', 'encryptedData'], () => undefined);
  return kind === 'Secret' ? [...read(['data'], decoded), ...read(['stringData'], String)] : undefined;
}

/** The kinds whose controllers make a Secret, of their own name unless they give another. */
const SECRET_MAKERS = ['ExternalSecret', 'SealedSecret', 'OnePasswordItem', 'VaultStaticSecret'];

function makes(node: MapNode, { kind, name }: SubstituteReference): boolean {
  const id = idOf(node);
  if (kind !== 'Secret' || !SECRET_MAKERS.includes(id.kind)) return id.kind === kind && id.name === name.text;
  const made = getIn(node, ['spec', 'target', 'name']) ?? getIn(node, ['spec', 'destination', 'name']);
  return (textOf(made) || id.name) === name.text;
}

const DEFINES = new RegExp(
  `^kind: *["']?(?:ConfigMap|Secret|${SECRET_MAKERS.join('|')})\\b|^(?:configMap|secret)Generator:`,
  'm',
);

function isAlike(name: string, { name: wanted }: SubstituteReference): boolean {
  return name.replace(/-[2-9a-z]{10}$/, '') === wanted.text || isTypoFor(wanted.text, name);
}

/** The files that may define it, or one of its kind whose name it misspells. */
function definitionsOf(reference: SubstituteReference, repository: Repository): Source[] {
  const named = repository.mentioning(reference.name.text).filter(({ text }) => DEFINES.test(text));
  if (named.length > 0) return named;
  return repository
    .mentioning(`kind: ${reference.kind}`)
    .filter(
      (source) =>
        DEFINES.test(source.text) && writtenIn(source).some(({ node }) => isAlike(idOf(node).name, reference)),
    );
}

function find(
  reference: SubstituteReference,
  rendering: Rendering,
): { found?: MapNode } & Pick<UnknownSource, 'nearMiss' | 'isAbsent'> {
  const { object, around, filesConsulted } = rendering;
  const { namespace } = idOf(object);
  let nearMiss: MapNode | undefined;
  const search = (resources: readonly Resource[]): Resource | undefined =>
    resources.find(({ node }) => {
      const id = idOf(node);
      // An object as written may get its namespace from a parent.
      if (makes(node, reference) && (id.namespace === namespace || !namespace)) return true;
      if ((id.kind === 'ConfigMap' || id.kind === 'Secret') && isAlike(id.name, reference)) nearMiss ??= node;
      return false;
    });
  const inRun = ({ trace }: Run): MapNode | undefined => {
    const resource = search(trace.output);
    if (!resource) return undefined;
    for (const file of trace.filesRead) filesConsulted.add(file);
    return beforeMasking(trace, resource);
  };
  for (let parent = rendering.parent; parent; parent = parent.run.trace.deployment?.parent) {
    const found = inRun(parent.run);
    if (found) return { found };
  }
  const definitions = definitionsOf(reference, around.repository);
  if (definitions.length === 0) return {};
  const clusters = around.clusters().map(({ dir, runs }) => {
    // Without the object that `flux bootstrap` writes, nothing says that the cluster's own folder is applied.
    const delivered = runs.reduce<MapNode | undefined>((first, run) => first ?? inRun(run), undefined);
    const beside = definitions.filter(({ file }) => joinPath(file, '..') === dir).flatMap(writtenIn);
    return delivered ?? search(beside)?.node;
  });
  const [found] = clusters;
  // Where several clusters deploy this object, they may each give other values.
  const isSame = (other: Node | undefined): boolean =>
    other?.source?.file === found?.source?.file && other?.start === found?.start;
  if (found?.source) filesConsulted.add(found.source.file);
  if (!clusters.every(isSame)) return {};
  if (found) return { found };
  return { nearMiss, isAbsent: clusters.length > 0 && nearMiss && idOf(nearMiss).namespace === namespace };
}
