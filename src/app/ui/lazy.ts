// biome-ignore lint/style/noRestrictedImports: this is the wrapper that all other files use
import { type ComponentType, lazy as reactLazy, useEffect } from 'react';
import { toast } from './toast.ts';

/** Like React's `lazy`, but if the chunk fails to load, the rest of the page keeps working. */
export function lazy<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
): ComponentType<Props> {
  return reactLazy(() => load().catch(() => ({ default: NotLoaded as ComponentType<Props> })));
}

/** Reports a chunk that failed to load: the connection is lost, or a deployment has replaced this version's files. */
export function reportNotLoaded(): undefined {
  toast('Part of Patchlab could not be loaded. Check your connection, then reload.', {
    tone: 'error',
    action: { label: 'Reload', run: () => location.reload() },
  });
}

/** Replaces a component that failed to load. A dialog closes, so that its button can be pressed again. */
function NotLoaded({ onClose }: { onClose?(): void }): null {
  // biome-ignore lint/correctness/useExhaustiveDependencies: once for each time that it is shown
  useEffect(() => {
    reportNotLoaded();
    onClose?.();
  }, []);
  return null;
}
