import { contentIn } from '../../engine/exports/files.ts';
import { changedPaths } from '../../workspace/files.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Reply, Request, Update } from '../worker/protocol.ts';
import { useStore } from './store.ts';

interface Waiting {
  resolve(value: unknown): void;
  reject(error: Error): void;
  onProgress?(progress: unknown): void;
}

/** One worker, its pending requests, and the version of the workspace that it was last sent. */
export class Connection {
  readonly #worker = new Worker(new URL('../worker/engine.worker.ts', import.meta.url), {
    type: 'module',
    name: 'engine',
  });
  readonly #waiting = new Map<number, Waiting>();
  #requests = 0;
  #sent: { workspace: Workspace; session: number } | undefined;
  #lastHeard = 0;
  closed = false;

  constructor() {
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#receive(data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.close(new Error('The engine crashed.'));
    };
  }

  /** How long the worker has been on its current request. */
  get busyMs(): number {
    return this.#waiting.size > 0 ? Date.now() - this.#lastHeard : 0;
  }

  request(method: string, args: readonly unknown[], onProgress?: Waiting['onProgress']): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const id = ++this.#requests;
      this.#worker.postMessage({ id, method, args, update: this.#update() } satisfies Request);
      if (this.#waiting.size === 0) this.#lastHeard = Date.now();
      this.#waiting.set(id, { resolve, reject, onProgress });
    });
  }

  close(reason: Error): void {
    this.closed = true;
    this.#worker.terminate();
    for (const { reject } of this.#waiting.values()) reject(reason);
    this.#waiting.clear();
  }

  #receive({ id, kind, value }: Reply): void {
    const waiting = this.#waiting.get(id);
    this.#lastHeard = Date.now();
    if (kind !== 'progress') this.#waiting.delete(id);
    if (kind === 'progress') waiting?.onProgress?.(value);
    else if (kind === 'value') waiting?.resolve(value);
    else waiting?.reject(new Error(`The engine failed: ${value}`));
  }

  #update(): Update | undefined {
    const { workspace, session } = useStore.getState();
    if (this.#sent?.workspace === workspace && this.#sent.session === session) return undefined;
    const { files, ...settings } = workspace;
    const paths = changedPaths(this.#sent?.workspace.files ?? {}, files);
    const changes = paths.map((path) => [path, contentIn(files, path) ?? null] as const);
    this.#sent = { workspace, session };
    return { session, settings, changes };
  }
}
