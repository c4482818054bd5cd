// A press counts only if it was meant for what the page shows now.

const SETTLE_MS = 500;

let settling = 0;

/** Buttons ignore presses for a moment, since one that was on its way was aimed at what was there before. */
export function settle() {
  /** @param {string | null} value */
  const mark = (value) => document.querySelectorAll("button").forEach((button) => (button.ariaDisabled = value));
  mark("true");
  clearTimeout(settling);
  settling = setTimeout(() => mark(null), SETTLE_MS);
}

/** Ignores the second half of a double click, and the repeats of a held key. @param {HTMLElement} button @param {() => void} act */
export function onPress(button, act) {
  button.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
  button.addEventListener("click", (event) => event.detail < 2 && !button.ariaDisabled && act());
}
