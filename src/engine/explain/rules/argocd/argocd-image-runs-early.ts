// Image overrides that clash with the `images` of the folder's kustomization.
import { KEEP, overrideText, parseOverride } from '../../../gitops/argocd/images.ts';
import { spanOf } from '../../../kustomize/decoding/shape.ts';
import type { Entry } from '../../entry.ts';
import { candidate, type Finding, warning } from '../../finding.ts';
import { argoEvents, isSameText } from '../../shared/argocd.ts';
import { replaceValue } from '../../shared/edits.ts';
import { finishedSteps, type Trace } from '../../shared/steps.ts';
import { code } from '../../shared/wording.ts';
import { application, kustomized } from './examples.ts';

export const ARGOCD_IMAGE_RUNS_EARLY: Entry = {
  code: 'argocd-image-runs-early',
  title: 'An image override runs before the renaming that it needs',
  explanation:
    "Argo CD adds overrides to the kustomization's `images`, which are then sorted by name. One for an entry's `newName` may run before that entry. Write it as `name=newName:tag`.",
  example: () =>
    application(
      'kustomize:\n  images: [example.com/api:2.0.0]\n',
      kustomized('images:\n- {name: shop/api, newName: example.com/api}\n'),
    ),
};

export function clashingOverrides(trace: Trace): Finding[] {
  const steps = finishedSteps(trace, 'images');
  return argoEvents(trace, 'argocd-image').flatMap(({ at, own }) => {
    const override = parseOverride(at.text);
    const isIdle = steps.every(({ step }) => !isSameText(step.at, at) || step.changes.length === 0);
    const replaced = own.find(({ name }) => name === override.name);
    const renaming = own.find(({ newName }) => newName === override.name);
    const rewriting = (text: string) => () => [candidate(`Write ${code(text)}`, replaceValue(at, text))];
    if (!replaced && renaming && isIdle && !trace.stop) {
      return warning('argocd-image-runs-early', {
        message: `This override runs before ${code(renaming.name)} becomes ${code(override.name)}`,
        at,
        label: 'matches no image yet',
        why: "Argo CD adds overrides to the kustomization's `images` with `kustomize edit`, which sorts the entries by name.",
        related: { at: spanOf(renaming, 'newName'), label: 'runs later' },
        candidates: rewriting(
          overrideText({ ...override, name: renaming.name, newName: override.newName || override.name }),
        ),
      });
    }
    const setsVersion = override.newTag || override.digest;
    const lost =
      replaced &&
      ((!override.newName && replaced.newName !== replaced.name && replaced.newName && 'newName') ||
        (!setsVersion && ((replaced.newTag && 'newTag') || (replaced.digest && 'digest'))));
    if (!replaced || !lost) return [];
    return warning('image-entry-replaced', {
      message: `This override drops ${code(`${lost}: ${replaced[lost]}`)} of the kustomization's entry`,
      at,
      label: 'replaces the whole entry',
      why: `An override takes the place of the kustomization's entry for the same name. ${code(KEEP)} in place of a part keeps that part.`,
      related: { at: spanOf(replaced, lost), label: 'has no effect' },
      candidates: rewriting(overrideText({ ...override, [lost]: KEEP })),
    });
  });
}
