import type { FailureOf } from '../../../failure.ts';
import { type Entry, fluxApp } from '../../entry.ts';
import { error, type FailureRules } from '../../finding.ts';
import { code } from '../../shared/wording.ts';

export const SOURCE_FAILURES: FailureRules<FailureOf<'source-unknown'>> = {
  'source-unknown': ({ at, source }) =>
    error('source-unknown', {
      message: `Which folder holds the source ${code(source.id)}?`,
      at,
      label: 'may be another repository',
      why: 'The files do not show that this source is the repository that they come from, and Patchlab downloads nothing.',
      notes: [
        'If it is this repository, its folder is `.`. If it is another, add a copy of that in a folder of its own.',
      ],
      asks: { field: 'sources', key: source.id },
    }),
};

export const SOURCE_UNKNOWN: readonly Entry[] = [
  {
    code: 'source-unknown',
    title: 'A source may be another repository',
    explanation:
      'Patchlab cannot tell whether the files are the repository that this object deploys from. Say which folder is the root of that repository: on the page, or with `--source ID=FOLDER`.',
    messages: { patchlab: ["Patchlab needs to be told which folder holds the source '…'"] },
    example: () => {
      const input = fluxApp('');
      const object = String(input.files['cluster/shop.yaml']).replace('name: flux-system', 'name: vendor');
      return {
        ...input,
        files: { 'cluster/shop.yaml': object, 'cluster/own.yaml': input.files['cluster/shop.yaml'] ?? '' },
      };
    },
  },
];
