// The rules for this code are each tool's own.
import { configMap, type Entry, fluxApp } from '../../entry.ts';

export const VARIABLE_NOT_SUBSTITUTED: Entry = {
  code: 'variable-not-substituted',
  title: 'Flux leaves a variable as it is',
  explanation:
    'The Kustomization that applies the file has no variables of its own, or the resource turns substitution off. A parent passes none to its children, but does apply every file below its own path.',
  messages: { flux: ['Invalid value: "…${'] },
  example: () => fluxApp('', { 'shop/app.yaml': configMap('shop-${CITY}') }),
};
