import { pruned } from '../../kustomize/decoding/prune.ts';
import type { Shape } from '../../kustomize/decoding/shape.ts';
import { configSchema } from '../../schema-view/view.ts';
import { getIn, type Node, type Path, type Scalar } from '../../yaml/node.ts';
import { type Finding, warning } from '../finding.ts';
import { MOST_EXPLAINED } from '../shared/steps.ts';
import { code, pathText } from '../shared/wording.ts';
import { correctionLabel, removeKeys, rewriteKey } from './keys.ts';
import { correctPath } from './search.ts';

type Search = Pick<Parameters<typeof correctPath>[0], 'aliases' | 'accepts'>;

/** The keys of a custom resource, or of a part of one, that its controller does not define. `owner` starts a sentence. */
export function droppedFields(document: Node, shape: Shape<unknown>, owner: string, search: Search = {}): Finding[] {
  const dropped: [Scalar, Path][] = [];
  pruned(shape, document, (key, path) => dropped.push([key, path]));
  return dropped.slice(0, MOST_EXPLAINED).flatMap(([at, steps]) => {
    const value = getIn(document, steps);
    const corrections = correctPath({
      document,
      schema: configSchema(shape),
      steps,
      syntax: 'keys',
      value,
      at,
      ...search,
    });
    return warning('field-misplaced', {
      message: `${owner} has no field ${code(at.text)} ${steps.length > 1 ? `under ${pathText(steps.slice(0, -1))}` : 'at the top level'}`,
      at,
      label: corrections[0] ? correctionLabel(corrections[0]) : 'unknown field',
      why: 'A cluster drops a field that the CRD does not define, or refuses the object. Either way this has no effect.',
      candidates: () =>
        corrections[0] ? corrections.flatMap((correction) => rewriteKey(at, correction)) : removeKeys([at]),
    });
  });
}
