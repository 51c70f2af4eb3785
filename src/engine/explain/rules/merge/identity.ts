// kustomize writes a resource's identity back after a merge.
import { pointerTo } from '../../../patch/pointer.ts';
import { previousIds } from '../../../resource/bookkeeping.ts';
import { apiVersionOf, idOf, nameOf } from '../../../resource/identity.ts';
import { code } from '../../../words.ts';
import { setAt } from '../../../yaml/edit/index.ts';
import { get, getIn, type Node, type Path, textOf } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import type { Candidate } from '../../finding.ts';
import { keysOf } from '../../shared/wording.ts';
import type { Explanation, Fault, FaultContext, Merge } from './fault.ts';
import { withOperations } from './keep-items.ts';
import { IDENTITY, type MapSpot } from './patch-walk.ts';

/** What people write where a patch with a `target` must have a name and none is needed. */
const PLACEHOLDER =
  /[^a-z0-9.-]|\b(?:not|no|un|does(?:nt)?|dont|any|all|ignored?|dummy|placeholder|whatever|irrelevant|required|patch(?:ed)?|target|name|foo|test|x+)\b|unused|ignore|important|matter|notused|anything|^.{1,2}$/;

/** With no `target`, the patch's identity had to match, so there is nothing to tell. */
export function identityKept({ parent }: MapSpot, merge: Merge): Fault[] {
  if (parent || merge.tool !== 'kustomize') return [];
  const [written, result] = [idOf(merge.document), idOf(merge.after)];
  const ids = [result, ...previousIds(merge.resource.node)];
  const differs = (part: 'name' | 'namespace' | 'kind'): boolean =>
    written[part] !== '' && ids.every((id) => (id[part] || 'default') !== written[part]);
  const faults: Fault[] = [];
  const report = (
    path: Path,
    explain: (context: FaultContext, value: Node) => Omit<Explanation, 'message' | 'label'> | undefined,
  ): void => {
    const value = getIn(merge.document, path) as Node;
    const message = `This patch does not change the ${path.at(-1)} of ${nameOf(merge.resource.node)} to ${code(textOf(value))}`;
    faults.push({
      code: 'patch-change-discarded',
      at: value,
      explain(context) {
        const rest =
          context.run.target && context.hits.length >= context.merges.length ? explain(context, value) : undefined;
        return rest && { message, label: 'ignored', ...rest };
      },
    });
  };
  // A patch that does nothing else can only have been written for this.
  const isIdle = (): boolean =>
    keysOf(merge.document).every((key) => IDENTITY.includes(key)) &&
    keysOf(get(merge.document, 'metadata')).every((key) => /^name/.test(key));
  const allowed = (option: string, { run }: FaultContext): Candidate[] =>
    run.entry ? [candidate(`Set ${code(option)}`, setAt(run.entry, ['options', option], true))] : [];

  if (differs('name')) {
    report(['metadata', 'name'], (context) => {
      const isRename = isIdle() && !differs('namespace') && !differs('kind');
      const looksReal =
        /^new|renamed/.test(written.name) || (!PLACEHOLDER.test(written.name) && written.name.includes(result.name));
      if (context.merges.length > 1 || !(isRename || looksReal)) return undefined;
      return {
        severity: 'warning',
        why: 'With a `target`, the name in a strategic merge patch is ignored unless the entry sets `allowNameChange`.',
        candidates: () => allowed('allowNameChange', context),
      };
    });
  }
  if (differs('kind') && /^[A-Z][a-z]/.test(written.kind)) {
    report(['kind'], (context) =>
      context.run.target?.kind === result.kind && (isIdle() || written.name === result.name)
        ? {
            severity: 'warning',
            why: 'With a `target`, the kind in a strategic merge patch is ignored unless the entry sets `allowKindChange`.',
            candidates: () => allowed('allowKindChange', context),
          }
        : undefined,
    );
  }
  const byJsonPatch = (path: Path, isMeant: boolean): void =>
    report(path, (context, value) => ({
      severity: isMeant ? 'warning' : 'note',
      why: `A strategic merge patch never changes ${code(String(path.at(-1)))}. A JSON patch can.`,
      candidates: () =>
        withOperations(
          `Set it with a JSON patch`,
          [{ op: 'add', path: pointerTo(path), value }],
          context,
          isIdle() ? 'instead' : [],
        ),
    }));
  if (differs('namespace') && ((isIdle() && !differs('name')) || !PLACEHOLDER.test(written.namespace)))
    byJsonPatch(['metadata', 'namespace'], isIdle());
  if (
    isIdle() &&
    written.name === result.name &&
    written.version &&
    !differs('kind') &&
    apiVersionOf(written) !== apiVersionOf(result)
  ) {
    byJsonPatch(['apiVersion'], true);
  }
  return faults;
}
