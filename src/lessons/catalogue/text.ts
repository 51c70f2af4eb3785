import type { Entry } from '../../engine/explain/entry.ts';
import {
  building,
  configMap,
  containerPatch,
  DEPLOYMENT,
  mergePatch,
  operation,
} from '../../engine/explain/examples.ts';

/** Each line holds ten of the one before. */
const MULTIPLYING = Array.from(
  { length: 9 },
  (_, level) => `  a${level + 1}: &a${level + 1} [${Array(10).fill(`*a${level}`).join(', ')}]\n`,
).join('');

export const TEXT: { title: string; entries: Entry[] } = {
  title: 'YAML and text',
  entries: [
    {
      code: 'yaml-syntax',
      title: 'The text is not YAML',
      explanation:
        'The usual causes are a tab, uneven indentation, a missing colon or quote, and a template that was not rendered. The line in the message is often where the enclosing block starts, and counts from the last `---`.',
      messages: {
        kustomize: [
          'MalformedYAMLError',
          'yaml: line …',
          'did not find expected',
          'mapping values are not allowed in this context',
          'found character that cannot start any token',
          'invalid document separator',
          'control characters are not allowed',
          'duplicate merge key',
        ],
        kubectl: [
          'error converting YAML to JSON: yaml:',
          'invalid Yaml document separator',
          'invalid character … looking for',
        ],
      },
      example: () => building('', { 'app.yaml': configMap('settings', '  mode: live\n\tpage: ten\n') }),
    },
    {
      code: 'duplicate-key',
      title: 'A key is written twice',
      explanation:
        'In a resource that is an error. In a kustomization, a JSON patch or any input of kubectl the last one wins without a word, and in a strategic merge patch for kustomize the first. A list item that lacks its dash has the same effect.',
      messages: {
        kustomize: ['mapping key … already defined at line', 'already set in map', 'illegally repeats the key'],
      },
      example: () =>
        building('patches:\n- path: patch.yaml\npatches:\n- path: scale.yaml\n  target: {kind: Deployment}\n', {
          'patch.yaml': containerPatch('image: shop/api:2.0.0\n'),
          'scale.yaml': operation('add', '/spec/replicas', '2'),
        }),
    },
    {
      code: 'text-ignored',
      title: 'Part of a file is never read',
      explanation:
        'Of a kustomization, a JSON patch or a file in UTF-16, only the first document is read. Any document also ends at `...`, at its closing bracket, or at a line that is indented less than its first.',
      example: () => building('---\nnamespace: shop\n'),
    },
    {
      code: 'pasted-character',
      title: 'Curly quotes or non-breaking spaces were pasted in',
      explanation:
        'Web pages and word processors swap quotes, spaces and hyphens for look-alikes. YAML takes those for ordinary text, so they end up in keys and values.',
      example: () => building('', { 'app.yaml': configMap('settings', '  mode: “live”\n') }),
    },
    {
      code: 'yaml-value-invalid',
      title: 'A key is not a string',
      explanation:
        'Resources pass through JSON, whose keys are strings. Quote a key such as `8080`. An unquoted `{{ template }}` is read as a map whose key is a map: quote it, or render it first.',
      messages: {
        kustomize: [
          'json: unsupported type: map[interface {}]interface {}',
          'yaml: invalid map key',
          'unsupported map key of type',
        ],
      },
      example: () => building('', { 'app.yaml': configMap('ports', '  8080: shop/api\n') }),
    },
    {
      code: 'merge-empty-key',
      title: 'A resource with an empty key cannot be merged',
      explanation:
        "kustomize's strategic merge fails on a key that is the empty string, anywhere in the patch or the resource. Remove the key, or use a JSON patch.",
      messages: { kustomize: ['wrong node kind: expected ScalarNode but got MappingNode: node contents: …:'] },
      example: () => mergePatch(configMap('settings'), { 'app.yaml': configMap('settings', '  "": none\n') }),
    },
    {
      code: 'yaml-value-invalid',
      title: 'A value cannot be read as the type that it needs',
      explanation:
        'JSON has no infinity, a tag such as `!!int` must suit its value, and kubectl wants names, labels and annotations to be strings. Quotes usually mend it.',
      messages: {
        kustomize: ['json: unsupported value', 'yaml: cannot decode !!'],
        kubectl: ['into Go struct field ObjectMeta.', 'parsing time'],
      },
      example: () => building('', { 'app.yaml': configMap('settings', '  limit: .inf\n') }),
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
    {
      code: 'limit-exceeded',
      title: "The input is past one of Patchlab's limits",
      explanation:
        'Patchlab stops where a file, the output or the nesting grows past its limits, as through aliases that multiply. The diagnostic names the limit.',
      example: () => building('', { 'app.yaml': configMap('growth', `  a0: &a0 text\n${MULTIPLYING}`) }),
    },
  ],
};
