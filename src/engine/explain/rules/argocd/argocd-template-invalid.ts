// An ApplicationSet's template that asks for what its generator does not give.
import { flattened, isGoTemplate } from '../../../gitops/argocd/application-set/template.ts';
import { get, type MapNode, type Scalar, type Span } from '../../../yaml/node.ts';
import { spanWithin } from '../../../yaml/position.ts';
import type { Entry } from '../../entry.ts';
import { type Candidate, candidate, type Finding, failures, warning } from '../../finding.ts';
import { argoEvents } from '../../shared/argocd.ts';
import { quoting, replaceText } from '../../shared/edits.ts';
import { nearMatches } from '../../shared/near.ts';
import type { Trace } from '../../shared/steps.ts';
import { code, listed } from '../../shared/wording.ts';
import { applicationSet } from './examples.ts';

export const ARGOCD_TEMPLATE_INVALID: Entry = {
  code: 'argocd-template-invalid',
  title: "An ApplicationSet's template is not filled in",
  explanation:
    'With `goTemplate: true` a parameter is written `{{.name}}`, and without it `{{name}}`. The older style takes only strings, and leaves an unknown parameter as it is.',
  messages: {
    argocd: ['failed to parse template', 'map has no entry for key', 'error parsing value as string'],
  },
  example: () =>
    applicationSet('goTemplate: true\ngenerators:\n- list:\n    elements: [{region: eu}]\n', '{{region}}-shop'),
};

const STYLES = 'With `goTemplate: true` a parameter is written `{{.name}}`, and without it `{{name}}`.';

export const TEMPLATE_FAILURES = failures('argocd-template-invalid', {
  'argocd-template-invalid': ({ at, action, parameters }, trace) => ({
    ...(parameters
      ? unfilled(at, action, parameters, trace)
      : { message: 'This template has a `{{` that is never closed', at, label: 'not a Go template', why: STYLES }),
  }),

  'argocd-element-not-string': ({ at, key }) => ({
    message: `The parameter ${code(key)} is not a string`,
    label: 'not a string',
    why: 'Without `goTemplate: true`, every value of a `list` generator must be a string.',
    candidates: () => candidate('Put it in quotes', quoting(at)),
  }),
});

/** Another tool's `{{ }}`, such as an alert's, is meant to pass through the older style. */
export function unfilledParameters(trace: Trace): Finding[] {
  return argoEvents(trace, 'argocd-parameter').flatMap(({ at, action, parameters }) => {
    const finding = unfilled(at, action, parameters, trace);
    const isMeant =
      !isGo(trace) &&
      (at.text.includes('\n') || /[ $]/.test(nameIn(action))) &&
      meantFor(action, parameters, false).length === 0;
    return isMeant ? [] : warning('argocd-template-invalid', finding);
  });
}

function isGo({ deployment }: Trace): boolean {
  return isGoTemplate(get(deployment?.object, 'spec'));
}

function nameIn(action: string): string {
  return action.replace(/^\{\{-?\s*|\s*-?\}\}$/g, '');
}

function unfilled(at: Scalar, action: string, parameters: MapNode, trace: Trace): Omit<Finding, 'code' | 'severity'> {
  const start = at.text.indexOf(action);
  const span: Span = spanWithin(at, start, start + action.length);
  return {
    message: `No parameter fills ${code(action)}`,
    at: span,
    label: 'not a parameter',
    why: STYLES,
    notes: [`The generator gives ${listed([...flattened(parameters).keys()].map(code)) || 'none'}.`],
    candidates: (): Candidate[] =>
      meantFor(action, parameters, isGo(trace)).map((meant) =>
        candidate(`Write ${code(meant)}`, replaceText(at, start, start + action.length, meant)),
      ),
  };
}

/** The parameters that an action may be a slip for, each written in the style of the set. */
function meantFor(action: string, parameters: MapNode, isGo: boolean): string[] {
  const written = nameIn(action).replace(/^\./, '');
  const names = [...flattened(parameters).keys()];
  const spellings = [
    written,
    `${written}.path`,
    written.replace(/\.path$/, ''),
    written.replace(/\[(\d+)\]$/, '.segments.$1'),
  ];
  const exact = spellings.find((name) => names.includes(name));
  return (exact ? [exact] : nearMatches(written, names)).map((name) =>
    isGo ? `{{${`.${name}`.replace(/^(.*)\.(\d+)$/, 'index $1 $2')}}}` : `{{${name}}}`,
  );
}
