import { expect, test } from 'vitest';
import { readResources } from '../../resource/read.ts';
import { KUSTOMIZE_SCHEMA } from '../../schema/builtin.ts';
import { readYamlAsJson } from '../../yaml/read-json.ts';
import { decode } from '../decoding/decode.ts';
import { SELECTOR } from '../kustomization/selector.ts';
import { failedFields } from './select.ts';

const [deployment] = readResources({
  file: 'api.yaml',
  text: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: api, labels: {tier: web}}}',
});

test.each([
  ['{kind: Deployment, name: a.*, namespace: default, labelSelector: tier}', []],
  ['{kind: Deployment, name: ap, version: apps/v1}', ['name', 'version']],
  ['{group: apps, labelSelector: tier=db, annotationSelector: owner}', ['labelSelector', 'annotationSelector']],
])('the target %s fails on %j', (text, fields) => {
  const target = decode(SELECTOR, readYamlAsJson({ file: 'target.yaml', text }), 'strict');
  expect(failedFields(deployment, target, KUSTOMIZE_SCHEMA)).toEqual(fields);
});
