// The command on show: what it printed, what it sent, and what was not checked.
import type { Place } from '../../../engine/api.ts';
import type { CommandRun, Request } from '../../../engine/exports/cluster.ts';
import { SCRIPT_FILE } from '../../../engine/exports/files.ts';
import { PATCH_NAMES } from '../../../engine/exports/run.ts';
import { placeOf, toJsonForm, writeYaml } from '../../../engine/exports/yaml.ts';
import { commandsOf } from '../cluster/commands.ts';
import type { Context } from '../context.ts';
import { unlessUnprintable } from './trace/lines.ts';

export interface CommandDetails extends Pick<CommandRun, 'exit' | 'stdout' | 'stderr'> {
  /** Its first line as written. Missing for the starting state. */
  readonly text?: string;
  readonly place: Place | null;
  /** Whether it made a request that could have changed something. */
  readonly writes: boolean;
  /** The file of its first manifest. */
  readonly file?: string;
  /** YAML, with a comment above each request. */
  readonly sent: string;
}

export function commandDetails({ shown }: Context): CommandDetails | undefined {
  if (!shown?.command) return undefined;
  const { at, exit, stdout, stderr, requests } = shown.command.run;
  const written = at.source?.text.slice(at.start, at.end) ?? '';
  const [text] = written.replace(/\s*\\\r?\n\s*/g, ' ').split(/\r?\n/, 1);
  const sent = requests.filter(({ verb }) => verb !== 'restore').map(requestText);
  return {
    text: shown.command.key === '0' ? undefined : text,
    place: placeOf(at),
    exit,
    stdout,
    stderr,
    writes: requests.length > 0,
    file: requests[0]?.manifest?.source?.file,
    sent: sent.join('---\n'),
  };
}

function requestText(request: Request): string {
  const { kind, name } = request.target;
  const { subresource, dryRun } = request.options;
  const subject = `${kind.kind.toLowerCase()}/${name}${subresource ? ` (${subresource})` : ''}`;
  const body = request.verb === 'patch' ? request.patch.body : 'body' in request ? request.body : undefined;
  const yaml = (body && unlessUnprintable(() => writeYaml(toJsonForm(body)))) ?? '';
  const what = yaml === '{}\n' && request.manifest ? 'nothing to change, so no patch is sent' : verbOf(request);
  return `# ${subject}: ${what}${dryRun ? ', as a dry run' : ''}\n${yaml}`;
}

function verbOf(request: Request): string {
  if (request.verb === 'patch') return PATCH_NAMES[request.patch.type];
  const { verb, options } = request;
  return verb === 'apply' ? `server-side apply as ${options.manager}` : verb === 'update' ? 'replace' : verb;
}

/** What a real server would also check before it accepts the command on show, or the patch. */
export function notChecked({ shown }: Context): string[] {
  const runs = shown?.command ? [shown.command.run] : (shown?.trace.cluster?.commands ?? []);
  const requests = runs.flatMap((run) => run.requests.filter(({ verb }) => verb !== 'restore'));
  return [...new Set(requests.flatMap(({ written }) => written?.unchecked.map(({ what }) => what) ?? []))];
}

/** The key of the command that is written at a line of the script, or next below it. */
export function commandAtLine(context: Context, line: number): string | undefined {
  const endOf = ({ at }: CommandRun): Place | null => placeOf({ ...at, start: at.end });
  const isBelow = (end: Place | null): boolean => end?.file === SCRIPT_FILE && end.line >= line;
  const all = commandsOf(context.current().trace);
  return (all.find(({ run }) => isBelow(endOf(run))) ?? all.at(-1))?.key;
}

export function isRead(context: Context, path: string): boolean {
  const { trace } = context.current();
  // A build that fails has not got to all of its files.
  const mayRead = trace.stop || commandsOf(trace).some(({ run }) => run.builds.some(({ exit }) => exit !== 0));
  return Boolean(mayRead) || trace.filesRead.has(path);
}
