// Runs the commands of one line of a script.
import { attempt, fail, Stop } from '../../failure.ts';
import { reportOf } from '../../kubectl/report.ts';
import { code } from '../../words.ts';
import type { Scalar, Source } from '../../yaml/node.ts';
import { inlineSource } from '../../yaml/source.ts';
import { Call, type Command, type Input } from './call.ts';
import { COMMANDS } from './commands/index.ts';
import { clusterWording, invalidCommand, unsupported } from './failures.ts';
import { Flags } from './flags.ts';
import type { Line, ScriptCommand } from './script.ts';
import type { Session } from './session.ts';

export function runLine({ commands }: Line, session: Session): void {
  const { current } = session;
  const refuse = (stop: Stop): void => {
    current.stderr += reportOf([stop], [], clusterWording);
    current.exit = 1;
  };
  if (commands instanceof Stop) {
    session.note(commands);
    refuse(commands);
    return;
  }
  let piped: Input | undefined;
  let isSkipped = false;
  for (const [index, command] of commands.entries()) {
    const { joinedBy } = command;
    if (joinedBy !== '|') isSkipped = joinedBy === (current.exit === 0 ? '||' : '&&');
    if (isSkipped) continue;
    const isPiped = commands[index + 1]?.joinedBy === '|';
    const outcome = session.try(() => runCommand(command, joinedBy === '|' ? piped : undefined, isPiped, session));
    if (outcome instanceof Stop) refuse(outcome);
    piped = outcome instanceof Stop ? [] : outcome;
  }
}

/** Gives what it would pass down a pipe. */
function runCommand(command: ScriptCommand, piped: Input | undefined, isPiped: boolean, session: Session): Input {
  const { hereDocument, inputFile } = command;
  const [program, ...words] = command.words as [Scalar, ...Scalar[]];
  const input = hereDocument ? inlineSource(hereDocument) : inputFile ? readFile(inputFile, session) : piped;
  if (program.text === 'cat' && isPiped && words.length <= 1)
    return words[0] ? readFile(words[0], session) : (input ?? []);
  if (program.text !== 'kubectl' && program.text !== 'k') unsupported(program, `the command ${code(program.text)}`);

  const { current } = session;
  const call = callOf(program, words, input, session);
  call.run();
  if (isPiped) return call.objects;
  for (const printed of call.printed) current.printed.push(printed);
  return [];
}

function readFile(path: Scalar, session: Session): Source {
  const message = `${path.text}: No such file or directory`;
  return session.read(path.text) ?? fail({ kind: 'command-path-missing', at: path, message });
}

function callOf(program: Scalar, words: readonly Scalar[], input: Input | undefined, session: Session): Call {
  const at = { source: program.source, start: program.start, end: (words.at(-1) ?? program).end };
  const flags = new Flags(words);
  const { name, command, operands } = commandOf(program, flags);
  session.current.name = name;
  checkFlags(flags, name, command);
  return new Call({ session, at, flags, operands, input }, command);
}

/** Whether Patchlab knows the program, its command and all of its flags. Nothing is run. */
export function isSupported({ words: [program, ...words] }: ScriptCommand): boolean {
  if (program?.text === 'cat') return words.length <= 1;
  if (program?.text !== 'kubectl' && program?.text !== 'k') return false;
  const outcome = attempt(() => {
    const flags = new Flags(words);
    const { name, command } = commandOf(program, flags);
    checkFlags(flags, name, command);
  });
  return !(outcome instanceof Stop);
}

function commandOf(program: Scalar, flags: Flags): { name: string; command: Command; operands: Scalar[] } {
  const nameOf = (length: number): string =>
    flags.operands
      .slice(0, length)
      .map(({ text }) => text)
      .join(' ');
  const name = [3, 2, 1].map(nameOf).find((some) => COMMANDS.has(some)) ?? '';
  const command = COMMANDS.get(name);
  const operands = flags.operands.slice(name.split(' ').length);
  if (!command || (name === 'create' && operands.length > 0)) {
    const isGroup = [...COMMANDS.keys()].some((known) => known.startsWith(`${nameOf(1)} `));
    return unsupported(flags.operands[0] ?? program, code(`kubectl ${nameOf(isGroup ? 2 : 1)}`.trim()));
  }
  return { name, command, operands };
}

function checkFlags(flags: Flags, name: string, command: Command): void {
  const supported = ['namespace', ...command.flags.split(/\s+/)];
  for (const { name: flag, word, value } of flags.given) {
    const written = word.text.startsWith('--') ? `--${flag}` : word.text.slice(0, 2);
    if (!supported.includes(flag)) unsupported(word, `the flag ${code(written)} of ${code(`kubectl ${name}`)}`);
    const wanted = written.length > 2 ? written : `'${written[1]}' in ${written}`;
    if (!value) invalidCommand(word, `flag needs an argument: ${wanted}\nSee 'kubectl ${name} --help' for usage.`);
  }
}
