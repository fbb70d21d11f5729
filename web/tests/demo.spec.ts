/** The demo page, as a visitor uses it. */

import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { PNG } from "pngjs";
import { GALLERY } from "../demo/gallery.js";
import { npy, test, writeKnot } from "./support.js";

test.use({ viewport: { width: 900, height: 560 }, reducedMotion: "reduce" });

test("the whole gallery loads, and the controls' state is in the URL", async ({ site, page }) => {
  await page.goto(site.url);
  await expect.poll(() => site.count("load")).toBe(1 + GALLERY.length);
  await page.getByRole("link", { name: "Tesseract" }).click();
  await expect(page.getByRole("radio", { name: "Wireframe" })).toBeChecked();
  await page.getByRole("slider", { name: "XW" }).fill("35");
  await page.getByRole("slider", { name: "At w" }).fill("0.25");
  await page.getByLabel("Edges").selectOption("lines");
  await expect(page.getByRole("radio", { name: "Both" })).toBeChecked();
  await expect(page).toHaveURL(/src=tesseract.*at=0.25.*style=lines.*turn=xw=35/);
  await page.locator("#view").press("ArrowUp");
  await expect(page).toHaveURL(/orbit=24.0,12.0/);

  const saved = async () => {
    const download = page.waitForEvent("download");
    await page.getByRole("button", { name: "PNG" }).click();
    return PNG.sync.read(readFileSync(await (await download).path()));
  };
  const before = await saved();
  await page.reload();
  await expect(page.getByRole("slider", { name: "XW" })).toHaveValue("35");
  await expect(page.getByLabel("Edges")).toHaveValue("lines");
  expect((await saved()).data.equals(before.data)).toBe(true);
  await page.goBack();
  await expect(page.getByRole("heading", { name: "120-cell" })).toBeVisible();
  expect(await site.count("error")).toBe(0);
});

test("it opens dropped files, and saves their section", async ({ site, page }) => {
  await page.goto(`${site.url}?src=5-cell`);
  await expect.poll(() => site.count("load")).toBeGreaterThan(0);
  const contents = writeKnot(site).map((path) => readFileSync(path, "utf8"));
  await page.evaluate(([points = "", edges = ""]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([edges], "edges.csv"));
    dataTransfer.items.add(new File([points], "my #1 knot.csv"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, contents);
  await expect(page.getByRole("heading", { name: "my #1 knot.csv" })).toBeVisible();
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "OBJ" }).click();
  const wanted = site.command("slice", { src: "points.csv", edges: "edges.csv" }, "-o", "-");
  expect(readFileSync(await (await download).path())).toEqual(wanted);
});

test("the controls show what the data chose, and even out its units @cpu", async ({ site, page }) => {
  const field = Float32Array.from({ length: 4 ** 4 }, (_, at) =>
    Math.hypot(at >> 6, (at >> 4) & 3, (at >> 2) & 3),
  );
  site.write("grid.npy", npy(field, "<f4", [4, 4, 4, 4]));
  await page.goto(`${site.url}?src=grid.npy&origin=0,0,0,1000`);
  const at = page.getByRole("slider", { name: "At w" });
  await expect(page.getByRole("radio", { name: "Section" })).toBeChecked();
  expect(Number(await at.inputValue())).toBeCloseTo(1001.5);
  await page.getByRole("checkbox", { name: "Rescale" }).check();
  await expect(at).toHaveValue("0");
  await expect(page).toHaveURL(/rescale=true/);
});

test("a link sets settings and nothing else", async ({ site, page }) => {
  await page.goto(
    `${site.url}?src=5-cell&onload=document.title='run'&onfocusin=1&hidden&class=a&style=color:red&at=0`,
  );
  await expect
    .poll(() => page.locator("#view").evaluate((view) => view.getAttributeNames()))
    .toEqual(["id", "src", "edge-style", "at"]);
});

test("the reading is beside the pointer @webgpu", async ({ site, page }) => {
  await page.goto(`${site.url}?src=tesseract&at=0`);
  await expect.poll(() => site.count("load")).toBeGreaterThan(0);
  await page.mouse.move(280, 240);
  await expect(page.locator("#reading")).toContainText(/cell.*point/);
  const card = await page.locator("#reading").boundingBox();
  expect(card).toMatchObject({ x: 296, y: expect.closeTo(256, 0) });
});

test("nothing is wider than a phone @cpu", async ({ site, page }) => {
  await page.setViewportSize({ width: 340, height: 700 });
  await page.goto(site.url);
  await expect.poll(() => site.count("load")).toBeGreaterThan(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
  await page.getByRole("button", { name: "GLB" }).scrollIntoViewIfNeeded();
  await expect(page.locator("#view")).toBeInViewport();
});

test("a section that is asked for meets the data, and a control mends a bad link @cpu", async ({
  site,
  page,
}) => {
  writeKnot(site);
  await page.goto(`${site.url}?src=points.csv&edges=edges.csv&translate=0,0,0,1000`);
  await expect(page.getByRole("radio", { name: "Wireframe" })).toBeChecked();
  await page.getByText("Section", { exact: true }).first().click();
  await expect(page).toHaveURL(/at=(1000|999\.9)/);
  await page.goto(`${site.url}?src=tesseract&at=zz`);
  await expect.poll(() => site.count("error")).toBe(1);
  await page.getByRole("slider", { name: "At w" }).fill("0.25");
  await expect(page.getByRole("radio", { name: "Both" })).toBeChecked();
});
