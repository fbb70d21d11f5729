/** From the mouse, touch and the keyboard to the viewer's gestures, leaving the page its scrolling. */

import type { Gesture, Point } from "./protocol.js";

export interface Controls {
  gesture(gesture: Gesture): void;
  /** Where the user points without dragging, if anywhere. */
  point(point: Point | undefined): void;
  togglePlaying(): void;
}

/** A touch that moves less than this is a tap. */
const TAP_PX = 6;
/** What one press of a key is worth. */
const KEY_DRAG_PX = 20;
const KEY_ZOOM = 1.15;
const LINE_PX = 32;
/** A pinch on a touchpad arrives as Ctrl and a few pixels of scrolling, a wheel's notch as about 100. */
const PINCH = { gain: 6, mostPx: 100 };
const ARROWS: Record<string, Point> = {
  ArrowLeft: [-KEY_DRAG_PX, 0],
  ArrowRight: [KEY_DRAG_PX, 0],
  ArrowUp: [0, -KEY_DRAG_PX],
  ArrowDown: [0, KEY_DRAG_PX],
};
const KEYS: Record<string, Gesture> = {
  "+": ["zoom", KEY_ZOOM],
  "=": ["zoom", KEY_ZOOM],
  "-": ["zoom", 1 / KEY_ZOOM],
  f: ["fit"],
  "0": ["reset"],
};

export function listen(canvas: HTMLElement, controls: Controls): void {
  listenToPointers(canvas, controls);
  canvas.addEventListener("wheel", (event) => wheel(event, controls), { passive: false });
  canvas.addEventListener("keydown", (event) => {
    if (press(event, controls)) event.preventDefault();
  });
}

function listenToPointers(canvas: HTMLElement, controls: Controls): void {
  const held = new Map<number, Point>();
  let travelled = 0;
  canvas.addEventListener("pointerdown", (event) => {
    travelled = held.size === 0 ? 0 : Number.POSITIVE_INFINITY;
    held.set(event.pointerId, [event.clientX, event.clientY]);
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!held.has(event.pointerId)) return controls.point([event.offsetX, event.offsetY]);
    const before = spread(held);
    // The browser takes a few moves to tell that a finger is scrolling the page.
    const isUpright = Math.abs(event.clientY - before.y) >= Math.abs(event.clientX - before.x);
    if (event.pointerType === "touch" && travelled === 0 && isUpright) return;
    held.set(event.pointerId, [event.clientX, event.clientY]);
    const after = spread(held);
    const [x, y] = [after.x - before.x, after.y - before.y];
    travelled += Math.hypot(x, y);
    controls.point(undefined);
    controls.gesture([dragKind(event, held.size), x, y]);
    if (held.size === 2 && before.radius > 0 && after.radius > 0) {
      controls.gesture(["zoom", after.radius / before.radius]);
    }
  });
  canvas.addEventListener("pointerup", (event) => {
    held.delete(event.pointerId);
    if (travelled < TAP_PX) controls.point([event.offsetX, event.offsetY]);
  });
  canvas.addEventListener("pointercancel", (event) => held.delete(event.pointerId));
  canvas.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") controls.point(undefined);
  });
  // The right button turns, and the middle one pans where it would start the browser's own scrolling.
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("mousedown", (event) => {
    if (event.button === 1) event.preventDefault();
  });
}

/** The middle of the pointers, and how far the farthest is from it. */
function spread(held: Map<number, Point>): { x: number; y: number; radius: number } {
  const points = [...held.values()];
  const mean = (axis: 0 | 1) => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  const [x, y] = [mean(0), mean(1)];
  return { x, y, radius: Math.max(...points.map((point) => Math.hypot(point[0] - x, point[1] - y))) };
}

function dragKind(event: PointerEvent | KeyboardEvent, pointers: number): "orbit" | "turn" | "pan" {
  const buttons = "buttons" in event ? event.buttons : 0;
  if (pointers === 2 || event.shiftKey || buttons & 2) return "turn";
  return pointers > 2 || event.ctrlKey || event.metaKey || buttons & 4 ? "pan" : "orbit";
}

function wheel(event: WheelEvent, controls: Controls): void {
  const isForced = event.ctrlKey || event.metaKey;
  if (!isForced && couldScroll(event)) return;
  event.preventDefault();
  const pixels = -event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PX);
  const pinched = Math.sign(pixels) * Math.min(PINCH.gain * Math.abs(pixels), PINCH.mostPx);
  controls.gesture(["scroll", isForced && Math.abs(pixels) < PINCH.mostPx ? pinched : pixels]);
}

/** Whether anything around the element scrolls. From inside a frame there is no telling. */
function couldScroll(event: Event): boolean {
  const scrolls = (target: EventTarget) =>
    target instanceof Element &&
    (target.scrollHeight > target.clientHeight || target.scrollWidth > target.clientWidth) &&
    (target === document.scrollingElement || /auto|scroll/.test(getComputedStyle(target).overflow));
  return window.parent !== window || event.composedPath().some(scrolls);
}

/** Says whether the key was one of the element's. */
function press(event: KeyboardEvent, controls: Controls): boolean {
  const [arrow, gesture] = [ARROWS[event.key], KEYS[event.key]];
  if (event.altKey) return false;
  if (arrow) controls.gesture([dragKind(event, 1), ...arrow]);
  else if (event.ctrlKey || event.metaKey) return false;
  else if (gesture) controls.gesture(gesture);
  else if (event.key === " ") controls.togglePlaying();
  else return false;
  return true;
}
