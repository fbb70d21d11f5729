/** The mouse, touch and the keyboard. After any of them, `settings` gives the command the same picture. */

import { expect, type Page } from "@playwright/test";
import type { Probe } from "../src/hyperslice.js";
import { test } from "./support.js";

const TALL = '<hyper-slice src="tesseract"></hyper-slice><div style="height: 3000px"></div>';
const numbers = (text = "") => text.split(",").map(Number);

async function drag(
  page: Page,
  x: number,
  y: number,
  button: "left" | "middle" | "right" = "left",
): Promise<void> {
  await page.mouse.move(100, 80);
  await page.mouse.down({ button });
  await page.mouse.move(100 + x, 80 + y, { steps: 2 });
  await page.mouse.up({ button });
}

test("drags orbit, turn and pan, and outlast a change of another attribute", async ({ site, page }) => {
  await site.show({ src: "tesseract", orbit: "0,0" });
  await drag(page, 100, 0, "right");
  expect((await site.settings()).turn).toBe("xw=-30");
  await drag(page, 50, 20);
  const orbited = await site.settings();
  expect(numbers(orbited.orbit)).toEqual([-15, 6]);
  await drag(page, 20, 0, "middle");
  await page.mouse.wheel(0, 400);
  await expect
    .poll(async () => Number((await site.settings()).distance) / Number(orbited.distance))
    .toBeCloseTo(2);
  const moved = await site.settings();
  expect(moved.target).not.toBe(orbited.target);

  await site.set({ show: "wire,slice" });
  await site.expectPicture({ src: "tesseract", ...moved, show: "wire,slice" });
  await site.set({ orbit: "40,10" });
  const aimed = await site.settings();
  expect([aimed.turn, numbers(aimed.orbit)]).toEqual(["xw=-30", [40, 10]]);
  await site.expectPicture({ src: "tesseract", ...aimed });
});

test("keys do what drags do", async ({ site, page }) => {
  await site.show({ src: "tesseract", orbit: "0,0" });
  await page.keyboard.press("Tab");
  for (const key of ["Shift+ArrowRight", "ArrowLeft", "ArrowDown"]) await page.keyboard.press(key);
  const { turn, orbit, distance } = await site.settings();
  expect([turn, numbers(orbit)]).toEqual(["xw=-6", [6, 6]]);
  await page.keyboard.press("+");
  expect(Number(distance) / Number((await site.settings()).distance)).toBeCloseTo(1.15);
  await page.keyboard.press("0");
  expect(Object.keys(await site.settings())).toEqual(["orbit"]);
  await page.keyboard.press("Space");
  await expect.poll(async () => (await site.settings()).turn).toMatch(/xw=/);
});

test("the wheel scrolls a page that can scroll, and zooms with Ctrl", async ({ site, page }) => {
  await site.open(TALL);
  await page.mouse.click(100, 100);
  await page.mouse.wheel(0, 40);
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(40);
  expect(await site.settings()).toEqual({});
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -120);
  await expect.poll(site.settings.bind(site)).toHaveProperty("distance");
  expect(await page.evaluate(() => scrollY)).toBe(40);
});

test.describe(() => {
  test.use({ hasTouch: true });

  test("a finger orbits sideways and scrolls upward, and two turn and zoom", async ({ site, page }) => {
    await site.open(TALL);
    const input = await page.context().newCDPSession(page);
    const swipe = async (...fingers: [x: number, y: number, dx: number, dy: number][]) => {
      for (let step = 0; step <= 4; step++) {
        const touchPoints = fingers.map(([x, y, dx, dy], id) => ({
          id,
          x: x + (dx * step) / 4,
          y: y + (dy * step) / 4,
        }));
        await input.send("Input.dispatchTouchEvent", {
          type: step ? "touchMove" : "touchStart",
          touchPoints,
        });
      }
      await input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    };
    await swipe([60, 90, 100, 0]);
    const orbited = await site.settings();
    expect(numbers(orbited.orbit)).toEqual([24 - 30, 18]);
    await swipe([80, 40, -20, 80], [120, 40, 20, 80]);
    const pinched = await site.settings();
    expect(Number(orbited.distance) / Number(pinched.distance)).toBeCloseTo(2);
    expect(pinched.turn).toMatch(/yw=2\d/);
    await swipe([100, 170, 0, -160]);
    await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(50);
    expect(await site.settings()).toEqual(pinched);
  });
});

test("the pointer reads what the command's probe does @webgpu", async ({ site, page }) => {
  const scene = { src: "24-cell", at: "0.2", rotate: "xw=10" };
  await site.show(scene);
  const printed = site.command("render", { ...scene, size: "240x180", probe: "131,84" }, "-o", "probed.png");
  const wanted = JSON.parse(printed.toString()) as Probe;
  await page.mouse.move(131, 84);
  await expect.poll(() => site.count("probe")).toBe(1);
  const found = (await page.evaluate(() => window.events.at(-1)?.detail)) as Probe;
  expect(found).toMatchObject({ element: "cell", index: wanted.index, offsetX: 131, offsetY: 84 });
  for (const [axis, part] of wanted.point.entries()) expect(found.point[axis]).toBeCloseTo(part, 1);
  await site.set({ src: "tesseract" });
  await expect.poll(() => site.count("probe")).toBe(3);
  const later = await page.evaluate(() => window.events.filter(({ type }) => type === "probe").slice(1));
  expect(later).toMatchObject([{ detail: null }, { detail: { element: "cell", offsetX: 131 } }]);
  await page.mouse.move(2, 2);
  await expect.poll(() => page.evaluate(() => window.events.at(-1))).toEqual({ type: "probe", detail: null });
});
