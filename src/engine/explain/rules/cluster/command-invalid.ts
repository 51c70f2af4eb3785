// What kubectl refuses before it asks the server.

import { BUILT_IN_KINDS } from '../../../cluster/built-in/kinds.ts';
import { Flags } from '../../../cluster/kubectl/flags.ts';
import { isKustomization } from '../../../kustomize/files/file-names.ts';
import { shellQuote } from '../../../shell-quote.ts';
import { get, getIn, itemsOf, type Node, type Span, stringNode, textOf } from '../../../yaml/node.ts';
import { type Entry, script } from '../../entry.ts';
import { type Candidate, candidate, error, type Finding, failures } from '../../finding.ts';
import { addEntry, type Edit, renamingTypos, replaceSpan, replaceValue, siteOf } from '../../shared/edits.ts';
import { dirName, pathsOf } from '../../shared/files.ts';
import { nearMatches, resembles } from '../../shared/near.ts';
import { commandsUntilFailure, flagText, setFlag, wordsAt } from '../../shared/script.ts';
import { headOf, nameSpanOf, writtenText } from '../../shared/spans.ts';
import type { Trace } from '../../shared/steps.ts';
import { capitalised, code, hasOnly, listed, nameOf } from '../../shared/wording.ts';

export const COMMAND_INVALID: readonly Entry[] = [
  {
    code: 'command-invalid',
    title: 'kubectl refuses the command',
    explanation:
      'kubectl checks its flags and files before it sends anything. `label` and `annotate` change a value only with `--overwrite`, and `-n` must agree with the namespace in a file.',
    messages: {
      kubectl: [
        'and --overwrite is false',
        '--overwrite is false but found',
        'unable to find container named',
        'error: the path "…" does not exist',
        '--force-conflicts only works with --server-side',
        'does not match the namespace "…". You must pass',
        'cannot use generate name with apply',
        'resource name may not be empty',
      ],
    },
    example: () => script(['apply -f app.yaml', 'label deployment api tier=web', 'label deployment api tier=edge']),
  },
  {
    code: 'command-invalid',
    title: 'kubectl -f is given something that is no manifest',
    explanation:
      'A kustomization is built with `-k` and its folder. Every other document needs `apiVersion` and `kind`.',
    messages: { kubectl: ['error validating data: …apiVersion not set', 'error validating data: kind not set'] },
    example: () => script(['apply -f kustomization.yaml'], { 'kustomization.yaml': 'resources: []\n' }),
  },
];

function commandAt(trace: Trace): Span | undefined {
  return commandsUntilFailure(trace).at(-1)?.at;
}

function adding(trace: Trace, name: string, value?: string): Candidate[] {
  const at = commandAt(trace);
  return at ? [candidate(`${value ? 'Use' : 'Add'} ${code(flagText(name, value))}`, setFlag(at, name, value))] : [];
}

function changing(at: Span, texts: readonly string[]): Candidate[] {
  return texts.map((text) =>
    candidate(`Change it to ${code(text)}`, replaceValue(stringNode(writtenText(at), at), text)),
  );
}

/** `-f` on a kustomization, or on its folder. */
export function withKustomize(at: Span, trace: Trace): Finding[] {
  const command = commandAt(trace);
  const flag = new Flags(command ? wordsAt(command).slice(1) : []).given.find(({ name }) => name === 'filename');
  const dir = dirName(at.source?.file ?? '');
  const building = (): Edit[] =>
    flag?.value ? [replaceSpan({ ...flag.word, end: flag.value.end }, `-k ${shellQuote(dir)}`)] : [];
  return error('command-invalid', {
    message: `${code(at.source?.file ?? '')} is a kustomization, and \`-f\` takes it for an object`,
    at: flag?.word ?? at,
    label: 'does not run kustomize',
    why: '`-f` sends each document to the cluster as it is. `-k` builds the folder first.',
    related: { at, label: 'not an object' },
    candidates: () => candidate(`Use ${code(`-k ${dir}`)} instead`, building()),
  });
}

export const COMMAND_FAILURES = failures('command-invalid', {
  'command-invalid'({ at, message }, trace) {
    const [problem = ''] = message.split('\n');
    const needed = /only (?:works with|be specified for) --([\w-]+)/.exec(problem)?.[1];
    const choices = /must be one of \[(.*?)\]/.exec(problem)?.[1]?.split(' ') ?? [];
    return {
      message: `kubectl does not take ${at.start === commandAt(trace)?.start ? 'this command' : code(writtenText(at))} as it is written`,
      label: 'refused before anything is sent',
      why: `${/^-/.test(problem) ? problem : capitalised(problem)}`
        .replace(/(?<![\w"'`-])--?[a-z][\w=-]*/g, code)
        .replace(/(?<![.?])$/, '.'),
      candidates: () => [
        needed && adding(trace, needed),
        problem.includes('--dry-run=server instead') && adding(trace, 'dry-run', 'server'),
        changing(at, [
          ...nearMatches(writtenText(at), choices),
          ...choices.filter((choice) => writtenText(at).startsWith(choice)),
        ]),
      ],
    };
  },
  'command-quote-unclosed': ({ at }) => ({
    message: 'This line never ends',
    label: 'a quote is not closed',
    why: 'A shell reads on until each quote is closed, and wants a file name after `<` or `>`.',
    candidates: () =>
      ["'", '"'].map((quote) =>
        candidate(`Close the ${code(quote)} at the end of the line`, replaceSpan({ ...at, start: at.end }, quote)),
      ),
  }),
  'command-path-missing'({ at }, trace) {
    const paths = pathsOf(trace);
    const meant = [...paths.filter((path) => path.endsWith(`/${at.text}`)), ...nearMatches(at.text, paths)];
    return {
      message: `There is no manifest at ${code(at.text)}`,
      label: 'not found',
      why: 'Paths start from the top folder. Of a folder, kubectl reads the `.yaml`, `.yml` and `.json` files, and those in its subfolders only with `-R`.',
      candidates: () => changing(at, meant),
    };
  },
  'command-overwrites': ({ at, old }, trace) => ({
    message: `${code(writtenText(at).replace(/^["']|=.*/gs, ''))} is set already, to ${code(old.text)}`,
    label: 'needs `--overwrite`',
    why: '`label` and `annotate` add new keys, and change an existing one only with `--overwrite`.',
    related: { at: old, label: 'set here' },
    candidates: () => adding(trace, 'overwrite'),
  }),
  'command-container-missing'({ at, name, object }) {
    const names = containersOf(get(object, 'spec')).map((container) => textOf(get(container, 'name')));
    return {
      message: `${nameOf(object)} has no container ${code(name)}`,
      label: 'no such container',
      why: `Before the \`=\` goes the name of a container, not of the workload or the image. It ${hasOnly(names.map(code))}.`,
      candidates: () =>
        changing(
          at,
          names.filter((other) => names.length === 1 || resembles(name, other)),
        ).map((one) => ({ ...one, isDoubtful: true })),
    };
  },
  'manifest-untyped'({ at, missing }, trace) {
    if (isKustomization(at.source?.file ?? '')) return withKustomize(at, trace);
    const document = siteOf(at)?.node;
    const version = BUILT_IN_KINDS.find(({ kind }) => kind === textOf(get(document, 'kind')))?.apiVersion;
    return {
      message: `This document has no ${listed(missing.map(code))}`,
      at: document ? headOf(document) : at,
      label: 'not a manifest',
      why: 'kubectl finds the API for an object by its `apiVersion` and `kind`. A patch goes to `kubectl patch --patch-file` instead.',
      candidates: () => [
        missing.map((name) => renamingTypos(document, name)),
        version &&
          document?.kind === 'map' &&
          candidate(`Add ${code(`apiVersion: ${version}`)}`, addEntry(document, 'apiVersion', version, 'kind')),
      ],
    };
  },
  'manifest-namespace-differs': ({ at, flag }, trace) => ({
    message: `The file says namespace ${code(at.text)}, and the command ${code(flag.text)}`,
    label: 'differs from `-n`',
    why: '`-n` only fills in a namespace that a manifest leaves out. It does not override one.',
    related: { at: flag, label: 'given here' },
    candidates: () => [
      adding(trace, 'namespace', at.text),
      candidate(`Change the file to ${code(flag.text)}`, replaceValue(at, flag.text)),
    ],
  }),
  'manifest-unnamed'({ manifest }, trace) {
    const prefix = getIn(manifest, ['metadata', 'generateName']);
    const command = commandAt(trace);
    const verb = command && wordsAt(command).find(({ text }) => text === 'apply');
    return {
      message: `This ${textOf(get(manifest, 'kind'))} has no name`,
      at: prefix ?? nameSpanOf(manifest),
      label: 'needs `metadata.name`',
      why: 'kubectl looks the object up by its name. Only `kubectl create` takes `generateName`, and makes a new object each time.',
      candidates: () =>
        prefix
          ? verb && candidate('Use `kubectl create`', replaceValue(verb, 'create'))
          : renamingTypos(get(manifest, 'metadata'), 'name'),
    };
  },
});

/** Of a pod spec, or of the one in a template below. */
function containersOf(spec: Node | undefined): Node[] {
  const inner = getIn(spec, ['template', 'spec']) ?? getIn(spec, ['jobTemplate', 'spec']);
  return inner ? containersOf(inner) : ['containers', 'initContainers'].flatMap((key) => itemsOf(get(spec, key)));
}
