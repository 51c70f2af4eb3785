// biome-ignore lint/style/noRestrictedImports: this is the wrapper that all other files use
import { type ComponentType, lazy as reactLazy, useEffect } from 'react';
import { toast } from './toast.ts';

/** React's `lazy`, but code that cannot be fetched costs only its own part of the page. */
export function lazy<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
): ComponentType<Props> {
  return reactLazy(() => load().catch(() => ({ default: NotLoaded as ComponentType<Props> })));
}

/** The connection is lost, or a new version has replaced the files of this one. */
export function reportNotLoaded(): undefined {
  toast('Part of Patchlab could not be loaded. Check your connection, then reload.', {
    tone: 'error',
    action: { label: 'Reload', run: () => location.reload() },
  });
}

/** A dialog closes again, so that its button still answers. */
function NotLoaded({ onClose }: { onClose?(): void }): null {
  // biome-ignore lint/correctness/useExhaustiveDependencies: once for each time that it is shown
  useEffect(() => {
    reportNotLoaded();
    onClose?.();
  }, []);
  return null;
}
