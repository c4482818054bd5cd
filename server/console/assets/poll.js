// Keeps an answer up to date, at little cost to the server.

const REST_PER_MS_TAKEN = 3; // A slow answer means a busy server, which is then asked less often.
const LONGEST_REST_MS = 5000;
const RETRY_MS = 2000;

/**
 * @template T
 * @typedef {object} Source
 * @property {T} [data] The last answer.
 * @property {unknown} [problem] Why the last try failed.
 * @property {boolean} [pending] Something else has been asked for, which the data does not answer.
 * @property {() => void} refresh Asks again now, and drops any answer that is on its way.
 * @property {() => void} reload Does so because the question has changed.
 */

/** @typedef {number | (() => number)} Interval */

/**
 * Loads again and again until the signal is aborted, but not while the tab is hidden.
 * @template T
 * @param {AbortSignal} signal @param {Interval} everyMs @param {() => Promise<T>} load @param {() => void} loaded
 * @returns {Source<T>}
 */
export function poll(signal, everyMs, load, loaded) {
  /** @type {Source<T>} */
  const source = { refresh, reload };
  let timer = 0;
  let tries = 0;

  async function refresh() {
    clearTimeout(timer);
    if (signal.aborted || document.hidden) return;
    const thisTry = ++tries;
    const began = performance.now();
    const result = await load().then((data) => ({ data, problem: undefined }), (problem) => ({ problem }));
    if (signal.aborted || thisTry !== tries) return;
    Object.assign(source, source.pending && { data: undefined, pending: false }, result);
    const rest = Math.min(LONGEST_REST_MS, REST_PER_MS_TAKEN * (performance.now() - began));
    timer = setTimeout(refresh, result.problem ? RETRY_MS : Math.max(typeof everyMs === "number" ? everyMs : everyMs(), rest));
    loaded();
  }

  function reload() {
    source.pending = true;
    refresh();
    loaded();
  }

  document.addEventListener("visibilitychange", refresh, { signal });
  refresh();
  return source;
}
