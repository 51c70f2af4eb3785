import { expect, test } from 'vitest';
import { listing, relinking } from './entries.ts';

const KUSTOMIZATION = `resources:
- app.yaml # the app
patches:
- path: ./more.yaml
  target: {name: app.yaml}
- path: other.yaml
configMapGenerator:
- name: app.yaml
  files: [key=app.yaml]
`;
const FILES = { 'a/kustomization.yaml': KUSTOMIZATION };

test('a moved file is followed wherever it is named as a file, and nowhere else', () => {
  expect(relinking(FILES, 'a/app.yaml', 'a/b/new.yaml')).toEqual({
    'a/kustomization.yaml': KUSTOMIZATION.replace('- app.yaml', '- b/new.yaml').replace('=app', '=b/new'),
  });
});

test('a deleted patch takes its whole entry with it', () => {
  expect(relinking(FILES, 'a/more.yaml', null)).toEqual({
    'a/kustomization.yaml': KUSTOMIZATION.replace('- path: ./more.yaml\n  target: {name: app.yaml}\n', ''),
  });
});

test.each([
  ['', 'resources:\n- new.yaml\n'],
  ['# To come.\n', '# To come.\nresources:\n- new.yaml\n'],
  ['resources:\n', 'resources:\n- new.yaml\n'],
  ['resources:\r\n- a.yaml\r\n', 'resources:\r\n- a.yaml\r\n- new.yaml\r\n'],
  ['resources: [new.yaml]\n', undefined],
  ['resources: [\n', undefined],
])('a new file is listed once in %j, unless that is broken', (text, expected) => {
  expect(listing({ 'kustomization.yaml': text }, '.', 'resources', 'new.yaml')['kustomization.yaml']).toBe(expected);
});
