// A setting of a kustomization or a plugin that has a value kustomize does not take.

import type { FailureOf } from '../../../failure.ts';
import { joinPath } from '../../../kustomize/files/paths.ts';
import { idOf, nameOf } from '../../../resource/identity.ts';
import { KUSTOMIZE_KUBERNETES_VERSION } from '../../../schema/builtin.ts';
import { code, typeText } from '../../../words.ts';
import { type Edit, remove, renameKey, replaceValue, setAt } from '../../../yaml/edit/index.ts';
import { siteOf } from '../../../yaml/edit/written.ts';
import { getKey, type Node, type Span, textOf } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import { type Candidate, error, type FailureRules, type Finding } from '../../finding.ts';
import { failedLayer } from '../../shared/at-failure.ts';
import { listingOf, relist } from '../../shared/listing.ts';
import { nearMatches } from '../../shared/near.ts';
import { contains, headOf } from '../../shared/spans.ts';

type SettingFailure = FailureOf<
  | 'openapi-version-and-path'
  | 'openapi-unknown-version'
  | 'schema-file-invalid'
  | 'sort-order-unknown'
  | 'sort-options-unused'
  | 'builtin-unknown'
  | 'plugin-misplaced'
  | 'validator-changed-resources'
  | 'field-spec-conflict'
  | 'field-specs-missing'
  | 'bad-subjects-mode'
  | 'bad-value-add'
  | 'iam-cloud-unsupported'
>;

const OPENAPI = 'openapi-invalid';
const SORTING = 'kustomization-invalid';
const PLUGIN = 'plugin-invalid';

export const SETTING_FAILURES: FailureRules<SettingFailure> = {
  'openapi-version-and-path': ({ at }) =>
    badSetting(
      OPENAPI,
      at,
      '`openapi` has both `version` and `path`',
      'cannot stand beside `path`',
      '`version` picks a built-in schema and `path` a file. A build has only one.',
      (node) => [candidate('Remove `version`', remove(node))],
    ),

  'openapi-unknown-version': ({ at }) =>
    oneOf(
      OPENAPI,
      at,
      'version',
      [KUSTOMIZE_KUBERNETES_VERSION],
      'kustomize has one built-in schema. Any other needs a file, named by `path`.',
    ),

  'schema-file-invalid': ({ at, field, wanted, found }) =>
    badSetting(
      OPENAPI,
      found ? headOf(found) : at,
      field
        ? found
          ? `${code(field)} in this schema is ${typeText(found)}`
          : `This part of the schema has no ${code(field)}`
        : 'This file is not an OpenAPI schema',
      `must be a ${wanted}`,
      '`openapi` takes an OpenAPI v2 document, with its types under `definitions`, as `kustomize openapi fetch` prints one. A CustomResourceDefinition will not do.',
    ),

  'sort-order-unknown': ({ at }) =>
    oneOf(
      SORTING,
      at,
      'order',
      ['fifo', 'legacy'],
      '`fifo` keeps the order in which resources are listed, and `legacy` sorts them by kind.',
    ),

  'sort-options-unused': ({ at }) =>
    badSetting(
      SORTING,
      at,
      '`legacySortOptions` is set, but the order is `fifo`',
      'needs `order: legacy`',
      '`fifo` does not sort, so it takes no options.',
      (node) => {
        const options = siteOf(node)?.parent?.node;
        return [
          ...(options ? [candidate('Use `order: legacy`', setAt(options, ['order'], 'legacy'))] : []),
          candidate('Remove `legacySortOptions`', remove(node)),
        ];
      },
    ),

  'builtin-unknown'({ at, config, known }) {
    const { kind } = idOf(config);
    const meant = [...nearMatches(kind, known), ...known.filter((other) => other.startsWith(kind))].slice(0, 3);
    return badSetting(
      PLUGIN,
      at,
      `kustomize has no built-in plugin ${code(kind)}`,
      'unknown kind',
      `With \`apiVersion: builtin\`, the kind must be one of kustomize's own, such as ${code(meant[0] ?? 'PatchTransformer')}.`,
      (node) => meant.map((other) => candidate(`Use ${code(other)}`, replaceValue(node, other))),
    );
  },

  'plugin-misplaced'({ at, config, wanted }, trace) {
    const field = wanted === 'generator' ? 'transformers' : 'generators';
    const { kustomization, dir } = failedLayer(trace);
    const entry = kustomization?.[`${wanted}s`].find(
      (one) => contains(one, config) || joinPath(dir, one.text) === config.source?.file,
    );
    const listing = entry && listingOf(trace, entry);
    return badSetting(
      PLUGIN,
      entry ?? at,
      `${code(idOf(config).kind)} is not a ${wanted}`,
      `belongs under ${code(field)}`,
      'Generators make resources and transformers change them. Each sort has its own list.',
      () => (listing ? [candidate(`Move it to ${code(field)}`, relist(listing, field))] : []),
    );
  },

  'validator-changed-resources'({ at, before, after }, trace) {
    const changed = before ?? after;
    const key = getKey(failedLayer(trace).kustomization?.node, 'validators');
    return badSetting(
      PLUGIN,
      at,
      `This validator changes ${changed ? nameOf(changed.node) : 'the resources'}`,
      'must change nothing',
      'A validator may only check resources. What changes them belongs under `transformers`.',
      () => (key ? [candidate('Rename `validators` to `transformers`', renameKey(key, 'transformers'))] : []),
    );
  },

  'field-spec-conflict'({ at, specs }) {
    const written = specs.findLast(({ node }) => node.source);
    const other = specs.find((spec) => spec !== written);
    const whose = other?.node.source ? `the one in ${code(other.node.source.file)}` : "kustomize's own";
    return badSetting(
      PLUGIN,
      at,
      `Two field specs for ${code(specs[0].path)} disagree about \`create\``,
      `differs from ${whose}`,
      'Specs for the same kind and path are merged, and must agree on whether a missing field is created.',
      () =>
        written && other
          ? [candidate(`Set ${code(`create: ${other.create}`)}`, setAt(written.node, ['create'], other.create))]
          : [],
    );
  },

  'field-specs-missing': ({ at }) =>
    badSetting(
      PLUGIN,
      at,
      'This transformer has no `fieldSpecs`',
      'needs `fieldSpecs`',
      'As a plugin it has no defaults, so it must be told which fields to change.',
      (node) => [candidate('Apply it to `metadata/name`', setAt(node, ['fieldSpecs'], [{ path: 'metadata/name' }]))],
    ),

  'bad-subjects-mode': ({ at }) =>
    oneOf(
      PLUGIN,
      at,
      'setRoleBindingSubjects',
      ['defaultOnly', 'allServiceAccounts', 'none'],
      'It says which subjects of a role binding get the namespace.',
    ),

  'bad-value-add'({ at, problem }) {
    const lack = {
      'no-targets': 'no `targets`',
      'no-field-path': 'a target with no `fieldPath`',
      'negative-position': 'a negative `filePathPosition`',
    }[problem];
    return badSetting(
      PLUGIN,
      at,
      `This ValueAddTransformer has ${lack}`,
      'cannot be applied',
      'It needs at least one target. Each has a `fieldPath`, and may have a `filePathPosition` from 0 up.',
    );
  },

  'iam-cloud-unsupported': ({ at }) =>
    oneOf(PLUGIN, at, 'cloud', ['gke'], 'The generator knows only Google Kubernetes Engine.'),
};

function badSetting(
  family: string,
  at: Span,
  message: string,
  label: string,
  why: string,
  fixes?: (node: Node) => Candidate[],
): Finding[] {
  const candidates = (): Candidate[] => {
    const node = siteOf(at)?.node;
    return node && fixes ? fixes(node) : [];
  };
  return error(family, { message, at, label, why, candidates });
}

function oneOf(family: string, at: Span, field: string, choices: readonly string[], why: string): Finding[] {
  return badSetting(
    family,
    at,
    `This ${code(field)} must be ${choices.map(code).join(' or ')}`,
    'not one that kustomize knows',
    why,
    (node) => {
      const near = nearMatches(textOf(node), choices);
      // The map that lacks the field stands in for it.
      const setting = (choice: string): Edit =>
        node.kind === 'scalar' ? replaceValue(node, choice) : setAt(node, [field], choice);
      return (near.length > 0 ? near : choices).map((choice) =>
        candidate(`Use ${code(`${field}: ${choice}`)}`, setting(choice)),
      );
    },
  );
}
