import type { Entry } from '../../engine/explain/entry.ts';
import {
  building,
  configMap,
  containerPatch,
  DEPLOYMENT,
  jsonPatch,
  mergePatch,
  operation,
  twice,
} from '../../engine/explain/examples.ts';

const SCALE = operation('add', '/spec/replicas', '2');
const TWO_MAPS = `${configMap('shop')}---\n${configMap('debug')}`;
const DELETION = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: debug\n$patch: delete\n';
const TARGETED = 'patches:\n- path: patch.yaml\n  target: {kind: ConfigMap}\n';

export const SELECTION: { title: string; entries: Entry[] } = {
  title: 'Finding the resource',
  entries: [
    {
      code: 'smp-no-match',
      title: 'A patch names no resource of the build',
      explanation:
        'Without a `target`, the API version, kind, name and namespace of a patch must all be those of a resource at that step. Often the base has set a namespace. Correct the part that differs, or add a `target`.',
      messages: {
        kustomize: [
          'failed to find unique target for patch',
          'no resource matches strategic merge patch',
          'no matches for Id',
        ],
      },
      example: () =>
        mergePatch(containerPatch('image: shop/api:2.0.0\n'), {
          'app.yaml': DEPLOYMENT.replace('name: api\n', 'name: api\n  namespace: shop\n'),
        }),
    },
    {
      code: 'missing-identity',
      title: 'A patch or resource has no kind or name',
      explanation:
        'kustomize reads a strategic merge patch as a resource, so it needs `kind` and `metadata.name` even with a `target`. Any name will do then.',
      messages: {
        kustomize: [
          'unable to parse SM or JSON patch from',
          'missing metadata.name in object',
          'missing kind in object',
          'missing Resource metadata',
        ],
        kubectl: ["Object 'Kind' is missing in"],
      },
      example: () => jsonPatch('spec:\n  replicas: 2\n'),
    },
    {
      code: 'multi-doc-patch-with-target',
      title: 'Several patches share one target',
      explanation:
        'An entry with a `target` takes one document. Drop the target so that each patch names its own resource, or split the file.',
      messages: { kustomize: ['Multiple Strategic-Merge Patches in one `patches` entry is not allowed'] },
      example: () => building(TARGETED, { 'app.yaml': TWO_MAPS, 'patch.yaml': TWO_MAPS.replaceAll('live', 'test') }),
    },
    {
      code: 'target-bad-regex',
      title: 'A target is not a regular expression',
      explanation:
        'The kind, name and namespace of a target are regular expressions, not globs. Write `.*` for any text, or leave the field out.',
      messages: { kustomize: ['error parsing regexp'] },
      example: () => jsonPatch(SCALE, 'kind: Deployment, name: "*"'),
    },
    {
      code: 'target-matches-nothing',
      title: 'A target selects no resource',
      explanation:
        'kustomize skips a patch or replacement that selects nothing. Every field must match, as a whole regular expression, at that step: the same kustomization adds its prefix, namespace and labels only after its `patches`.',
      example: () =>
        building('namePrefix: prod-\npatches:\n- path: patch.yaml\n  target: {kind: Deployment, name: prod-api}\n', {
          'patch.yaml': SCALE,
        }),
    },
    {
      code: 'target-matches-too-much',
      title: 'A target selects more than was meant',
      explanation:
        'With a `target`, the name inside the patch is ignored, and a field that the target leaves out matches everything. Narrow the target, or drop it.',
      example: () => building(TARGETED, { 'app.yaml': TWO_MAPS, 'patch.yaml': DELETION }),
    },
    {
      code: 'label-selector-invalid',
      title: 'A label selector does not parse',
      explanation:
        '`labelSelector` and `annotationSelector` are written as for `kubectl -l`: `app=api,tier in (web,db)`. They take no colons and no wildcards.',
      messages: {
        kustomize: [
          'unable to parse requirement',
          "found '…', expected:",
          'a valid label must be an empty string or consist of',
          'name part must consist of alphanumeric characters',
        ],
      },
      example: () => jsonPatch(SCALE, 'labelSelector: "app: api"'),
    },
    {
      code: 'smp-several-matches',
      title: 'A patch names several resources',
      explanation:
        'Copies of one base keep their first name as well as their new one, so a patch for that name fits them all. Use the current name, or add a `target` to patch every copy.',
      messages: { kustomize: ['multiple matches for Id …; failed to find unique target for patch'] },
      example: () =>
        twice('patches:\n- path: patch.yaml\n', { 'patch.yaml': containerPatch('image: shop/api:2.0.0\n') }),
    },
  ],
};
