/** The one WebGPU device that all views share, and its successors. */

import { Device } from "#engine";

/** A browser has no adapter for a moment while it restarts its GPU process. */
const REOPENING = { tries: 4, pauseMs: 500 };
/** Word of a loss may come this long after the first call that fails for it. */
const LOSS_DELAY_MS = 250;

const pause = (milliseconds: number) => new Promise<void>((resume) => setTimeout(resume, milliseconds));

export class Gpu {
  isLost = false;
  readonly lost: Promise<void>;
  readonly #raw: GPUDevice;
  readonly #canvas = new OffscreenCanvas(1, 1);
  #context: GPUCanvasContext | undefined;

  constructor(readonly device: Device) {
    this.#raw = device.raw();
    this.lost = this.#raw.lost.then(() => {
      this.isLost = true;
    });
  }

  /** The pixels stay on the GPU. */
  bitmapOf(texture: GPUTexture): ImageBitmap {
    const { width, height } = texture;
    Object.assign(this.#canvas, { width, height });
    if (!this.#context) {
      const usage = GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT;
      this.#context = this.#canvas.getContext("webgpu") as GPUCanvasContext;
      this.#context.configure({ device: this.#raw, format: "rgba8unorm", usage, alphaMode: "premultiplied" });
    }
    const encoder = this.#raw.createCommandEncoder();
    encoder.copyTextureToTexture({ texture }, { texture: this.#context.getCurrentTexture() }, [
      width,
      height,
    ]);
    this.#raw.queue.submit([encoder.finish()]);
    return this.#canvas.transferToImageBitmap();
  }

  /** Whether a loss is what made a call fail just now. */
  async provesLost(): Promise<boolean> {
    await Promise.race([this.lost, pause(LOSS_DELAY_MS)]);
    return this.isLost;
  }
}

export class Devices {
  #current: Promise<Gpu | undefined> | undefined;

  constructor(
    hasWebGpu: boolean,
    private readonly onLoss: () => void,
  ) {
    // A browser is slow to find its first adapter, and can do that while the engine downloads.
    if (hasWebGpu) navigator.gpu?.requestAdapter().catch(() => {});
    else this.#current = Promise.resolve(undefined);
  }

  /** Nothing, if the browser has no adapter. */
  current(): Promise<Gpu | undefined> {
    this.#current ??= this.#open(1);
    return this.#current;
  }

  async #open(tries: number): Promise<Gpu | undefined> {
    const device = await Device.open();
    if (!device) return tries > 1 ? pause(REOPENING.pauseMs).then(() => this.#open(tries - 1)) : undefined;
    const gpu = new Gpu(device);
    gpu.lost.then(() => {
      this.#current = this.#open(REOPENING.tries);
      this.onLoss();
    });
    return gpu;
  }
}
