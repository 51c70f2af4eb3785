// What Patchlab itself refuses in a script. A real shell and kubectl may well take it.
import { COMMANDS } from '../../../cluster/kubectl/commands/index.ts';
import { stringNode } from '../../../yaml/node.ts';
import { type Entry, script } from '../../entry.ts';
import { candidate, failures } from '../../finding.ts';
import { replaceSpan, replaceValue } from '../../shared/edits.ts';
import { nearMatches } from '../../shared/near.ts';
import { commandsUntilFailure } from '../../shared/script.ts';
import { writtenText } from '../../shared/spans.ts';
import { code } from '../../shared/wording.ts';

export const COMMAND_UNSUPPORTED: Entry = {
  code: 'command-unsupported',
  title: 'Patchlab does not run this command',
  explanation:
    'A script is parsed and never run, so it holds only kubectl commands that write or read objects. It has no variables, loops or other programs.',
  messages: { patchlab: ['Patchlab does not support'] },
  example: () => script(['rollout status deployment/api']),
};

export const UNSUPPORTED_FAILURES = failures('command-unsupported', {
  'command-unsupported'({ at, what }, trace) {
    const written = writtenText(at);
    const [word = ''] = written.split('=');
    const flags = COMMANDS.get(commandsUntilFailure(trace).at(-1)?.name ?? '')?.flags.split(/\s+/) ?? [];
    const known = [
      'kubectl',
      ...[...COMMANDS.keys()].flatMap((name) => name.split(' ')),
      ...['namespace', ...flags].map((flag) => `--${flag}`),
    ];
    const [near] = known.includes(word) ? [] : nearMatches(word, known);
    return {
      message: `Patchlab cannot run ${what}`,
      label: near ? `did you mean ${code(near)}?` : 'not supported',
      why: 'A script is parsed and never run, and Patchlab knows only the kubectl commands and flags that write or read objects. This line is skipped, so what follows may differ from a real cluster.',
      candidates: () => [
        near && candidate(`Change it to ${code(near)}`, replaceSpan({ ...at, end: at.start + word.length }, near)),
        what.startsWith('curly') &&
          candidate('Use straight quotes', replaceSpan(at, written.replace(/[‘’]/g, "'").replace(/[“”]/g, '"'))),
        /^\{.*\}$/.test(written) &&
          !written.includes("'") &&
          candidate('Put it in single quotes', replaceValue(stringNode(written, at), written)),
      ],
    };
  },
});
