import type { ReactNode } from 'react';
import { useStore } from '../store/store.ts';
import { useCall } from '../store/use-call.ts';
import { Notice } from '../ui/Notice.tsx';
import { Prose } from '../ui/Prose.tsx';
import type { FileAction } from '../worker/methods/files.ts';
import { effectsText, listOf } from './wording.ts';

/** What adding or moving would do, while its path is being typed. */
export function ChangePreview({ action }: { action: FileAction }): ReactNode {
  const planned = useCall('fileChange', [action]);
  const isCluster = useStore(({ workspace }) => workspace.mode === 'cluster');
  if (!planned) return null;
  const { edited, notes, unchecked } = planned;
  const isMove = action.verb === 'move';
  // A new file is meant to change the output.
  const effects = planned.effects.filter(({ outcome }) => isMove || outcome === 'fails');
  const stderr = effects.find((effect) => effect.stderr)?.stderr;
  const sentences = [
    ...(edited.length > 0 ? [`${isMove ? 'Entries will change' : 'It will be listed'} in ${listOf(edited)}.`] : []),
    ...notes,
    ...(isMove && unchecked.length > 0 ? [`Not checked, as the build fails already: ${listOf(unchecked)}.`] : []),
    ...(isMove && !isCluster && effects.length + unchecked.length === 0 ? ['No build’s output changes.'] : []),
  ];
  return (
    <>
      <p className="muted" role="status">
        <Prose text={sentences.join(' ')} />
      </p>
      {effects.length > 0 && (
        <Notice tone={effects.every(({ outcome }) => outcome === 'works') ? 'info' : 'warning'} role="status">
          <Prose text={effectsText(effects, 'will')} />
          {stderr && <pre className="code-block">{stderr}</pre>}
        </Notice>
      )}
    </>
  );
}
