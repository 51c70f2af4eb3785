// Build variables that Argo CD does not fill in, or fills with nothing.
import { readApplication } from '../../../gitops/argocd/application.ts';
import { buildVariables } from '../../../gitops/argocd/variables.ts';
import { memoize } from '../../../memoize.ts';
import { idOf } from '../../../resource/identity.ts';
import { childrenOf, type Node, type Scalar } from '../../../yaml/node.ts';
import type { Entry } from '../../entry.ts';
import { candidate, type Finding, warning } from '../../finding.ts';
import { argoEvents, argoOptions, isSameText } from '../../shared/argocd.ts';
import { replaceText, setAt, siteOf } from '../../shared/edits.ts';
import { nearMatches } from '../../shared/near.ts';
import { MOST_EXPLAINED, type Trace } from '../../shared/steps.ts';
import { code } from '../../shared/wording.ts';
import { application } from './examples.ts';

export const ARGOCD_VARIABLE_NOT_FILLED: Entry = {
  code: 'argocd-variable-not-filled',
  title: 'Argo CD does not fill in a build variable',
  explanation:
    'Variables such as `$ARGOCD_APP_NAME` are filled into `images`, `commonLabels` and, with `commonAnnotationsEnvsubst`, `commonAnnotations`. Patches, names and files get none. An unknown variable becomes empty, and there are no defaults.',
  example: () => application('kustomize:\n  nameSuffix: -$ARGOCD_APP_NAME\n'),
};

const REFERENCE = /\$\{(ARGOCD_APP_\w+)\}|\$(ARGOCD_APP_\w+)/;

/** A text of several lines is a script, which may well run where these are set. */
const referencesIn = memoize((node: Node): readonly Scalar[] =>
  node.kind === 'scalar'
    ? REFERENCE.test(node.text) && !node.text.includes('\n')
      ? [node]
      : []
    : childrenOf(node).flatMap((child) =>
        child.kind === 'scalar' && !child.text.includes('$') ? [] : referencesIn(child),
      ),
);

export function unfilledVariables(trace: Trace): Finding[] {
  const [first] = argoEvents(trace, 'argocd-source');
  if (!first || !trace.deployment) return [];
  const variables = buildVariables(readApplication(trace.deployment.object), first.source);
  const options = argoOptions(trace);
  const visited = options.flatMap((each) => [
    ...each.images,
    ...[...each.commonLabels, ...(each.commonAnnotationsEnvsubst ? each.commonAnnotations : [])].map(
      ([, value]) => value,
    ),
  ]);
  // A child Application's variables are filled when that is built.
  const left = trace.output.flatMap(({ node }) =>
    idOf(node).group === 'argoproj.io' && /^App/.test(idOf(node).kind) ? [] : referencesIn(node),
  );

  const unfilled = left.slice(0, MOST_EXPLAINED).flatMap((at) => {
    const written = siteOf(at)?.node;
    const match = written?.kind === 'scalar' && REFERENCE.exec(written.text);
    if (!match || visited.some((other) => isSameText(other, at))) return [];
    const value = variables.get(match[1] ?? match[2] ?? '');
    const annotating = options.find(({ commonAnnotations }) =>
      commonAnnotations.some(([, other]) => isSameText(other, at)),
    );
    return warning('argocd-variable-not-filled', {
      message: `${code(match[0])} is printed as it is`,
      at,
      label: 'not filled in',
      why: 'Argo CD fills build variables only into `images`, `commonLabels` and, with `commonAnnotationsEnvsubst`, `commonAnnotations`.',
      candidates: () => [
        annotating &&
          candidate('Set `commonAnnotationsEnvsubst`', setAt(annotating.node, ['commonAnnotationsEnvsubst'], true)),
        value &&
          candidate(
            `Write ${code(value)} in place of ${code(match[0])}`,
            replaceText(written, match.index, match.index + match[0].length, value),
          ),
      ],
    });
  });

  const empty = argoEvents(trace, 'argocd-variable').flatMap(({ at, name, state }) => {
    const start = at.text.indexOf(name);
    if (state === 'unknown') {
      return warning('argocd-variable-not-filled', {
        isNote: true,
        message: `${code(name)} is known only to Argo CD, and is shown as it is written`,
        at,
        label: 'the commit that Argo CD syncs',
        why: 'The files do not tell which commit `targetRevision` names.',
        asks: { field: 'variables', key: 'ARGOCD_APP_REVISION' },
      });
    }
    return warning('argocd-variable-not-filled', {
      message: `${code(name)} is not a build variable, so it becomes empty`,
      at,
      about: name,
      label: 'filled with nothing',
      why: 'Argo CD knows only its own `ARGOCD_APP_` variables, and no defaults such as `:-`. A literal dollar sign is written `$$`.',
      candidates: () => [
        nearMatches(name, variables.keys()).map((meant) =>
          candidate(`Use ${code(meant)}`, replaceText(at, start, start + name.length, meant)),
        ),
        candidate(
          'Keep the dollar sign, as `$$`',
          replaceText(at, at.text.lastIndexOf('$', start), at.text.lastIndexOf('$', start), '$'),
        ),
      ],
    });
  });
  return [...unfilled, ...empty];
}
