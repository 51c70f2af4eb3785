/**
 * Returns a function that runs `task`, never twice at once. Calls made while it runs become one more run afterwards,
 * so answers arrive in order and a fast typist builds up no queue.
 */
export function oneAtATime(task: (superseded: () => boolean) => Promise<void>): () => void {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        await task(() => again);
      }
    } finally {
      running = false;
    }
  };
}
