// A kustomization, or another file of configuration, whose fields are not what kustomize reads.
import type { FailureOf } from '../../../failure.ts';
import { KUSTOMIZATION } from '../../../kustomize/kustomization/fields.ts';
import { idOf, nameOf } from '../../../resource/identity.ts';
import { candidate } from '../../candidate.ts';
import type { Candidate, FailureRules } from '../../finding.ts';
import { contains } from '../../shared/spans.ts';
import { barePatchEntries } from './bare-patches.ts';
import type { Mistake } from './mend.ts';
import { unknownField } from './unknown-field.ts';
import { wrongType } from './wrong-type.ts';

type ShapeFailure = FailureOf<'shape-mismatch'>;

const MOST_REPORTED = 20;

export const SHAPE_FAILURES: FailureRules<ShapeFailure> = {
  'shape-mismatch'(failure) {
    const mistakes = (otherDocument(failure) ?? mistakesOf(failure)).slice(0, MOST_REPORTED);
    return mistakes.map(({ mends, ...finding }) => ({
      ...finding,
      severity: 'error',
      candidates: () =>
        mends()
          .map(({ title, edits }) => candidate(title, edits))
          .toSpliced(1, 0, ...allAtOnce(mistakes)),
    }));
  },
};

function allAtOnce(mistakes: readonly Mistake[]): Candidate[] {
  const best = mistakes.flatMap(({ mends }) => mends().slice(0, 1));
  if (mistakes.length < 2 || best.length < mistakes.length) return [];
  const all = candidate(
    `Correct ${mistakes.length === 2 ? 'both' : `all ${mistakes.length}`} mistakes in this file`,
    ...best.map(({ edits }) => edits),
  );
  return [
    {
      ...all,
      note: `${best.map(({ title }) => title).join('. ')}.`,
      accepts: ({ trace }) => trace.stop?.failure.kind !== 'shape-mismatch',
    },
  ];
}

/** In the order of the file. What goes wrong inside a patch that was written without `patch:` is one mistake. */
function mistakesOf(failure: ShapeFailure): Mistake[] {
  const { document, mistakes } = failure;
  const bare = barePatchEntries(document);
  const rest = mistakes.filter(({ at }) => !bare.entries.some((entry) => contains(entry, at)));
  const explained = rest
    .toSorted((a, b) => a.at.start - b.at.start)
    .slice(0, MOST_REPORTED)
    .map((mistake) =>
      mistake.problem === 'wrong-type' ? wrongType(mistake, document) : unknownField(mistake, failure),
    );
  return [...(failure.shape === KUSTOMIZATION ? bare.mistakes : []), ...explained].sort(
    (a, b) => a.at.start - b.at.start,
  );
}

/** Every field of another kind of document is unknown, for one reason. */
function otherDocument({ document, shape, mistakes }: ShapeFailure): Mistake[] | undefined {
  const unknown = mistakes.find(({ problem, path }) => problem === 'unknown-field' && path.length === 1);
  const { group, kind } = idOf(document);
  const isFlux = group.endsWith('fluxcd.io');
  const isResource = idOf(document).name && kind && !/kustomiz|component/i.test(kind + group);
  if (shape !== KUSTOMIZATION || !unknown || !(isFlux || isResource)) return undefined;
  return [
    {
      code: 'kustomization-unknown-field',
      message: isFlux
        ? 'This is a Flux Kustomization, not a kustomization file'
        : `This is ${nameOf(document)}, not a kustomization`,
      at: unknown.at,
      label: 'not a field of a kustomization',
      why: isFlux
        ? 'The two share only a name. The Flux object tells a cluster which folder to build, and that folder has a `kustomization.yaml` of its own.'
        : 'kustomize reads a file of this name as its instructions, and not as a resource.',
      notes: ['Give this file another name, and list it under `resources`.'],
      mends: () => [],
    },
  ];
}
