// ValueAddTransformer writes one value into fields, or inserts it into the file paths that they hold. The default value
// is the name of the kustomization's folder (kustomize: api/filters/valueadd/valueadd.go).
import { fail } from '../../failure.ts';
import { withNode } from '../../resource/resource.ts';
import { type MapNode, type Scalar, setIn, stringNode, textOf } from '../../yaml/node.ts';
import { readConfigFile } from '../decoding/config-file.ts';
import { type Decoded, filePath, int, listOf, optional, scalarOf, spanOf, string, struct } from '../decoding/shape.ts';
import { joinEscaped, locate, type Walk } from '../field-paths/field-path.ts';
import { overwrite, untagged } from '../field-paths/field-walker.ts';
import { joinPath } from '../files/paths.ts';
import { SELECTOR } from '../kustomization/selector.ts';
import type { Builtin } from '../plugin.ts';
import { select } from '../resource-set/select.ts';
import { DEFAULT_OPTIONS, inNamespace } from './namespace.ts';

const TARGET = struct('builtins.Target', { selector: optional(SELECTOR), fieldPath: string, filePathPosition: int });
const TARGETS = { targets: listOf(TARGET) };
const CONFIG = struct('builtins.ValueAddTransformerPlugin', { value: string, ...TARGETS, targetFilePath: filePath });

type Target = Decoded<typeof TARGET>;

export const VALUE_ADD: Builtin<Decoded<typeof CONFIG>> = {
  kind: 'ValueAddTransformer',
  shape: CONFIG,
  configure(config, context) {
    const value = stringNode(config.value.trim() || context.dirName, spanOf(config, 'value'));
    const file = config.targetFilePath ? context.read(scalarOf(config, 'targetFilePath')) : undefined;
    const targets = [...config.targets, ...(file ? readConfigFile(struct('', TARGETS), file).targets : [])];
    if (targets.length === 0) fail({ kind: 'bad-value-add', at: config.node, problem: 'no-targets' });
    for (const target of targets) {
      if (!target.fieldPath) fail({ kind: 'bad-value-add', at: target.node, problem: 'no-field-path' });
      const position = target.filePathPosition;
      if (position < 0)
        fail({ kind: 'bad-value-add', at: spanOf(target, 'filePathPosition'), problem: 'negative-position', position });
    }
    return [
      {
        action: 'valueAdd',
        title: `add value ${value.text}`,
        at: config.node,
        apply(resources) {
          for (const target of targets) {
            for (const resource of target.selector
              ? select(resources, target.selector, context.schema)
              : resources.all()) {
              const node =
                target.fieldPath === 'metadata/namespace'
                  ? inNamespace(resource.node, value, DEFAULT_OPTIONS, context.schema)
                  : withValue(resource.node, value, target);
              resources.update(withNode(resource, node));
            }
          }
        },
      },
    ];
  },
};

function withValue(resource: MapNode, value: Scalar, target: Target): MapNode {
  const { fieldPath, filePathPosition } = target;
  const walk: Walk = { resource, path: fieldPath, at: spanOf(target, 'fieldPath') };
  const { root, path, node, missing } = locate(resource, joinEscaped(fieldPath.split('/'), '/'), walk, 'scalar');
  if (missing !== undefined) return root as MapNode;
  const text = filePathPosition > 0 ? insertIntoPath(textOf(node), filePathPosition - 1, value.text) : value.text;
  return setIn(root, path, overwrite(node, untagged(text, value), walk)) as MapNode;
}

function insertIntoPath(path: string, position: number, name: string): string {
  const root = path.startsWith('/') ? '/' : '';
  return joinPath(root, ...path.slice(root.length).split('/').toSpliced(position, 0, name));
}
