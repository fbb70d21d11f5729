/**
 * An element's time in the document. It gathers what changes, and sends it to the worker as one update at a time,
 * so a slow picture makes no backlog. While nothing changes it does nothing.
 */

import { settingsOf } from "./attributes.js";
import { Connection } from "./connection.js";
import {
  type Gesture,
  messageOf,
  type Outcome,
  type Point,
  type Source,
  type Status,
  type Update,
} from "./protocol.js";
import type { Screen } from "./screen.js";
import { tablesOf } from "./tables.js";
import type { Format, MeshArrays, Probe } from "./types.js";

/** What a session needs of its element. */
export interface Host extends HTMLElement {
  readonly src: string;
  readonly mesh: MeshArrays | null;
  readonly files: readonly File[];
}

/** Under a resting pointer a moving scene is probed this often, since a probe costs a frame. */
const PROBE_PERIOD_MS = 200;
/** Past the end of any easing. */
const SETTLED_S = 3600;

export class Session {
  status: Status | undefined;
  /** What the user or the page has asked for, if anything. */
  #playing: boolean | undefined;
  readonly #host: Host;
  readonly #screen: Screen;
  readonly #stop = new AbortController();
  readonly #reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  #connection: Connection | undefined;
  #keys: ReadonlySet<string> = new Set();
  /** What has yet to be done. */
  readonly #due = { source: true, load: true, step: false, picture: true, probe: false };
  /** The latest that was sent, as JSON, and the same again if it failed. */
  #configuration = "";
  #failed: string | undefined;
  #gestures: Gesture[] = [];
  #pointer: Point | undefined;
  #probed = { json: "null", atMs: 0 };
  /** Those who need a picture even out of sight. */
  readonly #waiting: (() => void)[] = [];
  #isRunning = false;
  /** Whether the worker is at a source. */
  #isLoading = false;
  #isChanging = false;
  #animationFrame = 0;
  /** It stops out of sight. */
  #clock: { seconds: number; lastMs?: number } = { seconds: 0 };

  constructor(host: Host, screen: Screen, playing: boolean | undefined) {
    [this.#host, this.#screen, this.#playing] = [host, screen, playing];
    const { signal } = this.#stop;
    const attributes = new MutationObserver(() => {
      screen.preferSize(host.getAttribute("size"));
      this.#wake();
    });
    screen.preferSize(host.getAttribute("size"));
    attributes.observe(host, { attributes: true });
    signal.addEventListener("abort", () => attributes.disconnect());
    screen.watch(() => this.#wake(), signal);
    screen.canvas.addEventListener("contextrestored", () => this.#redraw(), { signal });
    this.#reducedMotion.addEventListener("change", () => this.#redraw(), { signal });
  }

  end(): void {
    this.#stop.abort();
    this.#disconnect();
    for (const done of this.#waiting.splice(0)) done();
  }

  reload(): void {
    // A download that is no longer wanted may take any time. The new line keeps the worker alive.
    const abandoned = this.#isLoading ? this.#connection : undefined;
    if (abandoned) {
      [this.#connection, this.#isLoading] = [undefined, false];
      this.#connect();
      abandoned.close();
    }
    Object.assign(this.#due, { source: true, load: true });
    [this.#failed, this.#gestures, this.status] = [undefined, [], undefined];
    this.#screen.error.textContent = "";
    this.#report(null);
    this.#wake();
  }

  gesture(gesture: Gesture): void {
    if (this.#failed) return;
    this.#gestures.push(gesture);
    this.#redraw();
  }

  play(playing: boolean | undefined): void {
    this.#playing = playing;
    this.#redraw();
  }

  point(point: Point | undefined): void {
    [this.#pointer, this.#due.probe] = [point, point !== undefined];
    if (point) this.#wake();
    else this.#report(null);
  }

  async write(format: Format): Promise<Blob> {
    this.#screen.preferSize(this.#host.getAttribute("size"));
    this.#screen.measure();
    await this.#drawn();
    if (!this.status || !this.#connection) {
      throw new Error(this.#screen.error.textContent || "there is nothing to save");
    }
    if (format !== "png") {
      const file = await this.#connection.call("write", format);
      // The next status has the file's warnings.
      return this.#drawn().then(() => file);
    }
    const picture = await new Promise<Blob | null>((done) => this.#screen.canvas.toBlob(done));
    if (!picture) throw new Error("the browser could not encode the picture");
    return picture;
  }

  /** Draws a picture, even out of sight. */
  #drawn(): Promise<void> {
    return new Promise((done) => {
      this.#waiting.push(done);
      this.#redraw();
    });
  }

  #redraw(): void {
    this.#due.picture = true;
    this.#wake();
  }

  #wake(): void {
    this.#due.step = true;
    if (this.#isRunning) return;
    this.#isRunning = true;
    // Changes that a script makes together are sent together.
    queueMicrotask(() => this.#run());
  }

  async #run(): Promise<void> {
    while (this.#due.step && !this.#stop.signal.aborted) {
      this.#due.step = false;
      const waiting = this.#screen.isMeasured ? this.#waiting.splice(0) : [];
      if (!this.#host.src && !this.#host.mesh) {
        this.#disconnect();
      } else if (this.#failed !== JSON.stringify(this.#describe())) {
        const connection = this.#connect();
        await this.#step(connection, waiting.length > 0).catch((error) => {
          if (connection === this.#connection && !this.#due.source) this.#fail(messageOf(error));
        });
      }
      for (const done of waiting) done();
    }
    this.#isRunning = false;
  }

  #connect(): Connection {
    this.#connection ??= new Connection({
      deviceLost: () => {
        this.#failed = undefined;
        this.#redraw();
      },
      crashed: (message) => {
        [this.#connection, this.#due.source] = [undefined, true];
        if (message) this.#fail(message);
        else this.#wake();
      },
    });
    return this.#connection;
  }

  #disconnect(): void {
    this.#connection?.close();
    [this.#connection, this.status] = [undefined, undefined];
    this.#screen.clear();
  }

  #describe(): NonNullable<Update["configuration"]> {
    return { ...this.#screen.layout, attributes: settingsOf(this.#host, this.#keys) };
  }

  async #step(connection: Connection, isForced: boolean): Promise<void> {
    if (this.#due.load) this.#screen.busy.textContent = "Loading…";
    this.#keys = await connection.keys;
    if (!this.#screen.isMeasured) return;
    const source = this.#due.source ? await this.#source() : undefined;
    const update = this.#gather(source, isForced);
    if (!update.configuration && !update.frame && !update.probe) return;
    this.#isLoading = source !== undefined;
    const transfer = source?.tables.map(({ bytes }) => bytes);
    const outcome = await connection.call("update", update, transfer).finally(() => {
      this.#isLoading = false;
    });
    // It is out of date if another source has been asked for since.
    if (!this.#due.source) this.#receive(outcome, update);
  }

  async #source(): Promise<Source> {
    const { src, mesh, files } = this.#host;
    [this.#due.source, this.#configuration, this.#clock] = [false, "", { seconds: 0 }];
    const tables = await (mesh ? tablesOf(mesh) : Promise.resolve([])).catch((error) => {
      this.#disconnect();
      this.#due.source = true;
      this.#fail(messageOf(error));
      throw error;
    });
    return { src, tables, files: [...files], base: this.#host.baseURI };
  }

  #gather(source: Source | undefined, isForced: boolean): Update {
    const [due, configuration] = [this.#due, this.#describe()];
    const [json, update]: [string, Update] = [JSON.stringify(configuration), { source, gestures: [] }];
    if (json !== this.#configuration) {
      [update.configuration, this.#configuration, due.picture] = [configuration, json, true];
    }
    if (!this.#screen.isInSight) this.#clock.lastMs = undefined;
    if (due.picture && (this.#screen.isInSight || isForced)) {
      [update.frame, update.gestures, due.picture] = [this.#tick(), this.#gestures.splice(0), false];
      due.probe ||= performance.now() - this.#probed.atMs > PROBE_PERIOD_MS || !this.#isChanging;
      if (this.#isChanging) this.#animate();
    }
    if (due.probe && this.status?.renderer === "webgpu") update.probe = this.#pointer;
    due.probe = false;
    return update;
  }

  #tick(): Update["frame"] {
    const [clock, nowMs, isReduced] = [this.#clock, performance.now(), this.#reducedMotion.matches];
    clock.seconds += (nowMs - (clock.lastMs ?? nowMs)) / 1000;
    clock.lastMs = this.#due.load ? undefined : nowMs;
    if (isReduced) clock.seconds = Math.max(clock.seconds, SETTLED_S);
    return { seconds: clock.seconds, playing: this.#playing ?? (isReduced ? false : undefined) };
  }

  /** While the scene moves, the next frame is asked for as this one is sent, so a slow one misses no refresh. */
  #animate(): void {
    cancelAnimationFrame(this.#animationFrame);
    this.#animationFrame = requestAnimationFrame(() => this.#isChanging && this.#redraw());
  }

  #receive({ status, picture, probe }: Outcome, update: Update): void {
    const [screen, due, before] = [this.#screen, this.#due, this.status];
    [this.status, this.#failed] = [status, undefined];
    for (const warning of status.warnings) {
      if (!before?.warnings.includes(warning)) console.warn(`hyper-slice: ${warning}`);
    }
    screen.describe(
      this.#host.ariaLabel ?? `${this.#host.src || "A mesh"}, seen from four dimensions`,
      status,
    );
    if (picture) {
      screen.show(picture);
      if (picture.isChanging && !this.#isChanging) this.#animate();
      this.#isChanging = picture.isChanging;
    }
    if (probe !== undefined && update.probe && this.#pointer) {
      this.#report(probe && { ...probe, offsetX: update.probe[0], offsetY: update.probe[1] });
    }
    if (due.load) {
      due.load = false;
      if (this.#pointer) this.point(this.#pointer);
      this.#host.dispatchEvent(new Event("load"));
    }
    const isEdited = update.gestures.length > 0 || update.configuration;
    const isOther = isEdited && JSON.stringify(status.settings) !== JSON.stringify(before?.settings);
    if (isOther || status.playing !== before?.playing) this.#host.dispatchEvent(new Event("change"));
  }

  #report(probe: Probe | null): void {
    const [earlier, json] = [this.#probed.json, JSON.stringify(probe)];
    this.#probed = { json, atMs: performance.now() };
    if (json !== earlier) this.#host.dispatchEvent(new CustomEvent("probe", { detail: probe }));
  }

  #fail(message: string): void {
    const isNews = message !== this.#screen.error.textContent;
    this.#failed = this.#configuration || JSON.stringify(this.#describe());
    [this.status, this.#configuration, this.#due.load] = [undefined, "", true];
    this.#screen.clear();
    this.#screen.error.textContent = message;
    this.#report(null);
    if (isNews) this.#host.dispatchEvent(new CustomEvent("error", { detail: { message } }));
  }
}
