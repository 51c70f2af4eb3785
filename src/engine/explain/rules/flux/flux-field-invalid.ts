// `flux build` skips or converts what does not fit a Kustomization. A cluster refuses it.
import { attempt, Stop } from '../../../failure.ts';
import { FLUX_GROUP, FLUX_SPEC } from '../../../gitops/flux/object.ts';
import { type DecodeError, decode } from '../../../kustomize/decoding/decode.ts';
import { idOf } from '../../../resource/identity.ts';
import { toJsonForm } from '../../../yaml/json-form.ts';
import { get, getIn, type Node, type Scalar, textOf } from '../../../yaml/node.ts';
import { type Entry, fluxApp } from '../../entry.ts';
import { type Candidate, candidate, type Finding, type Rule } from '../../finding.ts';
import { renameKey, replaceValue } from '../../shared/edits.ts';
import { dirName, joinPath, sourceAt } from '../../shared/files.ts';
import { contains } from '../../shared/spans.ts';
import type { Trace } from '../../shared/steps.ts';
import { code } from '../../shared/wording.ts';
import { wrongType } from '../kustomization/kustomization-field-type.ts';
import { unknownField } from '../kustomization/kustomization-unknown-field.ts';

export const FLUX_FIELD_INVALID: Entry = {
  code: 'flux-field-invalid',
  title: 'A cluster refuses the Flux Kustomization',
  explanation:
    'It has a field that only a `kustomization.yaml` has, such as `path` or `options` in a patch, or a number where a string belongs. `flux build` lets both pass.',
  messages: {
    flux: [
      'Kustomization/… dry-run failed… field not declared in schema',
      'spec.postBuild.substitute.… must be of type string',
    ],
  },
  example: () => fluxApp('namespace: shop\n'),
};

export const invalidFields: Rule = (trace) => {
  const { deployment, output, stop } = trace;
  if (deployment?.tool !== 'flux' || stop?.failure.kind === 'shape-mismatch') return [];
  const printed = output.filter(({ node }) => idOf(node).group === FLUX_GROUP).map(({ node }) => toJsonForm(node));
  return [deployment.object, ...printed].flatMap((object) => {
    const spec = get(object, 'spec');
    const outcome = spec && attempt(() => decode(FLUX_SPEC, spec, 'strict'));
    if (!(outcome instanceof Stop) || outcome.failure.kind !== 'shape-mismatch') return [];
    const { failure } = outcome;
    return failure.errors.flatMap((wrong): Finding | [] => {
      const [found] = wrong.problem === 'wrong-type' ? wrongType(wrong, failure) : unknownField(wrong, failure);
      if (!found) return [];
      const owner = getIn(spec, wrong.path.slice(0, -1)) as Node;
      const isPatchFile = wrong.path[0] === 'patches' && wrong.path[2] === 'path';
      const common = { ...found, code: 'flux-field-invalid', severity: 'warning', cause: wrong.at } as const;
      if (wrong.problem === 'wrong-type') return { ...common, why: `\`flux build\` converts it, ${REFUSED}` };
      return {
        ...common,
        severity: isPatchFile && stop && contains(owner, stop.failure.at) ? 'error' : 'warning',
        message: found.message.replace('This file', 'A Flux Kustomization'),
        why: isPatchFile
          ? 'A patch of a Flux Kustomization is always inline.'
          : `\`flux build\` ignores it, ${REFUSED}`,
        candidates: () => [...ownCandidates(wrong, isPatchFile, trace), ...(found.candidates?.() ?? [])],
      };
    });
  });
};

const REFUSED = 'but a cluster refuses the Kustomization.';

function ownCandidates(
  wrong: DecodeError & { problem: 'unknown-field' },
  isPatchFile: boolean,
  trace: Trace,
): Candidate[] {
  const { at, path, value } = wrong;
  if (path.join() === 'namespace')
    return [candidate('Rename it to `targetNamespace`', renameKey(at, 'targetNamespace'))];
  const folders = isPatchFile ? [trace.root.dir, dirName(at.source?.file ?? ''), '.'] : [];
  const [file] = folders.flatMap((dir) => sourceAt(trace, joinPath(dir, textOf(value))) ?? []);
  if (!file) return [];
  const inline = [renameKey(at as Scalar, 'patch'), replaceValue(value, file.text.replace(/^---\n/, ''))];
  return [candidate(`Write the text of ${code(textOf(value))} here`, inline)];
}
