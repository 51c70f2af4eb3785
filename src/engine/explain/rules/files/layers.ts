// A kustomization that is not what the one above it, or kustomize, takes it for.
import type { FailureOf } from '../../../failure.ts';
import { isKustomization } from '../../../kustomize/files/file-names.ts';
import { baseName, dirName, joinPath, relativePath } from '../../../kustomize/files/paths.ts';
import { failedLayers } from '../../../trace/steps.ts';
import type { Runner, Trace } from '../../../trace/trace.ts';
import { code, listed } from '../../../words.ts';
import { changesOf, renderYaml, replaceSpan, replaceValue, setAt } from '../../../yaml/edit/index.ts';
import { get, NOWHERE, type Scalar } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import { type Candidate, error, type FailureRules } from '../../finding.ts';
import { failedLayer } from '../../shared/at-failure.ts';
import { declaring, headerOf, SEES_ONLY_ITS_OWN } from '../../shared/components.ts';
import { pathsOf, resourcesIn, sourceAt } from '../../shared/files.ts';
import { listingOf, relist, unlist } from '../../shared/listing.ts';
import { headOf, writtenText } from '../../shared/spans.ts';

type LayoutFailure = FailureOf<
  | 'component-misplaced'
  | 'directory-cycle'
  | 'kustomization-ambiguous'
  | 'kustomization-empty'
  | 'kustomization-wrong-type'
>;

export const LAYER_FAILURES: FailureRules<LayoutFailure> = {
  'component-misplaced'({ at, found, dir }, trace) {
    const listing = listingOf(trace, at);
    const root = failedLayer(trace).kustomization?.node;
    const [field, other] =
      found === 'Component' ? (['components', 'Kustomization'] as const) : (['resources', 'Component'] as const);
    return error('component-misplaced', {
      message: `${code(dir)} is a ${found}, but it is listed under ${code(listing?.field ?? 'resources')}`,
      at,
      label: `belongs under ${code(field)}`,
      why: SEES_ONLY_ITS_OWN,
      related: root
        ? [
            {
              at: get(root, 'kind') ?? headOf(root),
              label: get(root, 'kind') ? `a ${found}` : 'with no `kind`, this is a Kustomization',
            },
          ]
        : [],
      candidates: () => [
        ...(listing ? [candidate(`Move it to ${code(field)}`, relist(listing, field))] : []),
        ...(root ? [candidate(`Make ${code(dir)} a ${other}`, declaring(root, other))] : []),
      ],
    });
  },

  'directory-cycle'({ at, path, dir }, trace, { rerun }) {
    const isLoop = failedLayers(trace).some((layer) => layer.dir === path);
    const listing = listingOf(trace, at);
    return error('directory-cycle', {
      message: isLoop
        ? `${code(at.text)} leads back to a kustomization that is being built`
        : `${code(at.text)} is a folder that contains ${code(dir)}`,
      at,
      label: isLoop ? 'closes a loop' : 'counts as a cycle',
      why: isLoop
        ? 'A kustomization cannot include itself, directly or through others.'
        : 'kustomize refuses any folder that contains a kustomization under way, even where nothing loops. A base belongs beside its overlays, as `base` and `overlays/dev`.',
      candidates: () =>
        isLoop ? (listing ? [candidate('Remove the entry', unlist(listing))] : []) : movingBase(at, path, trace, rerun),
    });
  },

  'kustomization-ambiguous'({ files }, trace) {
    const [first, ...others] = files.map((file) => ({ source: sourceAt(trace, file) ?? null, start: 0, end: 0 }));
    return error('kustomization-invalid', {
      message: `This folder has ${files.length} kustomizations: ${listed(files.map((file) => code(baseName(file))))}`,
      at: others[0] ?? NOWHERE,
      label: 'a second kustomization',
      why: 'kustomize knows three names for the file, and does not choose among them.',
      related: first ? [{ at: first, label: 'the first' }] : [],
      candidates: () =>
        files.map((kept) => ({
          title: `Keep only ${code(baseName(kept))}`,
          changes: Object.fromEntries(files.filter((file) => file !== kept).map((file) => [file, null])),
          note: 'What the other says is lost.',
        })),
    });
  },

  'kustomization-empty'({ at }, trace) {
    const { dir, kustomization } = failedLayer(trace);
    return error('kustomization-invalid', {
      message: 'This kustomization lists nothing',
      at: { ...at, end: at.start },
      label: 'needs `resources`',
      why: 'A kustomization needs one field with a value besides `apiVersion` and `kind`. `resources: []` will do.',
      candidates() {
        const found = pathsOf(trace).filter(
          (path) => dirName(path) === dir && !isKustomization(path) && resourcesIn(trace, path).length > 0,
        );
        const resources = found.map(baseName).sort();
        const title =
          resources.length > 0 ? `List ${listed(resources.map(code))} under \`resources\`` : 'Add `resources: []`';
        if (kustomization?.node.keys.length)
          return [candidate(title, setAt(kustomization.node, ['resources'], resources))];
        const gap = /[^\n]$/.test(writtenText(at)) ? '\n' : '';
        return [candidate(title, replaceSpan({ ...at, start: at.end }, gap + renderYaml({ resources })))];
      },
    });
  },

  'kustomization-wrong-type'({ at, givenKind, badKind, wantedVersion }, trace) {
    const { kustomization, component } = failedLayer(trace);
    const kind = component || /^comp/i.test(givenKind) ? 'Component' : 'Kustomization';
    return error('kustomization-invalid', {
      message: badKind
        ? `${code(givenKind)} is not a kind of kustomization`
        : `The \`apiVersion\` of a ${givenKind} is ${code(wantedVersion ?? '')}`,
      at,
      label: badKind ? 'must be `Kustomization` or `Component`' : 'another version',
      why: 'A Kustomization is `kustomize.config.k8s.io/v1beta1`, and a Component is `kustomize.config.k8s.io/v1alpha1`.',
      candidates: () =>
        kustomization
          ? [
              candidate(
                `Declare it as a ${kind} of ${code(headerOf(kind).apiVersion)}`,
                declaring(kustomization.node, kind),
              ),
            ]
          : [],
    });
  },
};

/** Moves a base and its files into a folder beside its overlays. Its old place goes on building the same. */
function movingBase(at: Scalar, dir: string, trace: Trace, rerun: Runner): Candidate[] {
  const home = joinPath(dir, 'base');
  const paths = pathsOf(trace);
  const own = paths.filter((path) => dirName(path) === dir);
  const file = own.find(isKustomization);
  if (!file || paths.some((path) => path.startsWith(`${home}/`))) return [];
  const { exit, trace: base } = rerun({ tool: 'kustomize', files: trace.input.files, dir });
  const moved = [...base.filesRead].flatMap((path) => sourceAt(trace, path) ?? []);
  if (exit !== 0 || moved.some(({ file: path, bytes }) => bytes || relativePath(dir, path).startsWith('..'))) return [];
  const moves = moved.flatMap(({ file: path, text }) => [
    [path, null],
    [joinPath(home, relativePath(dir, path)), text],
  ]);
  const forwarding = { [file]: renderYaml({ ...headerOf('Kustomization'), resources: ['base'] }) };
  const repointing = changesOf([replaceValue(at, relativePath(failedLayer(trace).dir, home))]);
  const note = 'Other overlays that list the old folder need the same change.';
  return [
    {
      title: `Move the base into ${code(home)}`,
      changes: { ...Object.fromEntries(moves), ...forwarding, ...repointing },
      note,
    },
  ];
}
