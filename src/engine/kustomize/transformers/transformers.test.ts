// What no recorded fixture can show: where the real tool never ends, and which line set a value.
import { describe, expect, test } from 'vitest';
import { createEngine } from '../../index.ts';
import { fieldSpec } from '../field-paths/field-spec.ts';
import { DEFAULT_CONFIG, EMPTY_CONFIG, mergeConfigs, sortedConfig } from '../transformer-config/config.ts';

const MAP = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n  mode: fast\n';

function build(kustomization, files = {}) {
  return createEngine().build({
    files: { 'kustomization.yaml': `resources: [all.yaml]\n${kustomization}`, 'all.yaml': MAP, ...files },
  });
}

function replacing(from, paths, options, files) {
  const replacement = {
    source: { kind: 'ConfigMap', fieldPath: from },
    targets: [{ select: {}, fieldPaths: paths, options }],
  };
  return build(`replacements: [${JSON.stringify(replacement)}]`, files).trace.stop?.failure;
}

describe('input that would never end', () => {
  test('a created item that cannot match its own selector fails', () => {
    const failure = replacing('data.mode', ['rules.[prefix=^$].mode'], { create: true });
    expect(failure).toMatchObject({ kind: 'selector-never-matches', step: '[prefix=^$]' });
  });

  test('a string that is appended to itself stops at the size limit', () => {
    const files = { 'all.yaml': MAP.replace('fast', 'long'.repeat(1000)) };
    const failure = replacing('data.mode', Array(60).fill('data.mode'), { delimiter: '-', index: -1 }, files);
    expect(failure).toMatchObject({ kind: 'limit-exceeded', limit: 'totalBytes' });
  });

  test('a map that is copied into itself stops at the size limit', () => {
    const paths = Array.from({ length: 60 }, (_, index) => `data.copy${index}`);
    expect(replacing('data', paths, { create: true })).toMatchObject({ kind: 'limit-exceeded', limit: 'totalBytes' });
  });

  test('a path of very many steps stops at the depth limit', () => {
    const failure = replacing('data.mode', [Array(50_000).fill('a').join('.')], { create: true });
    expect(failure).toMatchObject({ kind: 'limit-exceeded', limit: 'depth' });
  });

  test('a definition that contains itself stops at the depth limit', () => {
    const definitions = 'Tree: {Schema: {properties: {apiVersion: {}, kind: {}, metadata: {}, child: {$ref: Tree}}}}';
    const { trace } = build('crds: [tree.yaml]', { 'tree.yaml': definitions });
    expect(trace.stop?.failure).toMatchObject({ kind: 'limit-exceeded', limit: 'depth' });
  });
});

test('each value leads to the line that set it', () => {
  const kustomization = `namePrefix: dev-
namespace: shop
labels:
- pairs:
    team: web
replicas:
- name: api
  count: 3
images:
- name: app
  newTag: "2"
replacements:
- source: {kind: ConfigMap, fieldPath: data.mode}
  targets: [{select: {kind: Deployment}, fieldPaths: [spec.copied], options: {create: true}}]`;
  const deployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec: {template: {spec: {containers: [{image: app}], volumes: [{configMap: {name: settings}}]}}}`;
  const result = build(kustomization, { 'all.yaml': `${MAP}---\n${deployment}` });
  const originOf = (text) => {
    const { file, line } =
      result.origins()[result.stdout.split('\n').findLastIndex((printed) => printed.includes(text))];
    return `${file}:${line}`;
  };

  expect(originOf('name: dev-api')).toBe('kustomization.yaml:2');
  expect(originOf('name: dev-settings')).toBe('kustomization.yaml:2');
  expect(originOf('namespace: shop')).toBe('kustomization.yaml:3');
  expect(originOf('team: web')).toBe('kustomization.yaml:6');
  expect(originOf('replicas: 3')).toBe('kustomization.yaml:9');
  expect(originOf('image: app:2')).toBe('kustomization.yaml:12');
  expect(originOf('copied: fast')).toBe('all.yaml:6');
});

test('merging in nothing new gives the same config back', () => {
  const own = mergeConfigs(DEFAULT_CONFIG, sortedConfig({ images: [fieldSpec({ kind: 'Runner' }, 'spec/image')] }));

  expect(mergeConfigs(EMPTY_CONFIG, DEFAULT_CONFIG)).toBe(DEFAULT_CONFIG);
  expect(own.images).toHaveLength(DEFAULT_CONFIG.images.length + 1);
  expect(mergeConfigs(own, DEFAULT_CONFIG)).toBe(own);
  expect(mergeConfigs(EMPTY_CONFIG, own)).toBe(own);
});
