/** The element's shadow tree: its canvas and its messages, and how large and visible they are. */

import type { Layout, Picture, Status } from "./protocol.js";
import css from "./shadow.css";

/** Stands for a box of no size, unless the setting `size` does. */
const NO_BOX = { width: 640, height: 360 };

let sheet: CSSStyleSheet | undefined;

export class Screen {
  readonly canvas = document.createElement("canvas");
  readonly error = paragraph("error", "alert");
  readonly notice = paragraph("notice", "status");
  readonly busy = paragraph("busy", "status");
  readonly #room = document.createElement("div");
  #overlay: ImageBitmap | null = null;
  #box: { width: number; height: number } | undefined;
  #preferred = NO_BOX;
  #intersects: boolean | undefined;

  constructor(host: HTMLElement) {
    if (!sheet) {
      sheet = new CSSStyleSheet();
      sheet.replaceSync(css);
    }
    this.#room.className = "room";
    this.canvas.part = "canvas";
    this.canvas.tabIndex = 0;
    this.canvas.role = "img";
    const root = host.attachShadow({ mode: "open", delegatesFocus: true });
    root.adoptedStyleSheets = [sheet];
    root.append(this.#room, this.canvas, this.notice, this.busy, this.error);
  }

  /** Reports each change of the layout or of visibility, until the signal. */
  watch(changed: () => void, signal: AbortSignal): void {
    const resizes = new ResizeObserver((entries) => {
      this.#box = entries.at(-1)?.contentRect;
      changed();
    });
    const intersections = new IntersectionObserver((entries) => {
      this.#intersects = entries.at(-1)?.isIntersecting;
      changed();
    });
    const watchRatio = () => {
      const ratio = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
      ratio.addEventListener("change", watchRatio, { once: true, signal });
      changed();
    };
    [this.#box, this.#intersects] = [undefined, undefined];
    resizes.observe(this.canvas);
    intersections.observe(this.canvas);
    watchRatio();
    document.addEventListener("visibilitychange", changed, { signal });
    signal.addEventListener("abort", () => {
      resizes.disconnect();
      intersections.disconnect();
    });
  }

  /** Takes the box as it is now, which the observer would report only before the next frame. */
  measure(): void {
    const { width, height } = getComputedStyle(this.canvas);
    const isLaidOut = this.canvas.offsetWidth > 0;
    this.#box = isLaidOut
      ? { width: Number.parseFloat(width), height: Number.parseFloat(height) }
      : undefined;
  }

  /** Whether the observers have spoken, which in a hidden tab they do not. */
  get isMeasured(): boolean {
    return this.#intersects !== undefined || document.hidden;
  }

  get isInSight(): boolean {
    return Boolean(this.#intersects && this.#box?.width && this.#box.height) && !document.hidden;
  }

  get layout(): Layout {
    const { width, height } = this.#box?.width && this.#box.height ? this.#box : this.#preferred;
    const pixels = (length: number) => Math.max(1, Math.round(length * devicePixelRatio));
    return { size: [pixels(width), pixels(height)], pixelRatio: devicePixelRatio };
  }

  /** Takes the setting `size` as the box that the element has unless the page's CSS says otherwise. */
  preferSize(size: string | null): void {
    const [width, height] = size?.match(/\d+/g) ?? [];
    this.#preferred = height ? { width: Number(width), height: Number(height) } : NO_BOX;
    this.#room.style.width = height ? `${width}px` : "";
    this.#room.style.aspectRatio = height ? `${width} / ${height}` : "";
  }

  /** Names the picture for those who cannot see it, and says what it lacks. */
  describe(label: string, { leftOut }: Status): void {
    const notice = leftOut.length > 0 ? `Without WebGPU this leaves out ${leftOut.join(", ")}.` : "";
    if (this.canvas.ariaLabel !== label) this.canvas.ariaLabel = label;
    if (this.notice.textContent !== notice) this.notice.textContent = notice;
    this.error.textContent = this.busy.textContent = "";
  }

  show({ scene, overlay, size: [width, height] }: Picture): void {
    if (overlay !== undefined) {
      this.#overlay?.close();
      this.#overlay = overlay;
    }
    if (this.canvas.width !== width || this.canvas.height !== height) {
      Object.assign(this.canvas, { width, height });
    }
    const context = this.canvas.getContext("2d");
    context?.clearRect(0, 0, width, height);
    context?.drawImage(scene, 0, 0);
    if (this.#overlay) context?.drawImage(this.#overlay, 0, 0);
    scene.close();
  }

  /** Also gives the pixels' memory back. */
  clear(): void {
    this.#overlay?.close();
    this.#overlay = null;
    Object.assign(this.canvas, { width: 1, height: 1 });
    for (const message of [this.error, this.notice, this.busy]) message.textContent = "";
  }
}

function paragraph(part: string, role: string): HTMLElement {
  return Object.assign(document.createElement("p"), { part, role });
}
