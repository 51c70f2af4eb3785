// What git would leave out. `.gitignore` files count from the top of the work tree down, the deepest first.
import ignore, { type Ignore } from 'ignore';
import { baseName, dirName, joinPath } from '../engine/exports/files.ts';
import type { Disk } from './disk.ts';

const OPTIONS = { ignorecase: false, allowRelativePaths: true };

/** A `.gitignore`, and the way from its folder to the folder that is being listed. */
interface Rules {
  readonly patterns: Ignore;
  readonly prefix: string;
}

/** Returns a test for the paths below the disk's root. It must not be asked about what lies in an ignored folder. */
export function gitIgnored(disk: Disk): (path: string, folder: boolean) => boolean {
  const own = (dir: string, prefix: string): Rules[] => {
    const found = disk.find(joinPath(dir, '.gitignore'));
    const text = found && !found.folder ? disk.sourceAt(found.path).text : '';
    return text ? [{ patterns: ignore(OPTIONS).add(text), prefix }] : [];
  };
  const names = disk.paths.root.split('/').filter(Boolean);
  const up = (levels: number): string => joinPath('.', ...Array<string>(levels).fill('..'));
  const top = [...names.keys(), names.length].find((levels) => disk.find(joinPath(up(levels), '.git'))) ?? 0;
  const above = Array.from({ length: top }, (_, index) =>
    own(up(index + 1), `${names.slice(-index - 1).join('/')}/`),
  ).flat();
  // A folder that the user names is checked even if git ignores it.
  const known = new Map([
    ['.', [...own('.', ''), ...above.filter(({ patterns, prefix }) => !patterns.ignores(prefix))]],
  ]);

  function rulesIn(dir: string): Rules[] {
    const rules = known.get(dir) ?? [
      ...own(dir, ''),
      ...rulesIn(dirName(dir)).map((outer) => entering(outer, baseName(dir))),
    ];
    known.set(dir, rules);
    return rules;
  }

  return (path, folder) => {
    if (/^(\/|\.\.\/)/.test(path)) return false;
    const name = baseName(path) + (folder ? '/' : '');
    const verdicts = rulesIn(dirName(path)).map(({ patterns, prefix }) => patterns.test(prefix + name));
    return verdicts.find(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
  };
}

/** A deeper `.gitignore` may bring back a folder that these patterns exclude. They must then not exclude all that it holds. */
function entering({ patterns, prefix: outer }: Rules, name: string): Rules {
  const prefix = `${outer}${name}/`;
  if (!patterns.ignores(prefix)) return { patterns, prefix };
  return {
    patterns: ignore(OPTIONS)
      .add(patterns)
      .add(`!/${prefix.replace(/[\\*?[\]]/g, '\\$&')}`),
    prefix,
  };
}
