/// <reference types="vite-plugin-pwa/vanillajs" />
import { registerSW } from 'virtual:pwa-register';
import { toast } from '../ui/toast.ts';

/** A new version waits until the user asks for it, or until every tab is closed. */
export function keepOffline(): void {
  const update = registerSW({
    immediate: true,
    // The plugin would reload only a tab that had a service worker when it opened, which a first visit has not.
    onNeedReload() {},
    onNeedRefresh() {
      // Whichever tab accepts the new version, the files of the old one are then gone.
      navigator.serviceWorker.addEventListener('controllerchange', reload);
      toast('A new version of Patchlab is ready.', { action: { label: 'Reload', run: accept } });
    },
  });

  async function accept(): Promise<void> {
    const isWaiting = (await navigator.serviceWorker.getRegistration())?.waiting;
    if (isWaiting) await update();
    else reload();
  }
}

function reload(): void {
  location.reload();
}
