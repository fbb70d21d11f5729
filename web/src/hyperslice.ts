/** `<hyper-slice>`: a 4D object on a page. Importing this module defines the element. */

import { listen } from "./gestures.js";
import { Screen } from "./screen.js";
import { Session } from "./session.js";
import type { Format, Hyperplane, HyperSliceEvents, MeshArrays, Renderer } from "./types.js";

export type * from "./types.js";

type Events = Omit<HTMLElementEventMap, keyof HyperSliceEvents> & HyperSliceEvents;

/** Types the listeners of the element's own events. */
interface Target {
  addEventListener<Type extends keyof Events>(
    type: Type,
    listener: (event: Events[Type]) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
  removeEventListener<Type extends keyof Events>(
    type: Type,
    listener: (event: Events[Type]) => void,
    options?: boolean | EventListenerOptions,
  ): void;
}

// A server that renders a page may import the module too, and has no `HTMLElement`.
const Base = (globalThis.HTMLElement ?? Object) as unknown as new () => Target & HTMLElement;

/** Its attributes are the settings, under the names that the command's flags have. */
export class HyperSlice extends Base {
  static readonly observedAttributes = ["src"];
  readonly #screen = new Screen(this);
  #session: Session | undefined;
  #mesh: MeshArrays | null = null;
  #files: readonly File[] = [];
  #playing: boolean | undefined;

  constructor() {
    super();
    listen(this.#screen.canvas, {
      gesture: (gesture) => this.#session?.gesture(gesture),
      point: (point) => this.#session?.point(point),
      togglePlaying: () => {
        this.playing = !this.playing;
      },
    });
  }

  /** A shape, the name of one of the {@link files}, or the URL of a mesh or a scene file. */
  get src(): string {
    return this.getAttribute("src") ?? "";
  }

  set src(src: string) {
    this.setAttribute("src", src);
  }

  /** Arrays that are shown in place of `src`, until that is set again. Set it anew after changing them. */
  get mesh(): MeshArrays | null {
    return this.#mesh;
  }

  set mesh(mesh: MeshArrays | null) {
    this.#mesh = mesh;
    this.#session?.reload();
  }

  /** Files that `src`, the attributes and a scene file may name, such as those that a user has dropped. */
  get files(): readonly File[] {
    return this.#files;
  }

  set files(files: Iterable<File> | null) {
    this.#files = [...(files ?? [])];
    this.#session?.reload();
  }

  /**
   * Until it is set, and again after `null`, it is true if the scene moves and the user allows motion. A scene with
   * no motion of its own tumbles.
   */
  get playing(): boolean {
    return this.#playing ?? this.#session?.status?.playing ?? false;
  }

  set playing(playing: boolean | null) {
    this.#playing = playing ?? undefined;
    this.#session?.play(this.#playing);
  }

  /** The attributes that would give the latest picture, with all that the user has done. */
  get settings(): Record<string, string> {
    return { ...this.#session?.status?.settings };
  }

  /** That of the latest picture. */
  get hyperplane(): Hyperplane | null {
    return this.#session?.status?.hyperplane ?? null;
  }

  /** What was assumed, left out or without effect. */
  get warnings(): string[] {
    return [...(this.#session?.status?.warnings ?? [])];
  }

  /** What draws the picture, once there is one. */
  get renderer(): Renderer | null {
    return this.#session?.status?.renderer ?? null;
  }

  /** Frames the scene with room to turn. The camera then stays put when attributes change. */
  fit(): void {
    this.#session?.gesture(["fit"]);
  }

  /** Undoes the user's gestures. */
  reset(): void {
    this.#session?.gesture(["reset"]);
  }

  /** The picture as it is shown, or the exact section, as the content of a file. */
  async toBlob(format: Format = "png"): Promise<Blob> {
    if (!this.#session) throw new Error("the element is not in the document");
    return this.#session.write(format);
  }

  connectedCallback(): void {
    // What a script set before the element was defined hides the accessors.
    for (const property of ["src", "mesh", "files", "playing"]) {
      if (!Object.hasOwn(this, property)) continue;
      const value = Reflect.get(this, property);
      Reflect.deleteProperty(this, property);
      Reflect.set(this, property, value);
    }
    this.#session ??= new Session(this, this.#screen, this.#playing);
  }

  disconnectedCallback(): void {
    // An element that is only moved keeps what it has.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#session?.end();
      this.#session = undefined;
    });
  }

  attributeChangedCallback(): void {
    this.#mesh = null;
    this.#session?.reload();
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "hyper-slice": HyperSlice;
  }
}

if (globalThis.customElements && !customElements.get("hyper-slice")) {
  customElements.define("hyper-slice", HyperSlice);
}
