// A thousand calls may share a signal, and Node warns of a leak at its eleventh listener.
const listenersOf = new WeakMap<AbortSignal, Set<() => void>>();

/** Calls the listener when a signal that is not yet aborted is. It returns a function that stops listening. */
export function onAbort(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (!signal) return () => {};
  const listeners = listenersOf.get(signal) ?? new Set();
  if (!listenersOf.has(signal)) {
    listenersOf.set(signal, listeners);
    signal.addEventListener("abort", () => listeners.forEach((each) => each()), { once: true });
  }
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Returns early if the signal is aborted. */
export function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
  if (signal?.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const timer = setTimeout(wake, ms);
    const stopListening = onAbort(signal, wake);
    function wake(): void {
      clearTimeout(timer);
      stopListening();
      resolve();
    }
  });
}
