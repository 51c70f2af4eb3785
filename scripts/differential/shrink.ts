import type { Case } from '../../src/engine/testing/cases.ts';

/** Each try costs a run of the real tool. */
const MOST_TRIES = 300;

/** Takes out files, and blocks of lines, for as long as the case still fails. */
export async function shrink(failing: Case, stillFails: (candidate: Case) => Promise<boolean>): Promise<Case> {
  let smallest = failing;
  let tries = 0;
  for (let before: Case | undefined; before !== smallest; ) {
    before = smallest;
    // After a successful cut the list is shorter, so the same position holds the next cut to try.
    for (let position = 0; tries < MOST_TRIES; tries++) {
      const candidate = cutsOf(smallest)[position]?.();
      if (!candidate) break;
      if (await stillFails(candidate)) smallest = candidate;
      else position++;
    }
  }
  return smallest;
}

type Cut<T> = () => T;

function cutsOf(testCase: Case): Cut<Case>[] {
  if ('resource' in testCase) {
    return (['patch', 'resource'] as const).flatMap((part) =>
      textCuts(testCase[part]).map((cut) => () => ({ ...testCase, [part]: cut() })),
    );
  }
  // Cut kustomizations first, since removing one entry can make whole files unnecessary.
  const isKustomization = (path: string): number => Number(/kustomization[^/]*$/i.test(path));
  const files = Object.entries(testCase.files).sort(([a], [b]) => isKustomization(b) - isKustomization(a));
  return files.flatMap(([path, file]): Cut<Case>[] => [
    () => ({ ...testCase, files: Object.fromEntries(files.filter(([other]) => other !== path)) }),
    ...textCuts(typeof file === 'string' ? file : '').map((cut) => () => ({
      ...testCase,
      files: { ...testCase.files, [path]: cut() },
    })),
  ]);
}

/** The text without one document, or without one line and what is nested under it. */
function textCuts(text: string): Cut<string>[] {
  const documents = text.split(/^(?=---)/m);
  const lines = text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  // A list's dashes may be in the same column as their key, but still count as nested under it.
  const depths = lines.map((line) => line.search(/\S|$/) + (/^\s*-\s/.test(line) ? 0.5 : 0));
  const blockCuts = depths.map((depth, start) => () => {
    const end = depths.findIndex((other, index) => index > start && other <= depth);
    return lines.toSpliced(start, (end < 0 ? lines.length : end) - start).join('');
  });
  const documentCuts = documents.map((_, index) => () => documents.toSpliced(index, 1).join(''));
  return documents.length > 1 ? [...documentCuts, ...blockCuts] : blockCuts;
}
