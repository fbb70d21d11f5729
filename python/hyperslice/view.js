// The page's side of a live view. It gathers gestures, and keeps one request in flight, so a slow kernel gets
// fewer frames and never a backlog.

/**
 * @typedef {[kind: string, x: number, y: number]} Gesture
 * @typedef {{ at: number, span: [number, number], show: string, playing: boolean, changing: boolean, notes: string[] }} Frame
 * @typedef {{ id: string | null, size?: [number, number], frame?: Frame, reading?: [string, string][], error?: string }} Answer
 * @typedef {(answer: Answer, buffers: DataView<ArrayBuffer>[]) => void} Listener
 * @typedef {{ send(request: object): void, on(event: string, listener: Listener): void, off(event: string, listener: Listener): void }} Model
 */

/** The pointer rests this long before what is under it is read. */
const REST_MS = 250;
const MOST_PIXEL_RATIO = 2;
/** Browsers report a pinch on a touchpad as a short scroll with Ctrl held. */
const PINCH_GAIN = 6;
const LINE_POINTS = 16;

const MARKUP = `
  <div class="picture" tabindex="0" role="img" aria-label="A view of a 4D object" data-lm-suppress-shortcuts>
    <canvas></canvas>
    <div class="notes"></div>
    <div class="reading" hidden></div>
  </div>
  <div class="controls">
    <button type="button" name="play">Play</button>
    <label>at <input type="range" name="slider" step="any" aria-label="at"></label>
    <input type="number" name="at" step="any" aria-label="at, as a number">
    <select aria-label="What is shown">
      <option value="wire">wireframe</option>
      <option value="slice">section</option>
      <option value="wire,slice">both</option>
    </select>
    <button type="button" name="fit">Fit</button>
  </div>`;

/**
 * @template {Element} T
 * @param {Element} root
 * @param {string} selector
 * @param {new () => T} kind
 */
function find(root, selector, kind) {
  const found = root.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`the view has no ${selector}`);
  return found;
}

/**
 * Turns the pointer's moves into gestures, and tells where it is while no button is down.
 * @param {HTMLElement} picture
 * @param {(gesture: Gesture) => void} follow
 * @param {(event: PointerEvent | null) => void} hover
 */
function watchPointer(picture, follow, hover) {
  /** @type {Map<number, PointerEvent>} */
  const held = new Map();
  /** @param {PointerEvent} a @param {PointerEvent} b */
  const distance = (a, b) => Math.max(1, Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY));

  picture.addEventListener("pointerdown", (event) => {
    picture.setPointerCapture(event.pointerId);
    held.set(event.pointerId, event);
    hover(null);
  });
  // Or else the notebook would take the focus, and with Shift select cells.
  picture.addEventListener("mousedown", (event) => {
    event.preventDefault();
    event.stopPropagation();
    picture.focus({ preventScroll: true });
  });
  picture.addEventListener("pointermove", (event) => {
    const last = held.get(event.pointerId);
    if (!last) return hover(event);
    held.set(event.pointerId, event);
    const [x, y] = [event.clientX - last.clientX, event.clientY - last.clientY];
    const other = [...held.values()].find((each) => each !== event);
    if (other) {
      follow(["zoom", distance(event, other) / distance(last, other), 0]);
      follow(["pan", x / 2, y / 2]);
    } else if (event.shiftKey || event.buttons & 2) {
      follow(["turn", x, y]);
    } else {
      follow([event.ctrlKey || event.metaKey || event.buttons & 4 ? "pan" : "orbit", x, y]);
    }
  });
  picture.addEventListener("lostpointercapture", (event) => held.delete(event.pointerId));
  picture.addEventListener("pointerleave", () => hover(null));
  picture.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    event.stopPropagation();
  });
  picture.addEventListener(
    "wheel",
    (event) => {
      // Until the view is clicked, the wheel scrolls the notebook.
      if (!event.ctrlKey && !picture.matches(":focus")) return;
      event.preventDefault();
      const points = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_POINTS);
      follow(["scroll", 0, -points * (event.ctrlKey && Math.abs(points) < 50 ? PINCH_GAIN : 1)]);
    },
    { passive: false },
  );
  picture.addEventListener("keydown", (event) => {
    if (event.key !== " ") return;
    event.preventDefault();
    event.stopPropagation();
    follow(["play", 0, 0]);
  });
}

/** @param {{ model: Model, el: HTMLElement }} widget */
function render({ model, el }) {
  el.classList.add("hyperslice");
  el.innerHTML = MARKUP;
  const picture = find(el, ".picture", HTMLElement);
  const canvas = find(el, "canvas", HTMLCanvasElement);
  const notes = find(el, ".notes", HTMLElement);
  const reading = find(el, ".reading", HTMLElement);
  const play = find(el, "[name=play]", HTMLButtonElement);
  const slider = find(el, "[name=slider]", HTMLInputElement);
  const number = find(el, "[name=at]", HTMLInputElement);
  const show = find(el, "select", HTMLSelectElement);

  const id = String(Math.random());
  /** @type {Gesture[]} */
  let gestures = [];
  /** @type {[number, number] | null} Where the pointer rests, in pixels of the picture. */
  let pointer = null;
  /** @type {"frame" | "reading" | null} */
  let awaited = null;
  let [isStale, isSized, isVisible, canRead, restTimer] = [true, false, false, true, 0];

  function ask() {
    if (awaited || !isVisible) return;
    if (isStale) {
      const { clientWidth: width, clientHeight: height } = picture;
      const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
      const size = isSized ? [width, height].map((side) => Math.max(1, Math.round(side * ratio))) : null;
      model.send({ id, gestures, size, height: Math.max(1, height) });
      [awaited, isStale, gestures] = ["frame", false, []];
    } else if (pointer && canRead) {
      model.send({ id, pointer });
      [awaited, pointer] = ["reading", null];
    }
  }

  function refresh() {
    isStale = true;
    ask();
  }

  /** @param {Gesture} gesture */
  function follow(gesture) {
    gestures.push(gesture);
    refresh();
  }

  /** @param {PointerEvent | null} event */
  function hover(event) {
    clearTimeout(restTimer);
    [reading.hidden, pointer] = [true, null];
    if (!event) return;
    restTimer = window.setTimeout(() => {
      const scale = canvas.width / picture.clientWidth;
      pointer = [Math.floor(event.offsetX * scale), Math.floor(event.offsetY * scale)];
      ask();
    }, REST_MS);
  }

  /** @param {Frame} frame @param {DataView<ArrayBuffer>} png */
  async function draw(frame, png) {
    const bitmap = await createImageBitmap(new Blob([png], { type: "image/png" }));
    [canvas.width, canvas.height] = [bitmap.width, bitmap.height];
    canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
    bitmap.close();
    [slider.min, slider.max] = [String(frame.span[0]), String(frame.span[1])];
    // Controls that the user has moved since are ahead of this frame.
    if (gestures.length === 0) {
      [slider.value, show.value] = [String(frame.at), frame.show];
      if (!number.matches(":focus")) number.value = String(frame.at);
    }
    play.textContent = frame.playing ? "Pause" : "Play";
    notes.textContent = frame.notes.join("\n");
    isStale ||= frame.changing;
  }

  /** @type {Listener} */
  async function receive(answer, [png]) {
    if (answer.size) {
      el.style.width = `${answer.size[0]}px`;
      picture.style.aspectRatio = answer.size.join("/");
      [isStale, isSized] = [isStale || !isSized, true];
    }
    if (answer.frame && png) await draw(answer.frame, png);
    if (answer.id === id) {
      if (answer.reading?.length) {
        reading.textContent = answer.reading.map(([name, text]) => `${name}: ${text}`).join("\n");
        reading.hidden = false;
      }
      // Reading needs a graphics driver, and the view does not.
      if (answer.error !== undefined && awaited === "reading") canRead = false;
      else if (answer.error) notes.textContent = answer.error;
      awaited = null;
    }
    requestAnimationFrame(ask);
  }

  model.on("msg:custom", receive);
  watchPointer(picture, follow, hover);
  play.addEventListener("click", () => follow(["play", 0, 0]));
  find(el, "[name=fit]", HTMLButtonElement).addEventListener("click", () => follow(["fit", 0, 0]));
  show.addEventListener("change", () => follow([show.value, 0, 0]));
  slider.addEventListener("input", () => {
    // A thousandth of the slider is finer than a pointer can set.
    const decimals = 3 - Math.floor(Math.log10(Number(slider.max) - Number(slider.min)));
    follow(["at", Number(slider.valueAsNumber.toFixed(Math.min(Math.max(decimals, 0), 100))), 0]);
  });
  number.addEventListener("change", () => number.value && follow(["at", number.valueAsNumber, 0]));

  const resizing = new ResizeObserver(refresh);
  const scrolling = new IntersectionObserver((entries) => {
    isVisible = entries.at(-1)?.isIntersecting ?? false;
    ask();
  });
  resizing.observe(picture);
  scrolling.observe(picture);
  return () => {
    resizing.disconnect();
    scrolling.disconnect();
    clearTimeout(restTimer);
    model.off("msg:custom", receive);
  };
}

export default { render };
