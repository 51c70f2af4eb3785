import { expect, it } from 'vitest';
import { KUBECTL } from '../../../kubectl/stage.ts';
import { problem } from '../../../testing/explained.ts';

const SETTINGS = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n';

it('switches the type for a JSON patch that is applied as a merge patch', () => {
  const patch = '[{"op": "add", "path": "/data", "value": {"a": "b"}}]';
  const fixed = problem(KUBECTL.inputOf({ resource: SETTINGS, type: 'merge', patch }), 'patch-type-mismatch').fixed();
  expect(fixed).toMatchObject({ fix: { type: 'json' }, resources: [{ data: { a: 'b' } }] });
});

it('quotes a label that is not a string', () => {
  const found = problem(
    KUBECTL.inputOf({ resource: `${SETTINGS}  labels:\n    version: 1.10\n`, type: 'merge', patch: '{}' }),
    'yaml-value-invalid',
  );
  expect(found).toMatchObject({ file: 'resource.yaml', marked: '1.10' });
  expect(found.fixed().resources[0].metadata.labels).toEqual({ version: '1.10' });
});

it('blames the file that lacks `kind`, or the patch that takes it away', () => {
  const misspelt = problem(
    KUBECTL.inputOf({ resource: SETTINGS.replace('kind', 'knid'), type: 'merge', patch: '{}' }),
    'missing-identity',
  );
  expect(misspelt.fixes[0].changes).toEqual({ 'resource.yaml': SETTINGS });
  expect(
    problem(KUBECTL.inputOf({ resource: SETTINGS, type: 'merge', patch: 'kind: null' }), 'missing-identity').file,
  ).toBe('patch.yaml');
});
