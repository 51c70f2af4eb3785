// kustomize takes an empty field name to mean the node itself (kustomize: kyaml/yaml/fns.go, FieldSetter).

import type { FailureOf } from '../../../failure.ts';
import { nameOf } from '../../../resource/identity.ts';
import type { Entry } from '../../entry.ts';
import { configMap, mergePatch } from '../../examples.ts';
import { error, type FailureRules } from '../../finding.ts';
import { placeText } from '../../shared/wording.ts';

export const MERGE_EMPTY_KEY: readonly Entry[] = [
  {
    code: 'merge-empty-key',
    title: 'A resource with an empty key cannot be merged',
    explanation:
      "kustomize's strategic merge fails on a key that is the empty string, anywhere in the patch or the resource. Remove the key, or use a JSON patch.",
    messages: { kustomize: ['wrong node kind: expected ScalarNode but got MappingNode: node contents: …:'] },
    example: () => mergePatch(configMap('settings'), { 'app.yaml': configMap('settings', '  "": none\n') }),
  },
];

export const EMPTY_KEY_FAILURES: FailureRules<FailureOf<'merge-empty-key'>> = {
  'merge-empty-key': ({ at, resource, path }) =>
    error('merge-empty-key', {
      message: `${nameOf(resource)} cannot be patched while ${placeText(path)} has an empty key`,
      at,
      label: 'an empty key',
      why: "kustomize's merge cannot set a key that is the empty string, in the patch or anywhere in the resource. A template such as `{{ .Values.name }}` reads as one too, unless it is quoted.",
    }),
};
