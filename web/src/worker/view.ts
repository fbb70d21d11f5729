/** The worker's side of one element. */

import { View as EngineView } from "#engine";
import type { Calls, Outcome, Picture, Source, Update } from "../protocol.js";
import type { Devices, Gpu } from "./devices.js";
import { Files } from "./files.js";

/** A scene that has cost this many devices in a row is drawn by the CPU path. */
const MOST_LOSSES = 3;
const MEDIA_TYPES: Record<Calls["write"][0], string> = {
  svg: "image/svg+xml",
  obj: "model/obj",
  stl: "model/stl",
  glb: "model/gltf-binary",
  off: "text/plain",
  csv: "text/csv",
  vtu: "application/octet-stream",
  npy: "application/octet-stream",
};

export class View {
  #engine: EngineView | undefined;
  /** The one that the engine draws on. */
  #gpu: Gpu | undefined;
  #configuration: Update["configuration"];
  #isConfigured = false;
  #losses = 0;

  /** `entered` is called whenever the engine is about to work for this view. */
  constructor(
    private readonly devices: Devices,
    private readonly entered: () => void,
  ) {}

  async update({ source, configuration, ...rest }: Update): Promise<Outcome> {
    if (source) this.#open(source);
    if (configuration) [this.#configuration, this.#isConfigured] = [configuration, false];
    for (;;) {
      const wanted =
        this.#configuration?.attributes.backend?.toLowerCase() !== "cpu" && this.#losses < MOST_LOSSES;
      const gpu = wanted ? await this.devices.current() : undefined;
      try {
        const outcome = await this.#run(gpu, rest);
        if (gpu?.isLost) throw new Error("the GPU device was lost");
        if (gpu) this.#losses = 0;
        return outcome;
      } catch (error) {
        const mayBeLoss = gpu?.isLost || (error instanceof Error && error.name === "DeviceError");
        if (!mayBeLoss || !(await gpu?.provesLost())) throw error;
        this.#losses += 1;
      }
    }
  }

  write(format: Calls["write"][0]): Blob {
    const bytes = this.#enter().write(format) as Uint8Array<ArrayBuffer>;
    return new Blob([bytes], { type: MEDIA_TYPES[format] });
  }

  close(): void {
    this.#engine?.free();
    [this.#engine, this.#gpu] = [undefined, undefined];
  }

  #enter(): EngineView {
    if (!this.#engine) throw new Error("nothing has been loaded");
    this.entered();
    return this.#engine;
  }

  #open({ tables, ...rest }: Source): void {
    this.close();
    this.#losses = 0;
    const files = new Files(rest);
    this.#engine = new EngineView(files.name, (path) => files.read(path).finally(this.entered));
    for (const { key, kind, columns, bytes } of tables.splice(0)) {
      this.#enter().add_table(key, kind, columns, new Uint8Array(bytes));
    }
  }

  async #run(gpu: Gpu | undefined, { gestures, frame, probe }: Update): Promise<Outcome> {
    if (gpu !== this.#gpu) {
      if (gpu) this.#enter().use_device(gpu.device);
      else this.#enter().use_cpu();
      // The two paths may frame a scene differently.
      if (!gpu || !this.#gpu) this.#isConfigured = false;
      this.#gpu = gpu;
    }
    if (this.#configuration && !this.#isConfigured) {
      const { attributes, size, pixelRatio } = this.#configuration;
      await this.#enter().configure(JSON.stringify(attributes), ...size, pixelRatio);
      this.#isConfigured = true;
    }
    for (const [kind, x = 0, y = 0] of gestures.splice(0)) await this.#enter().gesture(kind, x, y);
    const picture = frame && (await this.#draw(frame));
    const found = probe && gpu && JSON.parse(await this.#enter().probe(...probe));
    return { status: JSON.parse(this.#enter().status()), picture, probe: found };
  }

  async #draw({ seconds, playing }: NonNullable<Update["frame"]>): Promise<Picture> {
    const drawn = await this.#enter().draw(seconds, playing);
    const scene =
      drawn.scene instanceof ImageData ? createImageBitmap(drawn.scene) : this.#gpu?.bitmapOf(drawn.scene);
    const overlay = drawn.overlay && createImageBitmap(drawn.overlay);
    const size = this.#configuration?.size ?? [1, 1];
    return {
      scene: (await scene) as ImageBitmap,
      overlay: await overlay,
      size,
      isChanging: drawn.isChanging,
    };
  }
}
