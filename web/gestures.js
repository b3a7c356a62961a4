// Tells a tap from a drag, and both from a finger that scrolls the page.

/** How far a pointer may stray within a tap. */
const TAP_PIXELS = 10;
const DOUBLE_CLICK_MILLISECONDS = 500;

/** @type {(a: MouseEvent, b: MouseEvent) => number} */
const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/**
 * @typedef {object} Gestures
 * @property {(event: PointerEvent) => void} [press]
 * @property {(event: PointerEvent) => void} [tap]
 * @property {(event: PointerEvent, start: PointerEvent) => void} [drag]
 * @property {(event: PointerEvent) => void} [drop] Ends a drag.
 * @property {() => void} [cancel] The browser has taken the gesture for its own.
 */

/**
 * @param {HTMLElement | SVGElement} target
 * @param {Gestures} gestures
 */
export function onGestures(target, { press, tap, drag, drop, cancel }) {
  /** @type {PointerEvent?} */
  let start = null;
  let isDrag = false;
  /** @type {(event: PointerEvent, start: PointerEvent) => boolean} */
  const hasStrayed = (event, start) => isDrag || distance(event, start) > TAP_PIXELS;

  target.onpointerdown = (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    [start, isDrag] = [event, false];
    target.setPointerCapture(event.pointerId);
    press?.(event);
  };
  target.onpointermove = (event) => {
    if (start?.pointerId !== event.pointerId) return;
    isDrag = hasStrayed(event, start);
    if (isDrag) drag?.(event, start);
  };
  target.onpointerup = (event) => {
    if (start?.pointerId !== event.pointerId) return;
    (hasStrayed(event, start) ? drop : tap)?.(event);
    start = null;
  };
  target.onpointercancel = () => {
    start = null;
    cancel?.();
  };
  // After a tap the browser would also click whatever has appeared under the finger.
  target.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
}

/**
 * @param {PointerEvent} event
 * @param {PointerEvent} start
 */
export function isSideways(event, start) {
  return Math.abs(event.clientX - start.clientX) > 2 * Math.abs(event.clientY - start.clientY);
}

/** Lets the second click of a double click press only what the first one pressed. */
export function guardDoubleClicks() {
  /** @type {{control: Element?, label?: string?, event: MouseEvent}?} */
  let first = null;
  /** @param {MouseEvent} event */
  const guard = (event) => {
    const control = /** @type {Element} */ (event.target).closest("a, button");
    const label = control?.textContent;
    const isOther = control && (control !== first?.control || label !== first.label);
    if (isOther && first && isSecondClick(event, first.event)) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      first = { control, label, event };
    }
  };
  addEventListener("click", guard, { capture: true });
}

/**
 * Not every browser counts the taps of a finger. A key clicks with a count of 0.
 * @type {(event: MouseEvent, first: MouseEvent) => boolean}
 */
const isSecondClick = (event, first) =>
  event.detail > 0 &&
  event.timeStamp - first.timeStamp < DOUBLE_CLICK_MILLISECONDS &&
  distance(event, first) < TAP_PIXELS;
