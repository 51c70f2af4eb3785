import { Stop } from '../../failure.ts';
import { goQuote } from '../../go-format.ts';
import type { Problem } from '../../kubectl/load.ts';
import { reportOf, stopsIn } from '../../kubectl/report.ts';
import type { Node, Scalar, Source, Span } from '../../yaml/node.ts';
import type { Subresource } from '../api/kind.ts';
import type { Printed, Sending } from '../records.ts';
import type { Target } from '../server/server.ts';
import type { Stored } from '../server/store.ts';
import { clusterWording, invalidCommand, unsupported } from './failures.ts';
import { FALSE, type Flags, TRUE } from './flags.ts';
import { accepted, send } from './send.ts';
import type { Session } from './session.ts';

/** What a command reads as `-f -`: a text, or the objects that the command before it printed. */
export type Input = Source | readonly Node[];

export interface Command {
  /** The flags that Patchlab supports for it, by long name. All take `namespace`. */
  readonly flags: string;
  /** The field manager, unless `--field-manager` names another. */
  readonly manager?: string;
  run(call: Call): void;
}

type Without<Type, Key extends PropertyKey> = Type extends unknown ? Omit<Type, Key> : never;

/** One run of kubectl. */
export class Call {
  readonly session: Session;
  readonly at: Span;
  readonly flags: Flags;
  /** Those after the command's name. */
  readonly operands: readonly Scalar[];
  readonly input: Input | undefined;
  readonly printed: Printed[] = [];
  /** The objects that it printed as YAML or JSON. */
  readonly objects: Node[] = [];
  /** The errors that it went on from. */
  readonly problems: Problem[] = [];
  dryRun: 'none' | 'client' | 'server' = 'none';
  readonly #command: Command;
  readonly #fromLoading = new Set<Problem>();
  readonly #warned = new Set<string>();

  constructor(parts: Pick<Call, 'session' | 'at' | 'flags' | 'operands' | 'input'>, command: Command) {
    this.session = parts.session;
    this.at = parts.at;
    this.flags = parts.flags;
    this.operands = parts.operands;
    this.input = parts.input;
    this.#command = command;
  }

  run(): void {
    this.each([this.#command], (command) => {
      this.dryRun = this.#readDryRun();
      command.run(this);
    });
    const { current } = this.session;
    current.exit = this.problems.length > 0 ? 1 : 0;
    const own = this.problems.filter((problem) => !this.#fromLoading.has(problem));
    const report = reportOf(own, [...this.#fromLoading], clusterWording);
    this.session.count('totalBytes', report.length, this.at);
    current.stderr += report;
  }

  get name(): string {
    return this.session.current.name;
  }

  get namespace(): string {
    return this.flags.text('namespace', 'default');
  }

  get subresource(): Subresource | undefined {
    const flag = this.flags.get('subresource');
    if (flag && flag.text !== 'status' && flag.text !== 'scale') unsupported(flag, `the subresource \`${flag.text}\``);
    return flag?.text as Subresource | undefined;
  }

  /** Whether kubectl checks manifests itself before it sends them. */
  get validates(): boolean {
    return this.#command.flags.includes('validate') && this.fieldValidation !== 'Ignore';
  }

  /** Commands without `--validate` leave it to the server, which warns. */
  get fieldValidation(): Sending['options']['fieldValidation'] {
    if (!this.#command.flags.includes('validate')) return 'Warn';
    const text = this.flags.text('validate', 'strict');
    if (text === 'strict' || TRUE.test(text)) return 'Strict';
    if (text === 'ignore' || FALSE.test(text)) return 'Ignore';
    if (text === 'warn') return 'Warn';
    const message = `invalid - validate option ${goQuote(text)}; must be one of: strict (or true), warn, ignore (or false)`;
    return invalidCommand(this.flags.get('validate') ?? this.at, message);
  }

  /** Goes on to the next item after a failure. */
  each<Item>(items: readonly Item[], run: (item: Item) => void): void {
    for (const item of items) {
      const outcome = this.session.try(() => run(item));
      if (outcome instanceof Stop) this.problems.push(outcome);
    }
  }

  report(problem: Problem): void {
    for (const stop of stopsIn(problem)) this.session.note(stop);
    this.problems.push(problem);
  }

  /** Except in `apply`, kubectl lists the errors from reading files last. */
  reportLast(problems: readonly Problem[]): void {
    for (const problem of problems) {
      this.report(problem);
      this.#fromLoading.add(problem);
    }
  }

  /** Gives the object that the server answers with. */
  send(
    sending: Without<Exclude<Sending, { verb: 'delete' }>, 'options'>,
    more: Partial<Sending['options']> = {},
  ): Stored {
    const { fieldValidation, subresource } = this;
    const manager = this.flags.text('field-manager', this.#command.manager ?? 'kubectl');
    const options = { manager, fieldValidation, subresource, dryRun: this.dryRun === 'server', ...more };
    const request = send(this.session, { ...sending, options });
    for (const { text } of (request.written ?? request.refusal)?.warnings ?? []) {
      if (!this.#warned.has(text)) this.warn(`Warning: ${text}`);
      this.#warned.add(text);
    }
    return accepted(request)?.after as Stored;
  }

  delete(target: Target, at: Span): void {
    const options = { manager: 'kubectl', fieldValidation: 'Ignore', dryRun: this.dryRun === 'server' } as const;
    accepted(send(this.session, { verb: 'delete', target, at, options }));
  }

  print(printed: Printed): void {
    this.session.count('totalBytes', printed.text.length, this.at);
    this.printed.push(printed);
  }

  warn(line: string): void {
    this.session.count('totalBytes', line.length, this.at);
    this.session.current.stderr += `${line}\n`;
  }

  /** kubectl: pkg/cmd/util/helpers.go, GetDryRunStrategy. Its warning about the old forms starts with the time. */
  #readDryRun(): Call['dryRun'] {
    const text = this.flags.text('dry-run', 'none');
    if (text === 'none' || text === 'client' || text === 'server') return text;
    if (text === 'unchanged' || TRUE.test(text)) return 'client';
    if (FALSE.test(text)) return 'none';
    const message = `Invalid dry-run value (${text}). Must be "none", "server", or "client".`;
    return invalidCommand(this.flags.get('dry-run') ?? this.at, message);
  }
}
