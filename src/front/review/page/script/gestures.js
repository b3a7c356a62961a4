// Tells a tap from a drag, and both from a finger that scrolls the page.

/** How far a pointer may stray within a tap. */
const TAP_PIXELS = 10;

/**
 * @typedef {object} Gestures
 * @property {(event: PointerEvent) => void} [press]
 * @property {(event: PointerEvent) => void} [tap]
 * @property {(event: PointerEvent, start: PointerEvent) => void} [drag]
 * @property {(event: PointerEvent) => void} [drop] Ends a drag.
 * @property {() => void} [cancel] The browser has taken the gesture for its own.
 */

/**
 * @param {HTMLElement} target
 * @param {Gestures} gestures
 */
function onGestures(target, { press, tap, drag, drop, cancel }) {
  /** @type {PointerEvent?} */
  let start = null;
  let isDrag = false;
  /** @type {(event: PointerEvent, start: PointerEvent) => boolean} */
  const hasStrayed = (event, start) =>
    isDrag || Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > TAP_PIXELS;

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
}

/**
 * @param {PointerEvent} event
 * @param {PointerEvent} start
 */
function isSideways(event, start) {
  return Math.abs(event.clientX - start.clientX) > 2 * Math.abs(event.clientY - start.clientY);
}
