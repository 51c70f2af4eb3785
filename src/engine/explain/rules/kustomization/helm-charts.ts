// An entry of `helmCharts` that kustomize refuses.

import type { FailureOf } from '../../../failure.ts';
import { error, type FailureRules } from '../../finding.ts';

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

export const CHART_FAILURES: FailureRules<FailureOf<'helm-chart-invalid'>> = {
  'helm-chart-invalid': ({ at, problem }) =>
    error('plugin-invalid', {
      ...CHART_PROBLEMS[problem],
      at,
      ...(problem === 'name-is-option' && { toolMessage: '' }),
    }),
};
