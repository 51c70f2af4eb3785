// A stand-in is a file that holds the output of an entry which needs a network or another program.

import { digestOf } from '../../digest.ts';
import { fail } from '../../failure.ts';
import { readResources } from '../../resource/read.ts';
import { shellQuote } from '../../shell-quote.ts';
import { type MapNode, type Span, stringNode } from '../../yaml/node.ts';
import type { StandInNeed } from '../failures.ts';
import { STAND_IN_FOLDER } from './file-names.ts';
import type { TreeFile } from './file-tree.ts';
import type { Loader } from './loader.ts';

export interface StandInRequest {
  readonly need: StandInNeed;
  readonly at: Span;
  /** The URL, the chart or the plugin's kind. */
  readonly name: string;
  /** The readable part of the stand-in's file name. */
  readonly label: string;
  /** The values that the output depends on. Their digest is in the file name, so changing one needs a new stand-in. */
  readonly inputs: readonly string[];
  /** The shell command that prints the stand-in. It must be run in the workspace root. */
  readonly command: string;
}

/** A command prints this line on success, so an output with no resources can be told from a failed command. */
export const COMPLETE_OUTPUT = '# A stand-in for Patchlab. The command succeeded.';

const LONGEST_LABEL = 60;

function referenceTo({ label, inputs }: StandInRequest): string {
  const words = label
    .toLowerCase()
    .replace(/[^a-z0-9.]+/g, '-')
    .slice(-LONGEST_LABEL)
    .replace(/^[-.]+|[-.]+$/g, '');
  return `${STAND_IN_FOLDER}/${words}-${digestOf(JSON.stringify(inputs)).slice(0, 8)}.yaml`;
}

/** The stand-in's path in the workspace, whether or not the file exists. */
export function standInPath(wanted: StandInRequest, loader: Loader): string {
  return loader.tree.resolve(loader.dir, referenceTo(wanted));
}

function missing(wanted: StandInRequest, loader: Loader, empty: boolean): never {
  const { at, need, name, command } = wanted;
  return fail({
    kind: 'needs-stand-in',
    at,
    need,
    name,
    command,
    file: standInPath(wanted, loader),
    empty,
  });
}

export function standInFile(wanted: StandInRequest, loader: Loader): TreeFile {
  const reference = referenceTo(wanted);
  if (typeof loader.probe(reference) !== 'object') missing(wanted, loader, false);
  const file = loader.read(stringNode(reference, wanted.at));
  return file.content.length > 0 ? file : missing(wanted, loader, true);
}

export function standInResources(wanted: StandInRequest, loader: Loader): readonly MapNode[] {
  const { source } = standInFile(wanted, loader);
  const resources = readResources(source);
  return resources.length > 0 || source.text.includes(COMPLETE_OUTPUT) ? resources : missing(wanted, loader, true);
}

export function commandOf(...words: string[]): string {
  return words.map(shellQuote).join(' ');
}

/** Formats a workspace path as a command argument. The leading `./` stops `-name` from being read as an option. */
export function pathArgument(path: string): string {
  return path === '.' || path.startsWith('../') ? path : `./${path}`;
}
