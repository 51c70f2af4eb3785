// A file of a directory source that is no manifest.
import { SKIP_MARKER } from '../../../gitops/argocd/directory.ts';
import type { Entry } from '../../entry.ts';
import { candidate, failures } from '../../finding.ts';
import { argoEvents } from '../../shared/argocd.ts';
import { replaceSpan, setAt } from '../../shared/edits.ts';
import { relativePath } from '../../shared/files.ts';
import { code } from '../../shared/wording.ts';
import { renamingTo } from './argocd-manifest-lost.ts';
import { application, PLAIN_FOLDER } from './examples.ts';

export const ARGOCD_STRAY_FILE: Entry = {
  code: 'stray-yaml',
  title: 'A file in a directory source is not a manifest',
  explanation:
    'Argo CD reads every JSON file of the folder as one manifest, and every YAML file that looks like one. Name the file in `directory.exclude`, or move it.',
  messages: {
    argocd: [
      "error unmarshaling manifest into unstructured: Object 'Kind' is missing",
      "failed to unmarshal manifest: error unmarshaling JSON: while decoding JSON: Object 'Kind' is missing",
      'Only single objects are allowed in JSON files',
    ],
  },
  example: () => application('', { ...PLAIN_FOLDER, 'shop/lint.json': '{"strict": true}\n' }),
};

export const STRAY_FILE_FAILURES = failures('stray-yaml', {
  'argocd-not-a-manifest'({ at, isSecond }, trace) {
    const event = argoEvents(trace, 'argocd-source').at(-1);
    const file = relativePath(event?.dir ?? '.', at.source?.file ?? '');
    const isAlone = file.endsWith('.json') ? !isSecond : !at.source?.text.includes('apiVersion');
    return {
      message: isSecond
        ? `${code(file)} holds more than one JSON value`
        : `${isAlone ? code(file) : `This part of ${code(file)}`} has no valid \`apiVersion\` and \`kind\`, but is read as a manifest`,
      at: { ...at, end: at.start + 1 },
      label: isSecond ? 'the second' : 'not a manifest',
      why: 'Argo CD reads each JSON file of the folder as one manifest. It skips a YAML file only if no part of it looks like a manifest.',
      candidates() {
        const renaming = renamingTo('kind', at);
        if (renaming.length > 0) return renaming;
        // Leaving out a file that holds manifests would delete them from the cluster.
        if (!event || !isAlone) return [];
        const old = event.source.directory?.exclude;
        const exclude = old ? `{${old.replace(/^\{([^{}]*)\}$/, '$1')},${file}}` : file;
        const marking = candidate(
          `Mark it with ${code(SKIP_MARKER)}`,
          replaceSpan({ ...at, start: 0, end: 0 }, `# ${SKIP_MARKER}\n`),
        );
        return [
          candidate(`Exclude ${code(file)}`, setAt(event.source.node, ['directory', 'exclude'], exclude)),
          !file.endsWith('.json') && marking,
        ];
      },
    };
  },
});
