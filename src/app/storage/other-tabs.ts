// Tabs tell each other what they have saved, so that an idle one never holds an old copy.

/** Reading a workspace again can take a moment, so it waits for a pause in the other tab's typing. */
const PAUSE_MS = 300;

const channel = new BroadcastChannel('patchlab-saved');

export function tellOtherTabs(): void {
  channel.postMessage(null);
}

/** Also calls `listener` when the user comes back, since a tab in the background may have been frozen. */
export function whenOtherTabsSave(listener: () => void): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  channel.onmessage = () => {
    clearTimeout(timer);
    timer = setTimeout(listener, PAUSE_MS);
  };
  addEventListener('focus', listener);
}
