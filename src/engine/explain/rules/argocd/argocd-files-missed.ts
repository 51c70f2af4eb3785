// Directory options that choose other files than they seem to.

import type { SourceEvent } from '../../../gitops/argocd/events.ts';
import { fileGlob } from '../../../gitops/argocd/glob.ts';
import { scalarOf, spanOf } from '../../../kustomize/decoding/shape.ts';
import { get, getIn, getKey, itemsOf, type Scalar, textOf } from '../../../yaml/node.ts';
import { configMap, type Entry } from '../../entry.ts';
import { candidate, type Finding, warning } from '../../finding.ts';
import { argoEvents } from '../../shared/argocd.ts';
import { replaceValue, setAt } from '../../shared/edits.ts';
import { dirName, isKustomization, joinPath, pathsOf, relativePath } from '../../shared/files.ts';
import { finishedSteps, type Trace } from '../../shared/steps.ts';
import { code, listed } from '../../shared/wording.ts';
import { application, PLAIN_FOLDER } from './examples.ts';

export const ARGOCD_FILES_MISSED: Entry = {
  code: 'argocd-files-missed',
  title: 'A directory source takes other files than meant',
  explanation:
    "`include` and `exclude` are each one glob, matched against a file's whole path from `path`. Several are written `{a,b}`, a folder is `name/*`, and `*` also matches `/`. Subfolders need `recurse`.",
  example: () =>
    application('directory: {recurse: true, exclude: drafts}\n', {
      ...PLAIN_FOLDER,
      'shop/drafts/new.yaml': configMap('new'),
    }),
};

export function missedFiles(trace: Trace): Finding[] {
  return argoEvents(trace, 'argocd-source').flatMap((event) => {
    const {
      source: { directory },
      files,
    } = event;
    if (!files) return [];
    const fields = (['include', 'exclude'] as const).filter((field) => directory?.[field]);
    const globs = fields.flatMap((field) =>
      directory ? globFindings(field, scalarOf(directory, field), files, event) : [],
    );
    return globs.length > 0 || event.resources?.length !== 0 ? globs : emptySource(event, trace);
  });
}

function choiceOf(globs: readonly string[]): string {
  return globs.length > 1 ? `{${globs.join(',')}}` : globs.join('');
}

function globFindings(field: string, at: Scalar, files: readonly string[], { source, dir }: SourceEvent): Finding[] {
  const matching = (glob: string, folderName?: string): string[] => {
    const pattern = fileGlob(glob, folderName);
    return files.filter((file) => pattern.test(file));
  };
  const rewriting = (glob: string) => () => [candidate(`Write ${code(glob)}`, replaceValue(at, glob))];
  const matched = matching(at.text);
  const shallow = new Set(matching(at.text, '[^/]*'));
  const deeper = matched.filter((file) => !shallow.has(file));
  if (field === 'include' && shallow.size > 0 && deeper[0]) {
    return warning('argocd-files-missed', {
      message: `${code(at.text)} also takes ${listed(deeper.map(code))}`,
      at,
      label: 'matches at any depth',
      why: 'In `include` and `exclude`, `*` also matches `/`. If any depth is meant, `**` says so.',
      candidates: () => [
        {
          ...candidate('List only the files at that depth', replaceValue(at, choiceOf([...shallow]))),
          note: 'A new file must then be added to the list.',
        },
        rewriting(at.text.replace(/(?<!\*)\*\//g, '**/'))(),
      ],
    });
  }

  // Each choice is respelt on its own, so that one that works does not hide one that does not.
  const parts = /^\{?[^{}]*\}?$/.test(at.text) ? at.text.replace(/^\{|\}$/g, '').split(/[,|]/) : [at.text];
  const respelt = parts.map((part) => {
    const bare = part
      .trim()
      .replace(/^\.?\/|\/$/g, '')
      .replace(`${dir}/`, '');
    const spellings = [
      part,
      bare,
      bare.replaceAll('.*', '*'),
      `${bare}/*`,
      bare.replace(/^\*+\//, ''),
      `**/${bare}`,
      `**/${bare}/*`,
    ];
    // `**/` needs at least one folder, so it misses the files at the top.
    if (/^\*\*\/\*/.test(part)) return part.slice(3);
    return spellings.find((glob) => matching(glob).length > 0) ?? part;
  });
  const reached = matching(choiceOf(respelt));
  if (reached.length <= matched.length) return [];
  return warning('argocd-files-missed', {
    message: `${code(at.text)} does not ${field} ${listed(reached.filter((file) => !matched.includes(file)).map(code))}`,
    at,
    label: matched.length > 0 ? 'matches only in part' : 'matches no file',
    why: `${code(field)} is one glob, matched against each file's whole path from ${code(source.path)}. Several are written \`{a,b}\`, without spaces, and a folder is \`name/*\`.`,
    candidates: rewriting(choiceOf(respelt)),
  });
}

/** An empty folder is left alone: it may be kept for later. */
function emptySource({ source, dir, files = [] }: SourceEvent, trace: Trace): Finding[] {
  const all = pathsOf(trace).map((path) => relativePath(dir, path));
  const below = source.directory?.recurse ? [] : all.filter((path) => /^(?!\.\.\/).*\/.*\.(?:ya?ml|json)$/.test(path));
  const include = source.directory?.include && files.length > 0 ? spanOf(source.directory, 'include') : undefined;
  if (below.length === 0 && !include) return [];
  const kustomized = below.filter(isKustomization).map(dirName);
  return warning('argocd-files-missed', {
    message: `${code(source.path)} gives no resources`,
    at: include ?? spanOf(source, 'path'),
    label: include ? 'takes no manifest' : 'its manifests are in subfolders',
    why:
      below.length > 0
        ? 'Without a kustomization, Argo CD reads only the files directly in the folder, unless `directory.recurse` is set.'
        : `The folder has ${listed(files.map(code))}.`,
    candidates() {
      if (below.length === 0) return [];
      if (kustomized.length === 0)
        return candidate('Read the subfolders too', setAt(source.node, ['directory', 'recurse'], true));
      const paths = kustomized.slice(0, 3).map((folder) => `${source.path.replace(/\/$/, '')}/${folder}`);
      return paths.map((path) => candidate(`Deploy ${code(path)}`, replaceValue(spanOf(source, 'path'), path)));
    },
  });
}

/** A `git` generator that finds no folder. */
export function unmatchedFolders(trace: Trace): Finding[] {
  const generators = itemsOf(getIn(trace.deployment?.object, ['spec', 'generators']));
  return finishedSteps(trace, 'applications').flatMap(({ step }) => {
    const generator = generators.find((node) => getKey(node, 'git') === step.at && !get(node, 'selector'));
    const at = getIn(generator, ['git', 'directories', 0, 'path']);
    if (!at || step.changes.length > 0) return [];
    const bare = joinPath('.', textOf(at));
    return warning('argocd-files-missed', {
      message: `${code(textOf(at))} gives no Application`,
      at,
      label: 'matches no folder',
      why: 'The pattern must match the whole path of a folder, with no `./` before it and no `/` after it. Here `*` does not match `/`.',
      candidates: () => bare !== textOf(at) && candidate(`Write ${code(bare)}`, replaceValue(at, bare)),
    });
  });
}
