import { FLUX_GROUP } from '../../../gitops/flux/object.ts';
import { idOf } from '../../../resource/identity.ts';
import { METADATA_SCHEMA, schemaAt, schemaView } from '../../../schema-view/view.ts';
import { getIn, isNull } from '../../../yaml/node.ts';
import { type Entry, substituting } from '../../entry.ts';
import { type Rule, warning } from '../../finding.ts';
import { writtenText } from '../../shared/spans.ts';
import type { Trace } from '../../shared/steps.ts';
import { code, nameOf, typeText } from '../../shared/wording.ts';
import { quoting, type Use, usesIn, variablesIn } from './uses.ts';

export const VARIABLE_CHANGES_TYPE: Entry = {
  code: 'variable-changes-type',
  title: 'A variable turns a string into a number or a boolean',
  explanation:
    'kustomize drops the quotes of `"${PORT}"` before Flux fills it in. Put the quotes inside the value of the variable, or get them from another variable: `${quote}${PORT}${quote}`.',
  messages: { flux: ['expected string, got &value.valueUnstructured{Value:', 'must be of type string'] },
  example: () => substituting('"${PORT}"', 'substitute: {PORT: "8080"}'),
};

export const retypedValues: Rule = (trace) =>
  usesIn(trace).flatMap((use) => {
    const { scalar, path, before, after } = use;
    const value = getIn(after, path);
    if (getIn(before, path)?.kind !== 'scalar' || !value || isNull(value)) return [];
    if (value.kind === 'scalar' && value.tag === 'str') return [];
    const type = typeAt(use, trace);
    // Where the field's type is not known, quotes are the only sign that a string was meant.
    if (type ? type !== 'string' : !/^["']/.test(writtenText(scalar))) return [];
    return warning('variable-changes-type', {
      isNote: !type,
      message: `${code(scalar.text)} becomes ${typeText(value)} in ${nameOf(before)}, not a string`,
      at: scalar,
      cause: value,
      label: `becomes ${typeText(value)}`,
      why: `kustomize drops any quotes here before Flux fills in the variable, and the text is then read as YAML again.${type ? ' The cluster needs a string here, and refuses the resource.' : ''}`,
      related: value.start !== scalar.start && { at: value, label: 'the value' },
      candidates: () => quoting(use, usesIn(trace), trace, variablesIn(trace)),
    });
  });

function typeAt({ after, path }: Use, trace: Trace): string | undefined {
  if (idOf(after).group === FLUX_GROUP && /^spec,(?:postBuild,substitute|images),/.test(path.join())) return 'string';
  const root = schemaView(trace).kind(after);
  const field = root
    ? schemaAt(root, path)
    : path[0] === 'metadata'
      ? schemaAt(METADATA_SCHEMA, path.slice(1))
      : undefined;
  return field?.type === 'any' ? undefined : field?.type;
}
