import { attempt, fail, Stop, within } from '../../failure.ts';
import { memoize } from '../../memoize.ts';
import { rememberId } from '../../resource/bookkeeping.ts';
import { apiVersionOf, idOf, isClusterScoped, textUnlessNull } from '../../resource/identity.ts';
import { annotationOf } from '../../resource/metadata.ts';
import { type Resource, withNode } from '../../resource/resource.ts';
import type { Schema } from '../../schema/schema.ts';
import { get, type MapNode, type Node, type Scalar, stringNode, textOf, withField } from '../../yaml/node.ts';
import { withChildren } from '../../yaml/rewrite.ts';
import { zeroOf } from '../decoding/decode.ts';
import { bool, type Decoded, named, scalarOf, string, struct } from '../decoding/shape.ts';
import { emptyNode, requireKind, type Walk } from '../field-paths/field-path.ts';
import { FIELD_SPECS, type FieldSpec, fieldSpec } from '../field-paths/field-spec.ts';
import { editField, editFields, type FieldEdit, overwrite } from '../field-paths/field-walker.ts';
import { OBJECT_META } from '../kustomization/fields.ts';
import type { Builtin } from '../plugin.ts';
import { withCurrentId } from '../resource-set/select.ts';

const CONFIG = struct('builtins.NamespaceTransformerPlugin', {
  metadata: OBJECT_META,
  fieldSpecs: FIELD_SPECS,
  unsetOnly: bool,
  setRoleBindingSubjects: named('namespace.RoleBindingSubjectMode', string),
});

type Options = Omit<Decoded<typeof CONFIG>, 'node' | 'metadata'>;

/**
 * For each value of `setRoleBindingSubjects`, the field and value that select the subjects to update
 * (kustomize: api/filters/namespace/namespace.go).
 */
const SUBJECTS = new Map<string, readonly [string, string] | undefined>([
  ['', ['name', 'default']],
  ['defaultOnly', ['name', 'default']],
  ['allServiceAccounts', ['kind', 'ServiceAccount']],
  ['none', undefined],
]);

const BINDINGS = ['RoleBinding', 'ClusterRoleBinding'];
const OWN_NAMESPACE = fieldSpec({}, 'metadata/namespace', true);

export const DEFAULT_OPTIONS: Options = { fieldSpecs: [], unsetOnly: false, setRoleBindingSubjects: '' };

export const NAMESPACE: Builtin<Decoded<typeof CONFIG>> = {
  kind: 'NamespaceTransformer',
  shape: CONFIG,
  unreadable: 'unmarshalling NamespaceTransformer config',
  fromKustomization({ node, namespace }, config) {
    const metadata = { ...zeroOf(OBJECT_META, node), node, namespace };
    return namespace ? [{ ...DEFAULT_OPTIONS, node, metadata, fieldSpecs: config.namespace }] : [];
  },
  configure(config, context) {
    if (!SUBJECTS.has(config.setRoleBindingSubjects)) {
      fail({
        kind: 'bad-subjects-mode',
        at: scalarOf(config, 'setRoleBindingSubjects'),
        mode: config.setRoleBindingSubjects,
      });
    }
    const namespace = scalarOf(config.metadata, 'namespace');
    return [
      {
        action: 'namespace',
        title: 'namespace',
        at: namespace,
        apply(resources) {
          const { schema } = context;
          for (const resource of namespace.text ? resources.all() : []) {
            if (textOf(annotationOf(resource.node, 'internal.config.kubernetes.io/helm-generated')) === 'true')
              continue;
            resources.revise(resource, config, () => ({
              after: withNode(resource, inNamespace(rememberId(resource.node, schema), namespace, config, schema)),
            }));
            const id = idOf((resources.get(resource.lineage) as Resource).node);
            const rivals = withCurrentId(resources, id, schema);
            if (rivals.length > 1) fail({ kind: 'namespace-id-conflict', at: namespace, id, rivals });
          }
        },
      },
    ];
  },
};

export function inNamespace(resource: MapNode, namespace: Scalar, options: Options, schema: Schema): MapNode {
  const id = idOf(resource);
  const value = stringNode(namespace.text, namespace);
  const edit: FieldEdit = {
    at: namespace,
    creates: 'scalar',
    set: (field, walk) => (options.unsetOnly && textUnlessNull(field) ? field : overwrite(field, value, walk)),
  };
  let node = isClusterScoped(id, schema) ? resource : editField(resource, OWN_NAMESPACE, edit);
  const mark = SUBJECTS.get(options.setRoleBindingSubjects);
  if (mark && BINDINGS.includes(id.kind)) node = moveSubjects(node, mark, edit);
  const { core, other } = remainingSpecs(options.fieldSpecs);
  const edited = attempt(() => editFields(node, apiVersionOf(id) === 'v1' ? core : other, edit));
  if (!(edited instanceof Stop)) return edited;
  const notScalar = edited.failure.kind === 'field-of-wrong-kind';
  throw edited.wrapped(
    (message) =>
      `${notScalar ? 'namespace field specs must target scalar nodes' : 'namespace transformation failed'}: ${message}`,
  );
}

/**
 * The field specs that remain after `metadata/namespace` and RoleBinding subjects, which are handled separately.
 * `metadata/name` applies only to `v1` resources, so that no custom kind called Namespace is renamed.
 */
const remainingSpecs = memoize((specs: readonly FieldSpec[]) => {
  const core = specs.filter(
    ({ kind, path }) => path !== OWN_NAMESPACE.path && !(BINDINGS.includes(kind) && path === 'subjects/namespace'),
  );
  return { core, other: core.filter(({ path }) => path !== 'metadata/name') };
});

function moveSubjects(binding: MapNode, [key, wanted]: readonly [string, string], edit: FieldEdit): MapNode {
  const subjects = get(binding, 'subjects');
  if (!subjects) return binding;
  const walk: Walk = { resource: binding, path: 'subjects', at: edit.at };

  function move(subject: Node): Node {
    const mark = get(subject, key);
    within(`looking up ${key} on (cluster)role binding subject`, () => {
      requireKind(subject, 'map', walk);
      if (mark) requireKind(mark, 'scalar', walk);
    });
    if (subject.kind !== 'map' || textOf(mark) !== wanted) return subject;
    return withField(subject, 'namespace', edit.set(get(subject, 'namespace') ?? emptyNode('scalar', edit.at), walk));
  }

  return within('setting namespace on (cluster)role binding subjects', () => {
    requireKind(subjects, 'list', walk);
    return subjects.kind === 'list' ? withField(binding, 'subjects', withChildren(subjects, move)) : binding;
  });
}
