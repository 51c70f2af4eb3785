// kustomize takes an empty field name to mean the node itself (kustomize: kyaml/yaml/fns.go, FieldSetter).

import { configMap, type Entry, mergePatch } from '../../entry.ts';
import { failures } from '../../finding.ts';
import { nameOf, placeText } from '../../shared/wording.ts';

export const MERGE_EMPTY_KEY: Entry = {
  code: 'merge-empty-key',
  title: 'A resource with an empty key cannot be merged',
  explanation:
    "kustomize's strategic merge fails on a key that is the empty string, anywhere in the patch or the resource. Remove the key, or use a JSON patch.",
  messages: { kustomize: ['wrong node kind: expected ScalarNode but got MappingNode: node contents: …:'] },
  example: () => mergePatch(configMap('settings'), { 'app.yaml': configMap('settings', '  "": none\n') }),
};

export const EMPTY_KEY_FAILURES = failures('merge-empty-key', {
  'merge-empty-key': ({ resource, path }) => ({
    message: `${nameOf(resource)} cannot be patched while ${placeText(path)} has an empty key`,
    label: 'an empty key',
    why: "kustomize's merge cannot set a key that is the empty string, in the patch or anywhere in the resource. A template such as `{{ .Values.name }}` reads as one too, unless it is quoted.",
  }),
});
