import type { Entry } from '../../entry.ts';
import { candidate, failures } from '../../finding.ts';
import { removing, setAt } from '../../shared/edits.ts';
import { code } from '../../shared/wording.ts';
import { application, kustomized } from './examples.ts';

export const ARGOCD_ALREADY_SET: Entry = {
  code: 'argocd-already-set',
  title: 'The kustomization already sets a label or annotation',
  explanation:
    "Argo CD adds `commonLabels` and `commonAnnotations` to the folder's kustomization, and fails on a key that is there already. Set `forceCommonLabels` or `forceCommonAnnotations`, or keep the key in one place.",
  messages: { argocd: ['already in kustomization file'] },
  example: () =>
    application(
      'kustomize:\n  commonAnnotations: {owner: checkout}\n',
      kustomized('commonAnnotations: {owner: platform}\n'),
    ),
};

export const ALREADY_SET_FAILURES = failures('argocd-already-set', {
  'argocd-already-set'({ at, what, value, own, options }) {
    const force = what === 'label' ? 'forceCommonLabels' : 'forceCommonAnnotations';
    return {
      message: `The kustomization already sets the ${what} ${code(at.text)}`,
      label: 'set a second time',
      why: `Argo CD writes this into the folder's kustomization, and overwrites a key there only with ${code(force)}. That holds even for the same value.`,
      related: { at: own, label: 'set here first' },
      candidates: () => [
        candidate(`Set ${code(force)}, so that ${code(value.text)} wins`, setAt(options.node, [force], true)),
        removing(`Remove ${code(`${at.text}: ${value.text}`)}, so that ${code(own.text)} stays`, at),
      ],
    };
  },
});
