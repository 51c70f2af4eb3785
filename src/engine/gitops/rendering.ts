// The build of one object while it is under way. Whatever a deployer does through it is in the trace.
import { fail } from '../failure.ts';
import type { createBuilder, Sequel } from '../kustomize/build.ts';
import { Loader } from '../kustomize/files/loader.ts';
import type { TopKustomization } from '../kustomize/layers/layer.ts';
import type { KustomizeInput } from '../kustomize/stage.ts';
import type { Resource } from '../resource/resource.ts';
import { KUSTOMIZE_SCHEMA } from '../schema/builtin.ts';
import type { Schema } from '../schema/schema.ts';
import type { Change, Layer, Run, Step, Trace } from '../trace/trace.ts';
import { type MapNode, NOWHERE, type Node } from '../yaml/node.ts';
import type { DeployEvent, DeployedSource, Deployment } from './deployer.ts';
import type { DeployObject, Repository } from './repository.ts';
import { isSameNode } from './same-node.ts';
import { rootOf } from './sources.ts';
import type { GitopsInput } from './stage.ts';

export interface Surroundings {
  readonly input: GitopsInput;
  readonly repository: Repository;
  readonly build: ReturnType<typeof createBuilder>;
  /** Builds another object of the same files. */
  runVia(via: readonly string[]): Run;
  /** The clusters that may hold this object, each with its folder and all its builds. */
  clusters(): readonly { dir: string; runs: readonly Run[] }[];
}

type Flags = Pick<KustomizeInput, 'loadRestrictor' | 'reorder' | 'enableManagedbyLabel'>;

type Field = Node | string | boolean | undefined;

export class Rendering implements Deployment {
  readonly tool: Deployment['tool'];
  readonly object: MapNode;
  readonly parent: Deployment['parent'];
  readonly events: DeployEvent[] = [];
  readonly around: Surroundings;
  /** Reads from the top of the files, without restriction. What it reads counts as read by the build. */
  readonly loader: Loader;
  readonly filesRead = new Set<string>();
  /** The files behind the object itself, and behind the answers of `lookUp`. */
  readonly filesConsulted: Set<string>;
  /** What the real tool prints on stderr before its output or its error. */
  warnings = '';
  schema: Schema = KUSTOMIZE_SCHEMA;
  /** Each tells whether `lookUp` would get the same answer from another version of the files. */
  readonly lookups: ((now: Rendering) => boolean)[] = [];
  readonly #children: (Step | Layer)[] = [];

  constructor({ deployer, node }: DeployObject, parent: Deployment['parent'], around: Surroundings) {
    this.tool = deployer.name;
    this.object = node;
    this.parent = parent;
    this.around = around;
    this.filesConsulted = new Set(parent?.run.trace.filesRead ?? (node.source ? [node.source.file] : []));
    this.loader = new Loader(around.repository.tree, '.', false);
  }

  /**
   * For whatever depends on files that the build does not read through a loader. The build is reused for later versions
   * of the files while each field of the answer stays the same.
   */
  lookUp<Answer extends Record<string, Field>>(ask: (now: Rendering) => Answer): Answer {
    const answer = ask(this);
    this.lookups.push((now) => {
      const other = ask(now);
      const isSame = (a: Field, b: Field): boolean =>
        typeof a === 'object' && typeof b === 'object' ? isSameNode(a, b) : a === b;
      return Object.keys({ ...answer, ...other }).every((key) => isSame(answer[key], other[key]));
    });
    return answer;
  }

  /** The folder that is the root of a source's repository. Fails where the user has to say. */
  rootOf(source: DeployedSource): string {
    const { root } = this.lookUp(({ around }) => ({ root: rootOf(source, around.repository, around.input.sources) }));
    return root ?? fail({ kind: 'source-unknown', at: source.at, source });
  }

  /** Runs kustomize on a folder, as a layer of the trace. It fails as kustomize does. */
  kustomize(dir: string, top: TopKustomization | undefined, flags: Flags = {}, sequel?: Sequel): readonly Resource[] {
    const { files, root, symlinks } = this.around.input;
    const input = { tool: 'kustomize', files, dir, root, symlinks, stock: true, ...flags } as const;
    const { trace, stderr } = this.around.build(input, top, sequel);
    this.#children.push(trace.root);
    this.schema = trace.schema;
    this.warnings += stderr.replace(/^Flag --.*\n|^Error: [\s\S]*/gm, '');
    for (const file of trace.filesRead) this.filesRead.add(file);
    if (trace.stop) throw trace.stop;
    return trace.output;
  }

  /** Records a step, whether or not it fails. `apply` adds each change that it makes. */
  step<Value>(heading: Pick<Step, 'action' | 'title' | 'at'>, apply: (changes: Change[]) => Value): Value {
    const changes: Change[] = [];
    this.#children.push({ kind: 'step', ...heading, changes, failed: true });
    const value = apply(changes);
    this.#children.splice(-1, 1, { kind: 'step', ...heading, changes });
    return value;
  }

  /** A step that goes over each resource, and drops those for which `revise` gives null. It is left out if idle. */
  revise(
    heading: Pick<Step, 'action' | 'title' | 'at'>,
    resources: readonly Resource[],
    revise: (resource: Resource) => MapNode | null,
  ): Resource[] {
    const revised = this.step(heading, (changes) =>
      resources.flatMap((before) => {
        const node = revise(before);
        if (node === before.node) return before;
        const after = node && { lineage: before.lineage, node };
        changes.push({ before, after });
        return after ?? [];
      }),
    );
    if ((this.#children.at(-1) as Step).changes.length === 0) this.#children.pop();
    return revised;
  }

  /** A lone kustomization is the root, with the later steps added to its own, so rules find it where they always do. */
  trace(outcome: Pick<Trace, 'output' | 'stop'>): Trace {
    const { tool, object, parent, events, schema, filesRead } = this;
    const [first, ...rest] = this.#children;
    const failed = outcome.stop !== undefined;
    const root: Layer =
      first?.kind === 'layer' && rest.every(({ kind }) => kind === 'step')
        ? { ...first, children: [...first.children, ...rest], failed }
        : { kind: 'layer', dir: '.', component: false, at: NOWHERE, children: this.#children, failed };
    for (const entry of this.loader.probes.values()) if (typeof entry === 'object') filesRead.add(entry.source.file);
    const all = new Set([...filesRead, ...this.filesConsulted]);
    const deployment = { tool, object, parent, events };
    return { tool: 'kustomize', input: this.around.input, root, schema, filesRead: all, deployment, ...outcome };
  }
}
