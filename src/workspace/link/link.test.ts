import { createHash } from 'node:crypto';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../engine/limits.ts';
import { Refusal } from '../refusal.ts';
import { oddFiles, oddPath, oddText } from '../testing/arbitraries.ts';
import { listed } from '../testing/disk.ts';
import { DEFAULTS } from '../workspace.ts';
import { linkTo, readLink } from './link.ts';

// Links in the wild hold these bytes. Never change them.
const SMALLEST = '#v1.q1ZKy8xJLVayqlbKLi0uyc_NrEosyczP06tMzM1RslIqSi3OLy1KTi22UoiOjclTqq0FAA.d39be4';
const EVERY_FIELD =
  '#v1.TY5NTsNADIWvEnkdtUIgFrkBUsoCWHbjzLhhyGQc2dNCiHIgzsHF6kk3Xb4f-30LjOwJGnA8TigENfggpvlCEnHW_STszZ0wu8-PeSrdL-VkVmaOpoazZh7Db7m9BPo2S6cYsslTxF6hWcAaboAmy5lqiIz-jTRLcJnLVntnBE76yqk8E2LxVArpZlDCLtIBE_bku7nFjgygPF0t_CFxQY1vgYxqa_DuMFK1kfSMhVXIyBxqUz0eE9jVKUTaCP__djOOpYNN9XAUi2sYaN5tBAt0qPT8ZPHhpd3Duq5X.7c81e4';

/** Follows docs/formats.md with none of our code. */
function fragmentOf(payload, deflate = deflateRawSync) {
  const data = Buffer.from(deflate(payload)).toString('base64url');
  return `#v1.${data}.${createHash('sha256').update(data).digest('hex').slice(0, 6)}`;
}

describe('format version 1', () => {
  it('reads a link that holds only files', () => {
    expect(readLink(SMALLEST)).toEqual({ ...DEFAULTS, files: { 'kustomization.yaml': 'resources: []\n' } });
  });

  it('reads a link that sets every field', () => {
    expect(readLink(EVERY_FIELD)).toEqual({
      mode: 'compare',
      dir: 'overlays/prod',
      flags: { stock: true, loadRestrictor: 'LoadRestrictionsNone', reorder: 'none', enableManagedbyLabel: true },
      patchType: 'json',
      tool: 'kustomize',
      view: 'split',
      exercise: { task: 'Scale it', goal: 'replicas: 3\n' },
      files: { 'é.yaml': 'a: 1\r\n', 'key.der': Uint8Array.of(0x30, 0x82, 0xff) },
    });
  });

  it('reads the base of an exercise', () => {
    const exercise = { task: 'a', goal: 'b', base: { 'a.yaml': '0123456789ab' } };
    expect(readLink(fragmentOf(JSON.stringify({ files: {}, exercise }))).exercise).toEqual(exercise);
  });

  it('leaves defaults out', () => {
    const [, data] = linkTo({ ...DEFAULTS, flags: { stock: false }, files: { a: 'b' } }, '').split('.');
    expect(inflateRawSync(Buffer.from(data, 'base64url')).toString()).toBe('{"files":{"a":"b"}}');
  });

  it('ignores fields that it does not know', () => {
    const workspace = readLink(
      fragmentOf('{"files":{},"theme":"dark","flags":{"root":"/etc"},"__proto__":{"mode":"x"}}'),
    );
    expect(workspace).toEqual({ ...DEFAULTS, files: {} });
  });
});

it('round-trips odd names and contents', () => {
  fc.assert(
    fc.property(oddFiles, oddPath, oddText, (files, dir, task) => {
      const url = new URL(
        linkTo({ ...DEFAULTS, files, dir, exercise: { task, goal: task } }, 'https://example.com/lab/#old'),
      );
      const workspace = readLink(url.hash);
      expect(listed(workspace.files)).toEqual(listed(files));
      expect([workspace.dir, workspace.exercise]).toEqual([dir, { task, goal: task }]);
    }),
    { seed: 1, numRuns: 200 },
  );
});

it('opens a link that mail wrapped or prose punctuated', () => {
  expect(readLink(`${SMALLEST.slice(0, 20)}%0D%0A${SMALLEST.slice(20)}).`)).toEqual(readLink(SMALLEST));
});

describe('refuses', () => {
  it('a link cut at any point', () => {
    for (let end = 3; end < EVERY_FIELD.length; end++)
      expect(() => readLink(EVERY_FIELD.slice(0, end))).toThrow('cut short');
  });

  it('a link that lost its middle', () => {
    expect(() => readLink(EVERY_FIELD.slice(0, 30) + EVERY_FIELD.slice(34))).toThrow('lost or changed');
  });

  it('a newer format', () => {
    expect(() => readLink('#v2.anything')).toThrow('newer Patchlab');
  });

  it('a small link that unpacks past the limit', () => {
    expect(() => readLink(fragmentOf(Buffer.alloc(LIMITS.totalBytes + 1, ' ')))).toThrow('128 MB in all');
  }, 30_000);

  it('a file past the limit', () => {
    expect(() => readLink(fragmentOf(`{"files":{"big":"${'a'.repeat(LIMITS.fileBytes + 1)}"}}`))).toThrow(
      '32 MB for a file',
    );
  }, 30_000);

  it.each([
    'null',
    '{}',
    '{"files":[]}',
    '{"files":{"a":1}}',
    '{"files":{"a":{"base64":"!"}}}',
    '{"files":{},"mode":"x"}',
    '{"files":{},"dir":1}',
    '{"files":{},"exercise":{}}',
    '{"files":{},"flags":{"stock":"yes"}}',
  ])('the payload %s', (payload) => {
    expect(() => readLink(fragmentOf(payload))).toThrow('not a Patchlab workspace');
  });

  it('any other bytes', () => {
    fc.assert(
      fc.property(fc.uint8Array(), (bytes) => {
        expect(() => readLink(fragmentOf(bytes, (same) => same))).toThrow(Refusal);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});
