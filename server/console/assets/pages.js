// A long list, one page at a time.

import { h } from "./dom.js";
import { button, loaded, rows } from "./widgets.js";

export const PAGE_SIZE = 25;

/**
 * Watches the page that is shown. The browser's history remembers which, so Back returns to it.
 * @template T
 * @param {import("./view.js").View} view @param {string} name @param {import("./poll.js").Interval} everyMs
 * @param {(cursor: any) => Promise<import("./types.js").Page<T>>} load
 * @returns {(row: (record: T, index: number) => HTMLElement, whenEmpty: import("./dom.js").Content) => import("./dom.js").Content}
 */
export function watchPages(view, name, everyMs, load) {
  const source = view.watch(name, everyMs, async () => {
    /** The cursor of each page after the first, up to the one wanted. @type {unknown[]} */
    const cursors = history.state?.[name] ?? [];
    return { ...await load(cursors.at(-1)), cursors };
  });

  /** A disabled button would drop the focus. @param {string} label @param {unknown[] | false} cursors */
  const turner = (label, cursors) => button(label, (event) => {
    if (!cursors || source.pending) return; // The cursors would be those of another list.
    history.replaceState({ ...history.state, [name]: cursors }, "");
    source.reload();
    const card = /** @type {Element} */ (event.target).closest("section");
    if (card && card.getBoundingClientRect().top < 0) card.scrollIntoView();
  }, { "aria-disabled": String(!cursors), "data-repeatable": true });

  return (row, whenEmpty) => loaded(source, ({ data, next, cursors }) => [
    (next || cursors.length > 0) && h("nav", { class: "pages", "aria-label": `Pages of ${name}` },
      h("span", { class: "quiet" }, `Page ${cursors.length + 1}${next ? ", more follow" : ", the last"}`),
      turner("Previous", cursors.length > 0 && cursors.slice(0, -1)),
      turner("Next", Boolean(next) && [...cursors, next])),
    rows(data.map(row), next || cursors.length > 0 ? "Nothing on this page." : whenEmpty),
  ]);
}
