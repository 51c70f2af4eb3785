// A `kustomize` option that Argo CD or `kustomize edit` refuses.

import { overrideText, parseOverride } from '../../../gitops/argocd/images.ts';
import type { Shape } from '../../../kustomize/decoding/shape.ts';
import { splitImage } from '../../../kustomize/transformers/image-name.ts';
import { get, NOWHERE, type Node, textOf } from '../../../yaml/node.ts';
import type { Entry } from '../../entry.ts';
import { type Candidate, candidate, type Finding, failures, warning } from '../../finding.ts';
import { argoEvents } from '../../shared/argocd.ts';
import { removing, replaceValue, setAt } from '../../shared/edits.ts';
import { writtenText } from '../../shared/spans.ts';
import type { Trace } from '../../shared/steps.ts';
import { code } from '../../shared/wording.ts';
import { application } from './examples.ts';

export const ARGOCD_OPTION_INVALID: Entry = {
  code: 'argocd-option-invalid',
  title: 'Argo CD refuses a kustomize option',
  explanation:
    'Each of `images` is one string, such as `name:tag` or `name=newName:tag`. A `count` is a whole number. `labelIncludeTemplates` needs `labelWithoutSelector`. A `version` must be registered in `argocd-cm`.',
  messages: {
    argocd: [
      'invalid format of image',
      'error getting kustomize binary path: kustomize version … is not registered',
      'expected integer value for count',
      '--without-selector flag must be specified',
    ],
  },
  example: () => application('kustomize:\n  images: [shop/api]\n'),
};

const NUMBER_WORDS = ['zero', 'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];

export const OPTION_FAILURES = failures('argocd-option-invalid', {
  'argocd-image-invalid': ({ at }) => ({
    message: `The override ${code(at.text)} has no tag, digest or new name`,
    label: 'changes nothing',
    why: `An override says what an image becomes: ${code(`${splitImage(at.text).name}:TAG`)}, or \`NAME=NEW_NAME:TAG\`.`,
    candidates: () => removing(`Remove ${code(at.text)}`, at),
  }),

  'argocd-version-unknown': ({ at }) => ({
    message: `No \`argocd-cm\` among these files registers kustomize ${code(at.text)}`,
    label: 'not registered',
    why: `Argo CD runs only the versions that \`argocd-cm\` names, as in ${code(`kustomize.path.${at.text}`)}. If yours does, add that file here.`,
    candidates: () => removing("Remove `version`, to use Argo CD's own kustomize", at),
  }),

  'argocd-count-invalid'({ at }) {
    const count = NUMBER_WORDS.includes(at.text.toLowerCase())
      ? NUMBER_WORDS.indexOf(at.text.toLowerCase())
      : Number.parseInt(at.text, 10);
    return {
      message: `The count ${code(at.text)} is not a whole number`,
      label: 'not a whole number',
      why: 'A `count` may be a string, but only one of digits. Argo CD fills no variables into it.',
      candidates: () =>
        count >= 0 && candidate(`Write ${code(String(count))} in place of ${code(at.text)}`, replaceValue(at, count)),
    };
  },

  'argocd-label-options': ({ at, options }) => ({
    message: '`labelIncludeTemplates` needs `labelWithoutSelector`',
    label: 'not allowed alone',
    why: 'Without `labelWithoutSelector`, the labels go into selectors and pod templates anyway.',
    candidates: () => [
      candidate(
        'Set `labelWithoutSelector`, to label pods but no selector',
        setAt(options.node, ['labelWithoutSelector'], true),
      ),
      removing('Remove `labelIncludeTemplates`, to label selectors too', at),
    ],
  }),
});

/** `api=1.5.0` gives the image the name `1.5.0`. */
export function tagsAsNames(trace: Trace): Finding[] {
  return argoEvents(trace, 'argocd-image').flatMap(({ at }) => {
    const { name, newName, newTag, digest } = parseOverride(at.text);
    if (newTag || digest || !/^(?:v?\d[\w.-]*|latest)$/.test(newName)) return [];
    return warning('argocd-option-invalid', {
      message: `This gives ${code(name)} the name ${code(newName)}, not that tag`,
      at,
      label: 'sets the name',
      why: 'A new name follows `=`, and a tag follows `:`.',
      candidates: () => candidate(`Write ${code(`${name}:${newName}`)}`, replaceValue(at, `${name}:${newName}`)),
    });
  });
}

/** For what is written as in a kustomization, or as a list, where Argo CD takes one string. */
export function asOneString(at: Node, field: string, shape: Shape<unknown>): Candidate[] {
  if (!/^v1alpha1\./.test(shape.goType)) return [];
  const [name = '', newName = '', newTag = '', digest = ''] = ['name', 'newName', 'newTag', 'digest'].map((part) =>
    writtenText(get(at, part) ?? NOWHERE).replace(/^["']|["']$/g, ''),
  );
  const texts = {
    images: name && overrideText({ name, newName, newTag, digest }),
    globs: at.kind === 'list' && `{${at.items.map(textOf).join(',')}}`,
  };
  const text = field === 'images' ? texts.images : /^(?:in|ex)clude$/.test(field) && texts.globs;
  return text ? [candidate(`Write it as ${code(text)}`, replaceValue(at, text))] : [];
}
