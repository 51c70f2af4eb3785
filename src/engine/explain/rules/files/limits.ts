// What Patchlab itself cannot do.

import type { FailureOf } from '../../../failure.ts';
import type { StandInNeed } from '../../../kustomize/failures.ts';
import { describeLimit, type Limit } from '../../../limits.ts';
import { code } from '../../../words.ts';
import { error, type FailureRules } from '../../finding.ts';

const GROWTH: Record<Limit, string> = {
  fileBytes: 'Split the file, or leave it out if nothing patches it.',
  totalBytes:
    'Small files can get there too: by aliases of aliases, or by a `copy` or a replacement that doubles a value each time.',
  resources: 'A base counts each time it is included. Build a smaller part of the tree.',
  layers: 'Folders that each include the one before twice double the work at every level.',
  depth: 'An alias inside its own anchor, or a definition that contains itself, nests without end.',
  documents: 'Each `---` starts one, even with nothing after it. Split the file, or drop the empty ones.',
  lines: 'Blank lines count too. Split the file, or leave it out if nothing patches it.',
  values: 'Every key and list item counts. Split the file, or leave it out if nothing patches it.',
  traceBytes:
    'Each step keeps its own copy of the maps and lists that it changed. Narrow the targets, or make many small edits to one field in a single merge patch.',
};

const NEEDS: Record<StandInNeed, { what: string; cannot: string }> = {
  'remote-base': { what: 'The remote base', cannot: 'fetch a repository' },
  'remote-file': { what: 'The remote file', cannot: 'fetch a file' },
  'remote-component': { what: 'The remote component', cannot: 'fetch a repository' },
  'helm-chart': { what: 'The Helm chart', cannot: 'run Helm' },
  'external-plugin': { what: 'The plugin', cannot: 'run another program' },
};

const CHART_PROBLEMS: Record<
  FailureOf<'helm-chart-invalid'>['problem'],
  { message: string; label: string; why: string }
> = {
  'no-name': {
    message: 'This Helm chart has no `name`',
    label: 'needs a `name`',
    why: 'kustomize finds a chart by its `name`, in `chartHome` or in the `repo`.',
  },
  'values-merge': {
    message: '`valuesMerge` must be `merge`, `override` or `replace`',
    label: 'none of the three',
    why: 'With `override`, the default, `valuesInline` wins over the values file. With `merge` the file wins, and with `replace` it is not read.',
  },
  'name-is-option': {
    message: 'A chart or release name cannot start with `-`',
    label: 'helm would read this as an option',
    why: 'kustomize passes the name to helm as it is, and some options of helm run other programs. So Patchlab gives no command for this chart.',
  },
};

export const LIMIT_FAILURES: FailureRules<FailureOf<'limit-exceeded' | 'helm-chart-invalid' | 'needs-stand-in'>> = {
  'limit-exceeded': ({ at, limit }) =>
    error('limit-exceeded', {
      message: `This build passes the limit of ${describeLimit(limit)}`,
      // What is too large may be all of a file, so only its start is marked.
      at: { ...at, end: Math.min(at.end, at.start + 80) },
      label: 'the limit is reached here',
      why: 'Patchlab stops there so that the page stays usable. The real tool has no such limit.',
      notes: [GROWTH[limit]],
      toolMessage: '',
    }),

  'helm-chart-invalid': ({ at, problem }) =>
    error('plugin-invalid', {
      ...CHART_PROBLEMS[problem],
      at,
      ...(problem === 'name-is-option' && { toolMessage: '' }),
    }),

  'needs-stand-in': ({ at, need, name, command, file, empty }) =>
    error('needs-stand-in', {
      message: empty ? `The stand-in for ${code(name)} is empty` : `${NEEDS[need].what} ${code(name)} needs a stand-in`,
      at,
      label: empty ? `${code(file)} holds no resources` : 'cannot be built here',
      why: `Patchlab does not ${NEEDS[need].cannot}. Run the command in the top folder of these files, and paste what it prints. That then stands in for this entry, and the rest builds as usual.`,
      standIn: { command, file },
      notes:
        need === 'helm-chart'
          ? ['The command needs kustomize and helm. It reads the chart and its values files from the disk.']
          : [],
      // The real tool would fetch what is remote, so that message is not its own.
      ...(need.startsWith('remote') && { toolMessage: '' }),
    }),
};
