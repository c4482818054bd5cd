// The first click of two changes the page, so the second would press whatever has come under the pointer.

export const DOUBLE_PRESS_MS = 500;
const SAME_PLACE_PX = 24;

/** Drops the second half of a double click or tap on a button or link, and the repeats of a held Enter. */
export function ignoreSecondPresses() {
  /** @type {MouseEvent | undefined} */
  let first;

  /** @param {MouseEvent} event */
  const isSecond = (event) => first !== undefined && event.detail > 0 && !isRepeatable(event.target) &&
    Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) < SAME_PLACE_PX &&
    (event.detail > 1 || event.timeStamp - first.timeStamp < DOUBLE_PRESS_MS); // Not every browser counts taps.

  addEventListener("mousedown", (event) => isSecond(event) && drop(event), true);
  addEventListener("click", (event) => {
    if (isSecond(event)) return drop(event);
    const pressed = event.target instanceof Element && event.target.closest("a, button");
    first = pressed && event.detail > 0 ? event : undefined;
  }, true);
  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && drop(event), true);
}

/** Such as Next, which is meant to be pressed in quick succession. @param {EventTarget | null} target */
const isRepeatable = (target) => target instanceof Element && target.hasAttribute("data-repeatable");

/** @param {Event} event */
function drop(event) {
  event.preventDefault();
  event.stopPropagation();
}
