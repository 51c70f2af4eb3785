// A `kustomize` option that Argo CD or `kustomize edit` refuses.
import { splitImage } from '../../../kustomize/transformers/image-name.ts';
import type { Entry } from '../../entry.ts';
import { candidate, failures } from '../../finding.ts';
import { removing, replaceValue, setAt } from '../../shared/edits.ts';
import { code } from '../../shared/wording.ts';
import { application } from './examples.ts';

export const ARGOCD_OPTION_INVALID: Entry = {
  code: 'argocd-option-invalid',
  title: 'Argo CD refuses a kustomize option',
  explanation:
    'Each of `images` is one string, such as `name:tag` or `name=newName:tag`. A `count` is a whole number. `labelIncludeTemplates` needs `labelWithoutSelector`.',
  messages: {
    argocd: [
      'invalid format of image',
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
