// A folder with several kustomizations, or with one that is empty or of an unknown type.

import type { FailureOf } from '../../../failure.ts';
import { isKustomization } from '../../../kustomize/files/file-names.ts';
import { baseName, dirName } from '../../../kustomize/files/paths.ts';
import { code, listed } from '../../../words.ts';
import { renderYaml, replaceSpan, setAt } from '../../../yaml/edit/index.ts';
import { NOWHERE } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import { error, type FailureRules } from '../../finding.ts';
import { failedLayer } from '../../shared/at-failure.ts';
import { declaring, headerOf } from '../../shared/components.ts';
import { pathsOf, resourcesIn, sourceAt } from '../../shared/files.ts';
import { writtenText } from '../../shared/spans.ts';

export const KUSTOMIZATION_FILE_FAILURES: FailureRules<
  FailureOf<'kustomization-ambiguous' | 'kustomization-empty' | 'kustomization-wrong-type'>
> = {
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
