// The mouse and fingers, over the picture.

import { isChosen, keepGestures } from "./dom.js";

const BUTTONS = [[1, "mouse"], [2, "mouse2"]];
/** A touch that is shorter and stiller than this is a tap. */
const TAP_MILLISECONDS = 250;
const TAP_PIXELS = 10;
/** The part of the picture, from each side, in which a finger turns a view that scrolls. */
const EDGE = 0.12;
const COUNTS_PER_PIXEL_DRAGGED = 2;

/** `scheme()` is that of the game being played. */
export function listenToPointer(screen, input, scheme) {
  const { element } = screen;
  const isLocked = () => element.getRootNode().pointerLockElement === element;
  const point = (event) => {
    const place = screen.pixelAt(event);
    input.move(place);
    screen.pointAt(place, event.pointerType);
  };
  const isAtEdge = (place) =>
    scheme().scrollsAtEdges && place?.some((at, axis) => Math.abs(at / screen.size[axis] - 0.5) > 0.5 - EDGE);
  // The game cannot be told that the pointer has gone, and would scroll for ever.
  const leave = () => {
    screen.pointAt();
    if (!isAtEdge(input.place)) return;
    input.waitATick();
    input.move(screen.size.map((size) => size >> 1));
  };

  function mouse(event) {
    if (screen.captures && !isLocked()) {
      if (event.type === "pointerdown") element.requestPointerLock?.()?.catch?.(() => {});
    } else {
      if (screen.captures) input.look(event.movementX, event.movementY);
      else point(event);
      if (event.type === "pointerdown" && !isLocked()) element.setPointerCapture(event.pointerId);
    }
    if (event.button < 0) return;
    const counts = !screen.captures || isLocked();
    for (const [bit, key] of BUTTONS) input.hold(key, key, counts && event.buttons & bit);
  }

  /** The one finger that is the pointer. */
  let finger;
  function touch(event) {
    if (event.type === "pointerdown" && !finger) {
      // Until the player is chosen, a finger presses nothing unless it turns out to be a tap.
      const hovers = screen.captures || isAtEdge(screen.pixelAt(event)) || !isChosen(element);
      finger = { first: event, last: event, hovers, strayed: false };
      if (!screen.captures) point(event);
      // A game may expect to have seen the pointer arrive before it is pressed.
      input.waitATick();
      if (!hovers) input.press("finger", "mouse");
    }
    if (event.pointerId !== finger?.first.pointerId) return;
    const { first, last } = finger;
    finger.last = event;
    finger.strayed ||= Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) > TAP_PIXELS;
    if (event.type === "pointermove") {
      if (!screen.captures) point(event);
      else input.look(...["clientX", "clientY"].map((axis) => (event[axis] - last[axis]) * COUNTS_PER_PIXEL_DRAGGED));
    } else if (event.type !== "pointerdown") {
      const isTap = event.type === "pointerup" && !finger.strayed && event.timeStamp - first.timeStamp < TAP_MILLISECONDS;
      if (finger.hovers && isTap) input.press("finger", "mouse");
      input.release("finger");
      finger = undefined;
      leave();
    }
  }

  for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"]) {
    element.addEventListener(type, (event) => (event.pointerType === "touch" ? touch(event) : mouse(event)));
  }
  element.addEventListener("pointerleave", ({ pointerType }) => pointerType !== "touch" && leave());
  keepGestures(element);
}
