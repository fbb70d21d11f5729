/** How the element treats the page that it is on. */

import { expect, type Page, type Worker as PageWorker } from "@playwright/test";
import { PNG } from "pngjs";
import type { HyperSlice } from "../src/hyperslice.js";
import { lattice, test } from "./support.js";

const SPINNING = '<hyper-slice src="tesseract" spin="xw=30"></hyper-slice>';

declare global {
  /** In the worker: the devices that have drawn, and the bytes of each buffer that has not been destroyed. */
  var spied: { devices: GPUDevice[]; buffers: Map<GPUBuffer, number> };
}

async function spy(page: Page): Promise<PageWorker> {
  const [worker, ...others] = page.workers();
  if (!worker || others.length > 0) throw new Error("there must be one worker");
  await worker.evaluate(() => {
    globalThis.spied = { devices: [], buffers: new Map() };
    const [{ createBuffer, createCommandEncoder }, { destroy }] = [GPUDevice.prototype, GPUBuffer.prototype];
    GPUDevice.prototype.createCommandEncoder = function (descriptor) {
      if (!spied.devices.includes(this)) spied.devices.push(this);
      return createCommandEncoder.call(this, descriptor);
    };
    GPUDevice.prototype.createBuffer = function (descriptor) {
      const buffer = createBuffer.call(this, descriptor);
      spied.buffers.set(buffer, buffer.size);
      return buffer;
    };
    GPUBuffer.prototype.destroy = function () {
      spied.buffers.delete(this);
      destroy.call(this);
    };
  });
  return worker;
}

test.describe(() => {
  test.use({ deviceScaleFactor: 2 });

  test("it follows its CSS size and the pixel ratio", async ({ site }) => {
    await site.show({ src: "16-cell", radius: "1.5" });
    await site.expectPicture({ src: "16-cell", radius: "3" }, "480x360");
    await site.set({ style: "width: 100px; height: 150px" });
    await site.expectPicture({ src: "16-cell", radius: "3" }, "200x300");
  });
});

test("with no CSS it has a size, which `size` can choose", async ({ site, page }) => {
  await site.open('<div style="width: 320px"><hyper-slice src="5-cell">');
  await page.evaluate(() => document.querySelector("style")?.remove());
  expect(await site.view.boundingBox()).toMatchObject({ width: 320, height: 180 });
  await site.set({ size: "200x100" });
  await site.expectPicture({ src: "5-cell" }, "200x100");
});

test("the page shows through a transparent background", async ({ site, page }) => {
  await site.show({ src: "600-cell", background: "transparent" });
  await page.addStyleTag({ content: "body { background: #203040 }" });
  await site.expectPicture({ src: "600-cell", background: "#203040" });
  const saved = await page.evaluate(async () => [
    ...new Uint8Array(await (await window.view.toBlob()).arrayBuffer()),
  ]);
  expect(PNG.sync.read(Buffer.from(saved)).data[3]).toBe(0);
});

test("it draws nothing while still, paused or out of sight", async ({ site, page }) => {
  await site.open(`<hyper-slice src="tesseract"></hyper-slice><div style="height: 3000px"></div>${SPINNING}`);
  await expect.poll(() => site.count("load")).toBe(2);
  await site.set({ class: "other", "data-at": "1" });
  await page.waitForTimeout(500);
  expect(await page.evaluate(() => window.pictures)).toBe(1);

  const spinning = page.locator("hyper-slice").last();
  await spinning.scrollIntoViewIfNeeded();
  await expect.poll(() => page.evaluate(() => window.pictures)).toBeGreaterThan(5);
  await page.evaluate(() => scrollTo(0, 1000));
  await expect.poll(() => site.picturesWithin(500)).toBe(0);
  await spinning.scrollIntoViewIfNeeded();
  await expect.poll(() => site.picturesWithin(500)).toBeGreaterThan(0);
  await spinning.evaluate((view: HyperSlice) => Object.assign(view, { playing: false }).toBlob());
  await expect.poll(() => site.picturesWithin(500)).toBe(0);
  const settings = await spinning.evaluate((view: HyperSlice) => view.settings);
  await site.expectPicture({ src: "tesseract", ...settings }, "240x180", spinning);
});

test("under reduced motion it stands still until asked to play", async ({ site, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await site.open(SPINNING);
  expect(await site.picturesWithin(500)).toBe(0);
  await site.expectPicture({ src: "tesseract", spin: "xw=30" });
  await site.view.press("Space");
  await expect.poll(async () => Number((await site.settings()).time)).toBeGreaterThan(0.1);
});

test("the worker ends with the last element, and a moved element keeps it", async ({ site, page }) => {
  await site.open(`${SPINNING}<p></p>`);
  await page.evaluate(() => document.querySelector("p")?.append(window.view));
  await site.settings();
  expect([page.workers().length, await site.count("load")]).toEqual([1, 1]);
  await page.evaluate(() => window.view.remove());
  await expect.poll(() => page.workers()).toEqual([]);
  await page.evaluate(() => document.body.prepend(Object.assign(window.view, { playing: false })));
  await site.expectPicture({ src: "tesseract", spin: "xw=30" });
});

test("elements share a device, and one that goes destroys its buffers @webgpu", async ({ site, page }) => {
  await site.show({ src: "tesseract" });
  const worker = await spy(page);
  const held = () =>
    worker.evaluate(() => [...spied.buffers.values()].reduce((sum, bytes) => sum + bytes, 0));
  const more = '<hyper-slice src="lattice:10"></hyper-slice>'.repeat(6);
  await page.evaluate(
    (more) => document.body.insertAdjacentHTML("beforeend", `<p style="display: flex">${more}</p>`),
    more,
  );
  await site.set({ turn: "xw=5" });
  await expect.poll(() => site.count("load")).toBe(7);
  expect(await worker.evaluate(() => spied.devices.length)).toBe(1);
  const most = await held();
  await page.evaluate(() => document.querySelector("p")?.remove());
  await expect.poll(held).toBeLessThan(most / 20);
});

test("after a lost device it draws on a new one, as the user left it @webgpu", async ({ site, page }) => {
  const scene = { src: "tesseract", glass: "0.2" };
  await site.show(scene);
  const worker = await spy(page);
  await site.view.press("ArrowLeft");
  const settings = await site.settings();
  await worker.evaluate(() => spied.devices[0]?.destroy());
  await expect.poll(() => worker.evaluate(() => spied.devices.length)).toBe(2);

  // This time in the middle of a frame.
  await worker.evaluate(() => {
    const { submit } = GPUQueue.prototype;
    GPUQueue.prototype.submit = function (commands) {
      spied.devices[1]?.destroy();
      submit.call(this, commands);
    };
  });
  await site.set({ glass: "0.3" });
  await site.view.blur();
  await site.expectPicture({ ...scene, ...settings, glass: "0.3" });
  expect([await worker.evaluate(() => spied.devices.length), await site.count("error")]).toEqual([3, 0]);
});

test("a card's pictures reach the screen without being read back @webgpu", async ({ site }) => {
  const scene = { src: "600-cell", at: "1.1", show: "wire,slice", caption: "A cut", background: "#203040" };
  await site.show({ ...scene, background: "transparent" });
  await site.page.addStyleTag({ content: "body { background: #203040 }" });
  const worker = await spy(site.page);
  await site.settings();
  // The next device passes for a card.
  await worker.evaluate(() => {
    Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });
    Reflect.deleteProperty(GPUCommandEncoder.prototype, "copyTextureToBuffer");
    spied.devices[0]?.destroy();
  });
  await expect.poll(() => worker.evaluate(() => spied.devices.length)).toBe(2);
  await site.set({ turn: "xw=20" });
  await site.expectPicture({ ...scene, turn: "xw=20" });
  expect([await site.page.evaluate(() => window.view.renderer), await site.count("error")]).toEqual([
    "webgpu",
    0,
  ]);
});

test("if the engine stops, the element at fault says so and the others go on @cpu", async ({
  site,
  page,
}) => {
  await site.open('<hyper-slice src="tesseract"></hyper-slice><hyper-slice src="5-cell"></hyper-slice>');
  await expect.poll(() => site.count("load")).toBe(2);
  await page.workers()[0]?.evaluate(() => {
    globalThis.createImageBitmap = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });
  await site.set({ at: "0.1" });
  await expect(site.view.locator("[part=error]")).toContainText("more memory");
  const other = page.locator("hyper-slice").last();
  await other.evaluate((view) => view.setAttribute("turn", "xw=40"));
  await site.expectPicture({ src: "5-cell", turn: "xw=40" }, "240x180", other);
  await site.set({ at: "0.2" });
  await site.expectPicture({ src: "tesseract", at: "0.2" });
});

test("the page goes on drawing while ten million edges load", async ({ site, page }) => {
  await site.open('<hyper-slice src="5-cell"></hyper-slice>');
  const mesh = await page.evaluateHandle(lattice, 40);
  const frames = await mesh.evaluate(async (mesh) => {
    let frames = 0;
    const { postMessage } = Worker.prototype;
    await new Promise<void>((handedOver) => {
      Worker.prototype.postMessage = function (...message) {
        Reflect.apply(postMessage, this, message);
        handedOver();
      };
      window.view.mesh = mesh;
    });
    for (; window.events.length < 2; frames++) await new Promise(requestAnimationFrame);
    return frames;
  });
  expect(await site.count("load")).toBe(2);
  // Work on the page's own thread would leave room for one frame.
  expect(frames).toBeGreaterThan(2);
  const { data } = PNG.sync.read(await site.view.screenshot());
  expect(data.readUInt32BE(4 * (90 * 240 + 120))).not.toBe(data.readUInt32BE(0));
});
