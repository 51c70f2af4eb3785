import { attempt, fail, Stop } from '../failure.ts';
import { SCRIPT_FILE } from '../input.ts';
import { createBuilder } from '../kustomize/build.ts';
import { createFileCache, FileTree } from '../kustomize/files/file-tree.ts';
import { exceedsBytes, LIMITS } from '../limits.ts';
import type { Run } from '../trace/trace.ts';
import { runLine } from './kubectl/line.ts';
import { linesOf } from './kubectl/script.ts';
import { Session } from './kubectl/session.ts';
import type { ClusterInput } from './stage.ts';

export function createClusterRunner(): (input: ClusterInput) => Run {
  const cache = createFileCache();
  const build = createBuilder(cache);
  return (input) => {
    const session = new Session(input, new FileTree(input, cache), build);
    const limit = attempt(() => runScript(session));
    return session.finish(limit instanceof Stop ? limit : undefined);
  };
}

/** Only a limit stops a script. */
function runScript(session: Session): void {
  const script = session.read(SCRIPT_FILE) ?? { file: SCRIPT_FILE, text: '' };
  const at = { source: script, start: 0, end: 0 };
  if (session.tree.isTooLarge) fail({ kind: 'limit-exceeded', at, limit: 'totalBytes' });
  if (exceedsBytes([script.text], LIMITS.scriptBytes)) fail({ kind: 'limit-exceeded', at, limit: 'scriptBytes' });
  for (const line of linesOf(script)) session.commands.push(session.record(line.at, () => runLine(line, session)));
}
