// kubectl takes merge keys from its own Go types, so it has none for a custom resource (kubectl: pkg/cmd/patch/patch.go).

import { applyMergePatch } from '../../../patch/merge-patch.ts';
import { apiVersionOf } from '../../../resource/identity.ts';
import { schemaView } from '../../../schema-view/view.ts';
import { sameValue } from '../../../yaml/equal.ts';
import { type Entry, kubectl, QUEUE } from '../../entry.ts';
import { failures } from '../../finding.ts';
import { applyingAs } from '../../shared/edits.ts';
import { headOf } from '../../shared/spans.ts';
import { failedStep } from '../../shared/steps.ts';
import { code, nameOf } from '../../shared/wording.ts';
import { asMergePatch } from './helpers/failed-merge.ts';
import { asKubectlJson } from './helpers/keep-items.ts';
import { hasUnmatchedDelete, intended } from './helpers/pairing.ts';

export const STRATEGIC_ON_CUSTOM_RESOURCE: Entry = {
  code: 'strategic-on-custom-resource',
  title: 'kubectl has no strategic merge for a custom resource',
  explanation:
    'The default patch type needs merge keys, which only built-in kinds have. Use `--type merge`, or `--type json` to change one item of a list.',
  messages: {
    kubectl: ['strategic merge patch is not supported for'],
    server: [
      'application/strategic-merge-patch+json is not supported by',
      'the body of the request was in an unknown format',
    ],
  },
  example: () => kubectl('strategic', 'spec:\n  paused: true\n', QUEUE),
};

export const CUSTOM_RESOURCE_FAILURES = failures('strategic-on-custom-resource', {
  'kubectl-strategic-unsupported'({ at, gvk, object }, trace) {
    const step = failedStep(trace)?.step;
    const [document] = step?.patch?.documents ?? [];
    const namesakes = schemaView(trace)
      .kinds()
      .filter(({ kind }) => kind === gvk.kind);
    const versions = namesakes.flatMap(({ apiVersion }) => (apiVersion === apiVersionOf(gvk) ? [] : code(apiVersion)));
    return {
      message: `kubectl cannot apply a strategic merge patch to ${nameOf(object)}`,
      at: document?.kind === 'map' ? headOf(document) : (step?.at ?? at),
      label: 'applied as `strategic`, the default',
      why: 'A strategic merge needs the merge keys that only built-in kinds have. A custom resource takes `--type merge`, which replaces lists whole, or `--type json`.',
      related: { at, label: 'not a kind that kubectl can merge' },
      notes: versions[0] && `The built-in ${gvk.kind} has \`apiVersion\` ${versions.join(' or ')}.`,
      candidates() {
        if (document?.kind !== 'map') return applyingAs('json');
        if (hasUnmatchedDelete(object, document)) return [];
        const wanted = intended(object, document);
        if (!wanted || sameValue(wanted, applyMergePatch(object, document).after)) return applyingAs('merge');
        const title = 'Rewrite it as a JSON patch, keeping the other list items';
        return [step?.patch?.matched.length === 1 && asKubectlJson(title, document, object, wanted), asMergePatch()];
      },
    };
  },
});
