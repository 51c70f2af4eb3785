// Options that Argo CD accepts, and that do less than they seem to.
import { sourceNodesOf } from '../../../gitops/argocd/application.ts';
import type { SourceEvent } from '../../../gitops/argocd/events.ts';
import { entryOf } from '../../../kustomize/decoding/shape.ts';
import { sameValue } from '../../../yaml/equal.ts';
import { entriesOf, get, getIn, textOf } from '../../../yaml/node.ts';
import type { Entry } from '../../entry.ts';
import { candidate, type Finding, note, warning } from '../../finding.ts';
import { argoEvents } from '../../shared/argocd.ts';
import { replaceValue } from '../../shared/edits.ts';
import { joinPath, pathsOf, relativePath } from '../../shared/files.ts';
import type { Trace } from '../../shared/steps.ts';
import { code } from '../../shared/wording.ts';
import { application, kustomized } from './examples.ts';

export const ARGOCD_OPTION_IGNORED: Entry = {
  code: 'argocd-option-ignored',
  title: 'A kustomize option has no effect',
  explanation:
    'An `.argocd-source.yaml` in the folder wins over the Application, and replaces a list whole. `ignoreMissingComponents` also hides a wrong path. Patchlab does not follow `version`.',
  example: () =>
    application('kustomize: {namePrefix: eu-}\n', {
      ...kustomized(),
      'shop/.argocd-source.yaml': 'kustomize: {namePrefix: us-}\n',
    }),
};

export function ignoredOptions(trace: Trace): Finding[] {
  return argoEvents(trace, 'argocd-source').flatMap((event) => [
    ...overridden(event, trace),
    ...skippedComponents(event, trace),
    ...otherVersion(event),
  ]);
}

/** A note, since Argo CD Image Updater does this on purpose. */
function overridden({ source }: SourceEvent, { deployment }: Trace): Finding[] {
  const written = sourceNodesOf(get(deployment?.object, 'spec')).find((node) => node.start === source.node.start);
  return entriesOf(get(written, 'kustomize')).flatMap(([key, value]) => {
    const winner = getIn(source.node, ['kustomize', key.text]);
    if (!winner?.source || value.kind === 'map' || sameValue(winner, value)) return [];
    return note('argocd-option-ignored', {
      message: `${code(winner.source.file)} replaces ${code(key.text)}`,
      at: key,
      label: 'has no effect',
      why: 'The `.argocd-source` files of the folder are merged over the source, and win.',
      related: { at: winner, label: 'used in its place' },
    });
  });
}

/** Only where the path does lead to a folder from the root, since missing ones are what the option is for. */
function skippedComponents({ source: { kustomize }, dir }: SourceEvent, trace: Trace): Finding[] {
  const exists = (folder: string): boolean => pathsOf(trace).some((path) => path.startsWith(`${folder}/`));
  return (kustomize?.ignoreMissingComponents ? kustomize.components : []).flatMap((at) => {
    const meant = joinPath('.', at.text);
    if (exists(joinPath(dir, at.text)) || !exists(meant)) return [];
    return warning('argocd-option-ignored', {
      message: `The component ${code(at.text)} is skipped`,
      at,
      label: 'not found',
      why: `A component's path starts from ${code(dir)}, and \`ignoreMissingComponents\` hides that there is nothing there.`,
      candidates: () => candidate(`Use ${code(relativePath(dir, meant))}`, replaceValue(at, relativePath(dir, meant))),
    });
  });
}

function otherVersion({ source: { kustomize }, resources }: SourceEvent): Finding[] {
  const at = kustomize && entryOf(kustomize, 'version')?.[1];
  if (!at || !resources || /^(?:v?5\.8\.1)?$/.test(textOf(at))) return [];
  return note('argocd-option-ignored', {
    message: `This is built as kustomize 5.8.1 does, not as ${code(textOf(at))}`,
    at,
    label: 'not followed here',
    why: 'Argo CD runs the binary that `argocd-cm` registers under this name.',
  });
}
