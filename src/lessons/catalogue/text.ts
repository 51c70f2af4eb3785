import type { Entry } from '../../engine/explain/entry.ts';
import { building, configMap, DEPLOYMENT, mergePatch } from '../../engine/explain/examples.ts';

export const TEXT: { title: string; entries: Entry[] } = {
  title: 'YAML and text',
  entries: [
    {
      code: 'merge-empty-key',
      title: 'A resource with an empty key cannot be merged',
      explanation:
        "kustomize's strategic merge fails on a key that is the empty string, anywhere in the patch or the resource. Remove the key, or use a JSON patch.",
      messages: { kustomize: ['wrong node kind: expected ScalarNode but got MappingNode: node contents: …:'] },
      example: () => mergePatch(configMap('settings'), { 'app.yaml': configMap('settings', '  "": none\n') }),
    },
    {
      code: 'resource-invalid',
      title: 'A resource has another shape than a transformer expects',
      explanation:
        'To set labels, images or names, kustomize walks to fields where the kind has a map, a list or a string. Something else stands there, often through a missing dash or wrong indentation.',
      messages: {
        kustomize: [
          "considering field '…' of object …: wrong node kind: expected",
          "considering field '…' of object …: expected sequence or mapping node",
          'updating name reference in',
          'namespace is blank for resource',
          'expected array in …/items',
        ],
        kubectl: ['no objects passed to patch'],
      },
      example: () =>
        building('commonAnnotations: {team: shop}\n', {
          'app.yaml': DEPLOYMENT.replace('    metadata:\n      labels: {app: api}', '    metadata: api'),
        }),
    },
  ],
};
