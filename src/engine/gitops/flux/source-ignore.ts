// `.sourceignore` files (fluxcd/pkg: sourceignore/sourceignore.go).
import ignore from 'ignore';
import { isWithin, joinPath, relativePath } from '../../kustomize/files/paths.ts';
import { memoize } from '../../memoize.ts';
import type { Source, Span } from '../../yaml/node.ts';

export const IGNORE_FILE = '.sourceignore';

export interface IgnorePattern {
  readonly at: Span;
  readonly isNegated: boolean;
  /** The folder that it applies in. */
  readonly dir: string;
  readonly matcher: ReturnType<typeof ignore>;
}

const DEFAULTS: Source = {
  file: '',
  text: `.git/ .gitignore .gitmodules .gitattributes *.jpg *.jpeg *.gif *.png *.wmv *.flv *.tar.gz *.zip .github/
.circleci/ .travis.yml .gitlab-ci.yml appveyor.yml .drone.yml cloudbuild.yaml codeship-services.yml codeship-steps.yml
**/.goreleaser.yml **/.sops.yaml **/.flux.yaml`.replaceAll(' ', '\n'),
};

/** Each has a matcher of its own, since unlike Git, Flux lets `!` bring back a file from a folder that is left out. */
const linesOf = memoize((source: Source) =>
  [...source.text.matchAll(/^(?!#)(!?)(.*\S.*)$/gm)].map(({ 0: line, 1: negation, 2: pattern = '', index }) => ({
    at: { source: source === DEFAULTS ? null : source, start: index, end: index + line.length },
    isNegated: negation === '!',
    matcher: ignore({ ignorecase: false, allowRelativePaths: true }).add(pattern.replace(/^[!#]/, '\\$&')),
  })),
);

export function patternsIn(source: Source, dir: string): IgnorePattern[] {
  return linesOf(source).map((line) => ({ ...line, dir }));
}

/** Flux's own patterns come first, so that a file can overrule them. */
export function withDefaults(patterns: readonly IgnorePattern[], dir: string): IgnorePattern[] {
  return [...patternsIn(DEFAULTS, dir), ...patterns];
}

/** The pattern that leaves a path out. The last one to match decides. */
export function ignoredBy(
  patterns: readonly IgnorePattern[],
  path: string,
  isFolder = false,
): IgnorePattern | undefined {
  const last = patterns.findLast(({ dir, matcher }) => {
    const isBelow = path !== dir && !path.startsWith('..') && isWithin(joinPath('/', path), joinPath('/', dir));
    return isBelow && matcher.ignores(relativePath(dir, path) + (isFolder ? '/' : ''));
  });
  return last?.isNegated ? undefined : last;
}
