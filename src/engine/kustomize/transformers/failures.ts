import { attempt, type Messages, Stop, wordedBy } from '../../failure.ts';
import { gvkText, idOf, idText, type ResourceId } from '../../resource/identity.ts';
import type { Resource } from '../../resource/resource.ts';
import { YAML_MESSAGES, type YamlFailure } from '../../yaml/failures.ts';
import { jsonText, toJsonForm } from '../../yaml/json-form.ts';
import { wrongKind } from '../../yaml/kyaml-text.ts';
import { itemsOf, type MapNode, type Node, type Scalar, type Span, textOf } from '../../yaml/node.ts';
import { writeYaml } from '../../yaml/write.ts';
import type { Matches } from '../field-paths/field-matcher.ts';
import type { Location, Walk } from '../field-paths/field-path.ts';
import type { FieldSpec } from '../field-paths/field-spec.ts';
import type { Var } from '../kustomization/fields.ts';
import { varText } from '../references/var-value.ts';
import type { SourceSelector } from '../replacements/source.ts';

/**
 * A failure while following `path` in `resource`. If there is a `found`, `at` points at that value, and the failed step
 * of the trace points at the entry that gave the path.
 */
type PathFailure = Walk &
  (
    | { kind: 'bad-field-path'; step: string; problem: keyof typeof PATH_PROBLEMS }
    | { kind: 'field-not-a-collection'; found: Scalar; step: string }
    | { kind: 'field-of-wrong-kind'; found: Node; expected: Node['kind'] }
    /** A replacement's path continues below an empty value. */
    | { kind: 'field-is-empty'; found: Scalar; expected: Node['kind'] }
    | { kind: 'position-past-end'; list: Node; position: number }
    /** With `create`, the item created for `[key=value]` does not match that selector. The real tool loops forever. */
    | { kind: 'selector-never-matches'; step: string }
    | { kind: 'target-field-missing'; steps: readonly string[]; deadEnd: Matches['deadEnd']; create: boolean }
    | { kind: 'delimiter-on-collection'; found: Node }
    | { kind: 'source-field-missing'; source: SourceSelector; reached: Location }
    | { kind: 'bad-reference'; problem: 'no-name' | 'no-kind' | 'nested-list' }
    | { kind: 'reference-ambiguous'; candidates: readonly MapNode[] }
    | { kind: 'var-field-not-text'; found: Node; role: 'key' | 'item' }
  );

/** In each of these, `resources` holds all the resources at the failed step. */
export type TransformerFailure =
  | PathFailure
  /** Two specs for one field that differ in `create`. */
  | { kind: 'field-spec-conflict'; at: Span; specs: readonly [FieldSpec, FieldSpec] }
  | { kind: 'field-specs-missing'; at: Span }
  | { kind: 'bad-subjects-mode'; at: Span; mode: string }
  | { kind: 'namespace-id-conflict'; at: Span; id: ResourceId; rivals: readonly Resource[] }
  /** An `apiVersion` such as `null` or `/v1`, which two parts of kustomize parse differently. */
  | { kind: 'referrer-api-version'; at: Span; resource: MapNode; written: string; understood: string }
  | { kind: 'subject-namespace-blank'; at: Span; resource: MapNode; subject: Node }
  | {
      kind: 'replicas-match-nothing';
      at: Span;
      name: string;
      specs: readonly FieldSpec[];
      resources: readonly Resource[];
    }
  | {
      kind: 'bad-value-add';
      at: Span;
      problem: 'no-targets' | 'no-field-path' | 'negative-position';
      position?: number;
    }
  | { kind: 'replacement-incomplete'; at: Span; missing: 'source' | 'targets' | 'select' }
  | { kind: 'replacement-overspecified'; at: Span; both: 'path-and-inline' | 'source-and-value' }
  | { kind: 'replacements-file-scalar'; at: Span; document: Scalar }
  | { kind: 'source-matches-nothing'; at: Span; source: SourceSelector; resources: readonly Resource[] }
  | { kind: 'source-ambiguous'; at: Span; source: SourceSelector; matches: readonly Resource[] }
  | { kind: 'source-index-out-of-range'; at: Span; index: number; delimiter: string; value: Scalar }
  | { kind: 'var-repeated'; at: Span; declaration: Var; earlier: Var }
  | { kind: 'var-ambiguous'; at: Span; declaration: Var; matches: readonly Resource[] }
  | { kind: 'var-matches-nothing'; at: Span; declaration: Var; resources: readonly Resource[] }
  | { kind: 'var-field-missing'; at: Span; declaration: Var; resource: MapNode; reached: Location | undefined };

const PATH_PROBLEMS = {
  'empty-key': () => 'cannot set or create an empty field name',
  wildcard: () => 'wildcard is not supported in PathGetter',
  'negative-position': (step: string) => `array index ${Number(step)} cannot be negative`,
  'selector-without-value': () => 'list path element must contain fieldName=fieldValue for element to match',
};

export const TRANSFORMER_MESSAGES: Messages<TransformerFailure> = {
  'bad-field-path': ({ problem, step }) => PATH_PROBLEMS[problem](step),
  'field-not-a-collection': () => 'expected sequence or mapping node',
  'field-of-wrong-kind': ({ expected, found }) => wrongKind(expected, found),
  'field-is-empty': ({ expected }) => wrongKind(expected),
  'position-past-end': ({ list, position }) =>
    `index ${position} specified but only ${itemsOf(list).length} elements found`,
  'selector-never-matches': ({ step }) => `the element created for ${JSON.stringify(step)} does not match it`,
  'target-field-missing': ({ path, create }) => notFoundText(path, create),
  'delimiter-on-collection': () => 'delimiter option can only be used with scalar nodes',
  'source-field-missing': ({ path, source }) =>
    `fieldPath \`${path}\` is missing for replacement source ${idText(source)}`,
  'bad-reference': ({ problem }) =>
    problem === 'nested-list'
      ? '&yaml.RNode{} is expected to be either a string or a map of string'
      : `path config error; no '${problem === 'no-name' ? 'name' : 'kind'}' field in node`,
  'reference-ambiguous': ({ resource, candidates }) =>
    [
      `found multiple possible referrals: ${candidates.map((node) => idText(idOf(node))).join(', ')}\n`,
      `**** Too many possible referral targets to referrer:\n${dump(resource, writeYaml)}`,
      ...candidates.map((node, index) => `--- possible referral ${index}:\n${dump(node, writeYaml)}`),
      '',
    ].join('\n'),
  'var-field-not-text': ({ found, role }) =>
    role === 'item'
      ? 'invalid value type expect a string'
      : `invalid map key: value='${textOf(found)}', tag='!!${(found as Scalar).tag}'`,
  'field-spec-conflict': () => 'conflicting fieldspecs',
  'field-specs-missing': () => 'fieldSpecs is not expected to be nil',
  'bad-subjects-mode': ({ mode }) =>
    `invalid value ${JSON.stringify(mode)} for setRoleBindingSubjects: must be one of "defaultOnly", "none" or "allServiceAccounts"`,
  'namespace-id-conflict': ({ rivals }) =>
    `namespace transformation produces ID conflict: [${rivals.map(({ node }) => dump(node, jsonText)).join(' ')}]`,
  'referrer-api-version': ({ written, understood }) =>
    `node-referrerOriginal 'APIVersion' mismatch '${written}' != '${understood}'`,
  'subject-namespace-blank': ({ resource }) =>
    `Invalid Input: namespace is blank for resource ${JSON.stringify(idText(idOf(resource)))}\n`,
  'replicas-match-nothing': ({ name, specs }) =>
    `resource with name ${name} does not match a config with the following GVK [${specs.map(gvkText).join(' ')}]`,
  'bad-value-add': ({ problem, position }) =>
    ({
      'no-targets': 'must specify at least one target',
      'no-field-path': 'fieldPath cannot be empty',
      'negative-position': `value of FilePathPosition (${position}) cannot be negative`,
    })[problem],
  'replacement-incomplete': ({ missing }) =>
    missing === 'select'
      ? 'target must specify resources to select'
      : 'replacements must specify a source and at least one target',
  'replacement-overspecified': ({ both }) =>
    both === 'path-and-inline'
      ? 'cannot specify both path and inline replacement'
      : 'value and resource selectors are mutually exclusive',
  'replacements-file-scalar': ({ document: { tag } }) =>
    `unsupported replacement type encountered within replacement path: ${tag === 'str' ? 'string' : tag === 'null' ? 'invalid' : tag === 'bool' ? tag : 'float64'}`,
  'source-matches-nothing': ({ source }) => `nothing selected by ${sourceText(source)}`,
  'source-ambiguous': ({ source }) => `multiple matches for selector ${sourceText(source)}`,
  'source-index-out-of-range': ({ index, value }) => `options.index ${index} is out of bounds for value ${value.text}`,
  'var-repeated': ({ declaration }) => `var '${declaration.name}' already encountered`,
  'var-ambiguous': ({ declaration, matches }) =>
    `found ${matches.length} resId matches for var ${varText(declaration, 'bound')} (unable to disambiguate)`,
  'var-matches-nothing': ({ declaration }) =>
    `var '${varText(declaration, 'stored')}' cannot be mapped to a field in the set of known resources`,
  'var-field-missing': ({ declaration }) =>
    `field specified in var '${varText(declaration, 'stored')}' not found in corresponding resource`,
};

export function notFoundText(path: string, create: boolean): string {
  return `unable to find ${create ? 'or create ' : ''}field ${JSON.stringify(path)} in replacement target`;
}

/** Prints a resource for a message. If it cannot be printed, the message shows that error instead. */
function dump(node: Node, print: (node: Node) => string): string {
  const text = attempt(() => print(toJsonForm(node)));
  return text instanceof Stop ? `<${wordedBy(YAML_MESSAGES, text.failure as YamlFailure)}>` : text;
}

function sourceText(source: SourceSelector): string {
  const { fieldPath, options } = source;
  const optionsText =
    (options?.delimiter || options?.create) && `${options.delimiter}(${options.index}), create=${options.create}`;
  return [idText(source), fieldPath, optionsText].filter(Boolean).join(':');
}
