import { get, getKey, textOf } from '../../../yaml/node.ts';
import { DEPLOYMENT, type Entry, fluxApp } from '../../entry.ts';
import { candidate, type Rule, warning } from '../../finding.ts';
import { setAt } from '../../shared/edits.ts';
import { headOf } from '../../shared/spans.ts';
import { code, listed } from '../../shared/wording.ts';

export const IMAGE_ENTRY_REPLACED: Entry = {
  code: 'image-entry-replaced',
  title: "An images entry replaces the folder's entry whole",
  explanation:
    "The two entries for one image are not merged. An entry that sets only the tag undoes the folder's `newName`, so repeat that. In Argo CD, `name=*:tag` keeps it.",
  example: () =>
    fluxApp('images:\n- {name: shop/api, newTag: v2}\n', {
      'shop/app.yaml': DEPLOYMENT,
      'shop/kustomization.yaml': 'resources: [app.yaml]\nimages:\n- {name: shop/api, newName: mirror/api}\n',
    }),
};

/** The fields that set each half of an image. A new tag is meant to take the place of a digest. */
const HALVES = [['newName'], ['newTag', 'digest', 'tagSuffix']];

export const replacedImageEntries: Rule = (trace) =>
  (trace.deployment?.events ?? []).flatMap((event) => {
    if (event.kind !== 'image-replaced') return [];
    const { own, entry } = event;
    const lost = HALVES.filter((fields) => !fields.some((field) => textOf(get(entry, field))))
      .flat()
      .filter((field) => textOf(get(own, field)));
    if (lost.length === 0) return [];
    const names = listed(lost.map(code));
    return warning('image-entry-replaced', {
      message: `This entry undoes the ${names} that the folder sets for ${code(textOf(get(entry, 'name')))}`,
      at: headOf(entry),
      label: 'replaces the whole entry',
      why: "It takes the place of the folder's own entry for that image. The two are not merged.",
      related: lost.map((field) => ({ at: getKey(own, field) ?? own, label: 'lost' })),
      candidates: () =>
        candidate(`Repeat ${names} here`, ...lost.map((field) => setAt(entry, [field], textOf(get(own, field))))),
    });
  });
