// Variables that reach the cluster as text. These are reported as `variable-not-substituted`.
import { FLUX_GROUP } from '../../../gitops/flux/object.ts';
import { disabledBy, SUBSTITUTE_KEY } from '../../../gitops/flux/substitute.ts';
import { memoize } from '../../../memoize.ts';
import { idOf } from '../../../resource/identity.ts';
import { annotationsOf, labelsOf } from '../../../resource/metadata.ts';
import { childrenOf, get, getIn, type MapNode, type Node, textOf } from '../../../yaml/node.ts';
import { candidate, type Finding, type Rule, warning } from '../../finding.ts';
import { asWritten, remove, replaceSpan, replaceValue, setAt, siteOf } from '../../shared/edits.ts';
import { joinPath } from '../../shared/files.ts';
import { nameSpanOf } from '../../shared/spans.ts';
import type { Trace } from '../../shared/steps.ts';
import { code, nameOf } from '../../shared/wording.ts';
import { placeOfUse, placesOf, sourceText, type Template, templatesIn, usesIn, variablesIn } from './uses.ts';
import { VARIABLE_UNSET } from './variable-unset.ts';

const CODE = 'variable-not-substituted';

/** Where `${…}` can never be meant for a script or another tool. */
const NEVER_VALID = /^metadata,(?:name|namespace|labels,.*)$|ontainers,\d+,image$|^spec,(?:rules,\d+,host|replicas)$/;

export const unfilledVariables: Rule = (trace) => {
  const object = trace.deployment?.tool === 'flux' ? trace.deployment.object : undefined;
  if (!object) return [];
  const { known, unknown } = variablesIn(trace);
  const hasRun = known.size + unknown.length > 0;
  return trace.output.flatMap(({ node }) => {
    if (idOf(node).kind === 'CustomResourceDefinition') return [];
    if (hasRun && !disabledBy(node)) return templatesIn(node).flatMap((one) => withoutBraces(one, trace));
    const relatives = hasRun ? [] : relativesOf(trace);
    const isMeant = ({ scalar, path, expressions: [first] }: Template): boolean => {
      if (!first || placesOf(scalar, scalar.text.slice(first.start, first.end)).length === 0) return false;
      if (NEVER_VALID.test(path.join())) return true;
      // A child fills in its own patches, and a text of several lines is likely a script.
      if (disabledBy(node) || idOf(node).group === FLUX_GROUP || scalar.text.includes('\n')) return false;
      const parent = trace.deployment?.parent?.run.trace;
      if (getIn(object, ['spec', 'postBuild']) || (parent && variablesIn(parent).known.has(first.name))) return true;
      return relatives.some((other) => getIn(other, ['spec', 'postBuild', 'substitute', first.name]));
    };
    const template = templatesIn(node).find(isMeant);
    return template ? unfilled(template, node, object, relatives) : [];
  });
};

/** The Kustomizations whose variables the user may expect here: the parents, and those that this one delivers. */
const relativesOf = memoize(({ deployment, output }: Trace): MapNode[] => {
  const parent = deployment?.parent?.run.trace;
  const children = output.map(({ node }) => node).filter((node) => idOf(node).group === FLUX_GROUP);
  return [...(parent?.deployment ? [parent.deployment.object] : []), ...children];
});

function unfilled(template: Template, resource: MapNode, object: MapNode, relatives: readonly MapNode[]): Finding[] {
  const [first] = template.expressions;
  if (!first) return [];
  const switchedOff = disabledBy(resource);
  const definitionIn = (other: MapNode): Node | undefined =>
    getIn(other, ['spec', 'postBuild', 'substitute', first.name]);
  const owner = relatives.find((other) => {
    const dir = joinPath('.', textOf(getIn(other, ['spec', 'path'])));
    return getIn(other, ['spec', 'postBuild']) && resource.source?.file.startsWith(`${dir}/`);
  });
  const definition = relatives.map(definitionIn).find(Boolean);
  const [why, related] = switchedOff
    ? ['Substitution is turned off for the whole resource.', { at: switchedOff, label: 'turns it off' }]
    : owner
      ? [
          `This file lies inside the paths of two Kustomizations, so both apply it, and only ${nameOf(owner)} has variables.`,
          { at: nameSpanOf(owner), label: 'applies it too' },
        ]
      : [
          'Flux fills in variables only where `postBuild` gives at least one. It passes none from a parent to its children.',
          { at: nameSpanOf(object), label: 'has no variables' },
        ];
  return warning(CODE, {
    message: `${code(sourceText(template, first))} is not filled in for ${nameOf(resource)}`,
    at: placeOfUse(template, first),
    label: 'reaches the cluster as it is',
    why,
    related: related,
    notes: owner && 'Move the folder out of the outer path, or give that path a kustomization that does not list it.',
    candidates() {
      if (switchedOff) {
        const map = siteOf(switchedOff)?.parent?.node;
        return candidate(
          'Remove `substitute: disabled`',
          remove(map && childrenOf(map).length === 1 ? map : switchedOff),
        );
      }
      if (owner || !definition || !get(object, 'spec')) return [];
      const setting = setAt(object, ['spec', 'postBuild', 'substitute', first.name], asWritten(definition));
      return candidate(`Set ${code(first.name)} for ${nameOf(object)} too`, setting);
    },
  });
}

/** In a command or a script, `$NAME` is how one leaves a variable to the shell, and nginx has its own, such as `$host`. */
function withoutBraces({ scalar, path }: Template, trace: Trace): Finding[] {
  if (path.includes('args') || path.includes('command') || scalar.text.includes('\n')) return [];
  return [...scalar.text.matchAll(/\$(\w+)/g)].flatMap(([written, name = '']) => {
    const isMeant = variablesIn(trace).known.has(name) && (written === scalar.text || /[A-Z]/.test(name));
    // `$APP` is also the start of `$APP_HOME`.
    const places = placesOf(scalar, written).filter(({ source, end }) => !/\w/.test(source?.text[end] ?? ''));
    if (!isMeant || !places[0]) return [];
    const braced = `\${${name}}`;
    return warning(CODE, {
      message: `${code(written)} is not filled in`,
      at: places[0],
      label: 'has no braces',
      why: 'Flux fills in only variables that are written with braces.',
      candidates: () =>
        candidate(
          `Write ${code(braced)}`,
          places.map((place) => replaceSpan(place, braced)),
        ),
    });
  });
}

/** A resource that was meant to keep its `${…}`, but says so with another word than `disabled`. */
export const misspeltSwitches: Rule = (trace) =>
  [...new Set(usesIn(trace).map(({ before }) => before))].flatMap((resource) => {
    const value = annotationsOf(resource).get(SUBSTITUTE_KEY) ?? labelsOf(resource).get(SUBSTITUTE_KEY);
    if (!value || !/^(?:disab|false$|off$|no$|skip|ignore)/i.test(value.text)) return [];
    return warning(VARIABLE_UNSET.code, {
      message: `${code(value.text)} does not turn substitution off for ${nameOf(resource)}`,
      at: value,
      label: 'not `disabled`',
      why: 'Flux leaves a resource alone only where this is exactly `disabled`.',
      candidates: () => candidate('Write `disabled`', replaceValue(value, 'disabled')),
    });
  });
