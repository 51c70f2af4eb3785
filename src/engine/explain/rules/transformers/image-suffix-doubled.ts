// kustomize runs two image filters, and each adds `tagSuffix` (kustomize: api/internal/builtins/ImageTagTransformer.go).

import { spanOf } from '../../../kustomize/decoding/shape.ts';
import { splitImage } from '../../../kustomize/transformers/image-name.ts';
import { building, type Entry } from '../../entry.ts';
import { candidate, type Finding, warning } from '../../finding.ts';
import { addEntry, remove } from '../../shared/edits.ts';
import type { Trace } from '../../shared/steps.ts';
import { code } from '../../shared/wording.ts';
import { imageSteps, imagesAfter } from './image-steps.ts';

export const IMAGE_SUFFIX_DOUBLED: Entry = {
  code: 'image-suffix-doubled',
  title: 'tagSuffix is added twice',
  explanation:
    'kustomize visits the containers of a pod template twice, and adds the suffix each time. Write the whole tag in `newTag`.',
  example: () => building('images:\n- {name: shop/api, tagSuffix: -debug}\n'),
};

export function doubledSuffixes(trace: Trace): Finding[] {
  return imageSteps(trace).flatMap(({ entry, placed }) => {
    const { tagSuffix } = entry;
    const doubled = tagSuffix ? imagesAfter(placed).filter((image) => image.endsWith(tagSuffix + tagSuffix)) : [];
    if (!doubled[0]) return [];
    const [tag = '', ...otherTags] = new Set(doubled.map((image) => splitImage(image).tag.slice(0, -tagSuffix.length)));
    const at = spanOf(entry, 'tagSuffix');
    const title = `Set \`newTag\` to ${code(tag)}, in place of \`tagSuffix\``;
    return warning('image-suffix-doubled', {
      message: `\`tagSuffix\` is added twice, which gives ${code(doubled[0])}`,
      at,
      label: 'added twice',
      why: 'kustomize goes over the containers of a pod template in two passes, and each adds the suffix.',
      // One `newTag` would put containers that run different versions on the same one.
      candidates: () => (otherTags.length > 0 ? [] : candidate(title, remove(at), addEntry(entry.node, 'newTag', tag))),
    });
  });
}
