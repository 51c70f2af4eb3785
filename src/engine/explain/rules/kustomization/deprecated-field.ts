import type { Fix } from '../../../api.ts';
import { withFix } from '../../../input.ts';
import { entryOf } from '../../../kustomize/decoding/shape.ts';
import type { Kustomization } from '../../../kustomize/kustomization/fields.ts';
import { DEPRECATED_FIELDS } from '../../../kustomize/kustomization/read.ts';
import { memoize } from '../../../memoize.ts';
import { withOtherBuilds } from '../../../project/other-builds.ts';
import { isNull, type Source } from '../../../yaml/node.ts';
import { writeYaml } from '../../../yaml/write.ts';
import { building, containerPatch, type Entry } from '../../entry.ts';
import { type Candidate, type Finding, note, type RuleContext, unlessStopped } from '../../finding.ts';
import { modernised, type Plan } from '../../shared/modernise.ts';
import { kustomizationsOf, type Run, type Trace } from '../../shared/steps.ts';
import { code, counted, listed, nameOf } from '../../shared/wording.ts';

export const DEPRECATED_FIELD: Entry = {
  code: 'deprecated-field',
  title: 'A field is deprecated',
  explanation:
    'The old fields still work. `kustomize edit fix` moves their entries to the end of `patches`, which can change the order in which they run. The fix here keeps comments, and says whether the output stays the same.',
  messages: { kustomize: ["Warning: '…' is deprecated. Please use"] },
  example: () =>
    building('patchesStrategicMerge:\n# The next release\n- patch.yaml\n', {
      'patch.yaml': containerPatch('image: shop/api:2.0.0\n'),
    }),
};

const MOST_RELATED = 5;
const WHY =
  'The old fields still work, with a warning. Their successors are written differently, and `patches` run at another point in the build.';

/** `vars` is left out: turning them into replacements takes more than a new name. */
const usesIn = memoize((kustomization: Kustomization) =>
  DEPRECATED_FIELDS.filter(([field]) => field !== 'vars')
    .flatMap(([field, successor]) => {
      const [key, value] = entryOf(kustomization, field) ?? [];
      // Argo CD's own `commonLabels` option ends up in this field.
      return key?.source === kustomization.node.source && key && !isNull(value)
        ? { field, key, label: `now ${code(successor)}` }
        : [];
    })
    .sort((a, b) => a.key.start - b.key.start),
);

/** One note for the whole build, at the outermost kustomization that has any. */
export function deprecatedFields(trace: Trace, context: RuleContext): Finding[] {
  const uses = kustomizationsOf(trace).flatMap(usesIn);
  const [first, ...others] = uses;
  if (!first) return [];
  const fields = [...new Set(uses.map(({ field }) => code(field)))];
  const sources = [...new Set(uses.map(({ key }) => key.source as Source))];
  return note('deprecated-field', {
    message: `${listed(fields)} ${fields.length > 1 ? 'are' : 'is'} deprecated${sources.length > 1 ? `, in ${sources.length} kustomizations` : ''}`,
    at: first.key,
    label: first.label,
    why: WHY,
    related: others.slice(0, MOST_RELATED).map(({ key, label }) => ({ at: key, label })),
    toolMessage: [...new Set(context.stderr.match(/^# Warning: '(?!vars').*/gm))].join('\n'),
    candidates() {
      const what = sources.length > 1 ? counted(sources.length, 'kustomization') : 'the kustomization';
      const attempted = (how: string, plan: Plan): ReturnType<typeof tried> =>
        tried(`Modernise ${what}, ${how}`, sources, plan, context);
      const asEditFix = attempted('as `kustomize edit fix` does', { merges: 'last' });
      if (asEditFix[0]?.isSame) return asEditFix;
      const harmless =
        attempted('keeping the order of the patches', { merges: 'first' }).find(({ isSame }) => isSame) ??
        attempted('except for `patchesJson6902`, which must run late', { merges: 'first', keepsJson6902: true }).find(
          ({ isSame }) => isSame,
        );
      return harmless ? [harmless, asEditFix] : asEditFix;
    },
  });
}

const PLANS: readonly Plan[] = [{ merges: 'last' }, { merges: 'first' }, { merges: 'first', keepsJson6902: true }];

/** For a check of all builds: one note for each kustomization, with every way to modernise it. */
export function deprecatedFieldsByFile(trace: Trace): Finding[] {
  return kustomizationsOf(trace).flatMap((kustomization) => {
    const uses = usesIn(kustomization);
    const source = uses[0]?.key.source;
    if (!uses[0] || !source) return [];
    return note('deprecated-field', {
      message: `${listed(uses.map(({ field }) => code(field)))} ${uses.length > 1 ? 'are' : 'is'} deprecated`,
      at: uses[0].key,
      label: uses[0].label,
      why: WHY,
      candidates: () =>
        PLANS.map((plan) => unlessStopped(() => modernised(source, plan))).map(
          (text) =>
            text && text !== source.text && { title: 'Modernise the kustomization', changes: { [source.file]: text } },
        ),
    });
  });
}

function tried(
  title: string,
  sources: readonly Source[],
  plan: Plan,
  context: RuleContext,
): (Candidate & { isSame: boolean })[] {
  const changes = unlessStopped(() =>
    Object.fromEntries(sources.map((source) => [source.file, modernised(source, plan)])),
  );
  if (!changes) return [];
  const fixed = context.rerun(withFix(context.trace.input, { changes }));
  const isSameHere = fixed.exit === context.exit && fixed.stdout === context.stdout;
  const { alsoChanges, unchecked, sharedFiles } = withOtherBuilds<Fix>(
    { title, changes },
    context.trace.input,
    context.rerun,
  );
  const note =
    context.exit !== 0
      ? 'The build fails as it is, so there is no output to compare.'
      : !isSameHere
        ? differenceOf(context, fixed)
        : alsoChanges
          ? 'The moved patches run at another point, which shows in other builds only.'
          : `The output${sharedFiles || unchecked ? ' of this build' : ''} stays the same.`;
  return [{ title, changes, note, isSame: isSameHere && !alsoChanges }];
}

function differenceOf(run: Run, fixed: Run): string {
  const now = new Set(fixed.trace.output.map(({ node }) => writeYaml(node)));
  const changed = run.trace.output.filter(({ node }) => !now.has(writeYaml(node))).map(({ node }) => nameOf(node));
  return `The output changes${changed.length > 0 ? ` for ${listed(changed)}` : ''}: the moved patches run at another point.`;
}
