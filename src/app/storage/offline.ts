/// <reference types="vite-plugin-pwa/vanillajs" />
import { registerSW } from 'virtual:pwa-register';
import { toast } from '../ui/toast.ts';

const LONGEST_WAIT_MS = 10_000;

/** A new version waits until the user asks for it, or until every tab is closed. */
export function keepOffline(): void {
  const update = registerSW({
    immediate: true,
    // The plugin would not reload a first visit, so start.ts does the reloading.
    onNeedReload() {},
    onNeedRefresh() {
      toast('A new version of Patchlab is ready.', { action: { label: 'Reload', run: accept } });
    },
  });

  async function accept(): Promise<void> {
    const isWaiting = (await navigator.serviceWorker.getRegistration())?.waiting;
    if (isWaiting) await update();
    // The new worker waits while the old one has requests to answer, and the button must do something all the same.
    setTimeout(() => location.reload(), isWaiting ? LONGEST_WAIT_MS : 0);
  }
}
