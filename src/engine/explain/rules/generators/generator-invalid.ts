// A generator's entry that cannot be read. A literal may be a password, so none is quoted.

import { building, type Entry } from '../../entry.ts';
import { candidate, failures } from '../../finding.ts';
import { joiningNeighbour, replaceValue } from '../../shared/edits.ts';
import { asUtf8, sourceAt } from '../../shared/files.ts';
import { code } from '../../shared/wording.ts';

export const GENERATOR_INVALID: Entry = {
  code: 'generator-invalid',
  title: 'An entry of a generator is malformed',
  explanation:
    'A generator needs a `name`. A literal is `KEY=value`, a file is `path` or `key=path`, and an env file must be UTF-8.',
  messages: {
    kustomize: [
      'invalid literal source',
      'a configmap must have a name',
      "key name or file path contains '='",
      'missing key name for file path',
      'missing file path for key name',
      'has invalid utf8 bytes',
    ],
  },
  example: () => building('configMapGenerator:\n- name: settings\n  literals:\n  - MODE live\n'),
};

export const INVALID_GENERATOR_FAILURES = failures('generator-invalid', {
  'generator-unnamed': ({ at }) => ({
    message: 'This generator has no `name`',
    label: 'needs `name`',
    why: 'Each entry makes one ConfigMap or Secret, and each dash starts a new entry.',
    candidates: () => joiningNeighbour(at),
  }),

  'generator-bad-literal': ({ at }) => ({
    message: at.text.startsWith('=') ? 'This literal has no key' : 'This literal has no `=`',
    label: 'not `KEY=value`',
    why: 'Each literal is one string: a key, `=`, and the value.',
    candidates() {
      const [, key = '', value = ''] = /^([\w.-]+)(?:\s*:\s*|\s+|$)(.*)$/s.exec(at.text) ?? [];
      const title = value ? `Put \`=\` after ${code(key)}` : `Give ${code(key)} an empty value`;
      return key && candidate(title, replaceValue(at, `${key}=${value}`));
    },
  }),

  'generator-bad-file-source': ({ at, problem }) => ({
    message: `This entry of \`files\` has ${{ 'no-key': 'no key before its `=`', 'no-path': 'no path after its `=`', 'extra-equals': 'more than one `=`' }[problem]}`,
    label: 'not `path` or `key=path`',
    why: 'An entry of `files` is a path, or `key=path` to store the file under another name. Values belong under `literals`.',
    candidates: () =>
      problem !== 'extra-equals' && candidate('Remove the `=`', replaceValue(at, at.text.replace('=', ''))),
  }),

  'env-file-not-utf8'({ at, file, line }, trace) {
    const source = sourceAt(trace, file);
    const start = source?.text.indexOf('\ufffd') ?? -1;
    return {
      message: `Line ${line} of ${code(file)} is not UTF-8`,
      at: source && start >= 0 ? { source, start, end: start + 1 } : at,
      label: 'not UTF-8',
      why: 'An env file must be UTF-8. A file with accents that was saved as Latin-1 or Windows-1252 is not.',
      candidates: () => source?.bytes && asUtf8(file, source.bytes),
    };
  },
});
