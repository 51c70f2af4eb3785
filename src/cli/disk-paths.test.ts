import { posix, win32 } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createEngine } from '../engine/index.ts';
import { DiskPaths } from './disk-paths.ts';

const ROOT = 'C:\\repo\\eu\\prod';
const pod = (name) => `apiVersion: v1\nkind: Pod\nmetadata:\n  name: ${name}\n`;

describe('on Windows', () => {
  it.each([
    ['..\\base', 'C:\\repo\\eu\\base'],
    ['..\\..\\base\\', 'C:\\repo\\base'],
    ['C:\\repo\\base', 'C:\\repo\\base'],
    ['C:/repo/base', 'C:\\repo\\base'],
    ['\\repo\\base', 'C:\\repo\\base'],
    ['D:\\other', 'D:\\other'],
    ['\\\\server\\share\\app', '\\\\server\\share\\app'],
  ])('the argument %s names %s', (argument, folder) => {
    const paths = new DiskPaths(ROOT, win32);
    expect(paths.toNative(paths.fromArgument(argument))).toBe(folder);
    expect(paths.toNative(paths.fromNative(folder))).toBe(folder);
  });

  it('a path in a kustomization cannot name a share', () => {
    expect(new DiskPaths(ROOT, win32).toNative('../../../../server/share/a')).toBe('C:\\server\\share\\a');
  });

  const DISK = {
    'C:\\repo\\eu\\prod\\kustomization.yaml': 'resources: [../base, ../../base]',
    'C:\\repo\\eu\\base\\kustomization.yaml': 'resources: [pod.yaml]',
    'C:\\repo\\eu\\base\\pod.yaml': pod('eu'),
    'C:\\repo\\base\\kustomization.yaml': 'resources: [pod.yaml]',
    'C:\\repo\\base\\pod.yaml': pod('shared'),
  };
  const BOTH = `${pod('eu')}---\n${pod('shared')}`;
  const filesFrom = (paths) =>
    Object.fromEntries(Object.entries(DISK).map(([path, text]) => [paths.fromNative(path), text]));

  it.each([
    [ROOT, '.'],
    [ROOT, ROOT],
    ['C:\\repo', 'eu\\prod'],
    ['C:\\', ROOT],
    ['D:\\elsewhere', ROOT],
  ])('in %s, building %s keeps ../base and ../../base apart', (folder, argument) => {
    const paths = new DiskPaths(folder, win32);
    const input = { files: filesFrom(paths), root: paths.root, dir: paths.fromArgument(argument) };
    expect(createEngine().build(input).stdout).toBe(BOTH);
  });

  it('the library takes a Windows root too', () => {
    expect(createEngine().build({ files: filesFrom(new DiskPaths(ROOT, win32)), root: ROOT }).stdout).toBe(BOTH);
  });
});

it('elsewhere, a backslash is part of a name', () => {
  const paths = new DiskPaths('/repo', posix);
  expect(paths.toNative(paths.fromArgument('a\\b'))).toBe('/repo/a\\b');
});
