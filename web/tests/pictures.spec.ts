/** What the element draws, against the command. */

import { expect } from "@playwright/test";
import type { Format } from "../src/hyperslice.js";
import { fault } from "./alike.js";
import { knot, serve, test, writeKnot } from "./support.js";

const SCENES: Record<string, string>[] = [
  { src: "tesseract" },
  { src: "120-cell", at: "0.3", rotate: "xw=20" },
  { src: "600-cell", at: "1.1", show: "wire,slice", turn: "xw=12,yw=7", background: "white" },
  { src: "lattice:7", style: "density", rotate: "xw=20,yw=35" },
  { src: "hopf:40,60", style: "lines", eye: "0,0,0,1.3", orbit: "24,30", zoom: "1.2" },
  { src: "hypercube:5", coxeter: "" },
  { src: "24-cell", axes: "", at: "0.2" },
];

test("pictures are the command's, on the path that the browser has", async ({ site }, { project }) => {
  for (const scene of SCENES) {
    await site.show(scene);
    await site.expectPicture(scene);
    expect(await site.page.evaluate(() => window.view.renderer)).toBe(project.name);
  }
});

test("a shift of colour by 3% is not the command's picture @cpu", ({ site }) => {
  for (const scene of SCENES) {
    const wanted = site.picture(scene);
    const shifted = wanted.data.map((level, place) => (place % 4 === 1 ? Math.round(0.97 * level) : level));
    expect(fault(wanted, wanted)).toBeUndefined();
    expect(fault({ ...wanted, data: Buffer.from(shifted) }, wanted)).toContain("channel 1");
  }
});

const EFFECTS = {
  src: "tesseract",
  glass: "0.2",
  show: "wire,slice",
  "section-opacity": "0.5",
  rotate: "xw=25",
};

test("glass and a translucent section come from the passes @webgpu", async ({ site }) => {
  await site.show(EFFECTS);
  await site.expectPicture(EFFECTS);
  await expect(site.view.locator("[part=notice]")).toBeEmpty();
  await site.set({ backend: "cpu" });
  await expect(site.view.locator("[part=notice]")).toContainText("glass");
});

test("without WebGPU the rest is drawn, and what is left out is named @cpu", async ({ site, page }) => {
  await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "gpu"));
  await site.show(EFFECTS);
  await expect(site.view.locator("[part=notice]")).toContainText(/WebGPU.*glass, a translucent section/);
  await page.addStyleTag({ content: "hyper-slice::part(notice) { display: none }" });
  await site.expectPicture({ src: "tesseract", show: "wire,slice", rotate: "xw=25" });
  await site.set({ backend: "gpu" });
  await expect(site.view.locator("[part=error]")).toContainText("needs WebGPU");
});

test("attributes take effect as they change, and nothing is fetched again", async ({ site, page }) => {
  writeKnot(site);
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  const scene = { src: "points.csv", edges: "edges.csv" };
  await site.show(scene);
  await site.set({ values: "speed", turn: "xw=30", "edge-style": "lines" });
  await site.expectPicture({ ...scene, values: "speed", turn: "xw=30", style: "lines" });
  await site.set({ turn: null, "edge-style": null, radius: "3" });
  await site.expectPicture({ ...scene, values: "speed", radius: "3" });
  expect(fetched.filter((url) => url.endsWith(".csv"))).toHaveLength(2);
  expect(await site.count("load")).toBe(1);

  await site.set({ src: "16-cell", edges: null, values: null, radius: null, at: "0.2" });
  await site.expectPicture({ src: "16-cell", at: "0.2" });
  expect(await site.count("load")).toBe(2);
});

test("a scene file on another origin finds its files beside it", async ({ site }) => {
  writeKnot(site, "models/data");
  site.write("models/heat.csv", ["heat", ...knot().points.map(([, y]) => y)].join("\n"));
  const tables = 'input = "../data/points.csv"\nedges = "../data/edges.csv"\nvalues = "../heat.csv:heat"';
  site.write("models/scenes/knot.toml", `[mesh.knot]\n${tables}\n[camera3]\norbit = [60, 10]\n`);
  const other = await serve(site.folder);
  await site.show({ src: `${other.url}models/scenes/knot.toml?version=2`, zoom: "0.9" });
  await site.expectPicture({ src: "models/scenes/knot.toml", zoom: "0.9" });
  other.close();
});

test("typed arrays draw as their tables do, even if set before the element is defined", async ({
  site,
  page,
}) => {
  writeKnot(site);
  const { points, edges } = knot();
  const vertices = points.flatMap((point) => point.slice(0, 4));
  const mesh = `{ vertices: new Float64Array([9, ${vertices}]).subarray(1), edges: new Uint16Array([${edges}]),
    values: new Float32Array([${points.map((point) => point[4])}]) }`;
  await site.open(
    `<hyper-slice label="speed"></hyper-slice><script>document.querySelector("hyper-slice").mesh = ${mesh}</script>`,
  );
  await site.expectPicture({ src: "points.csv", edges: "edges.csv", values: "speed" });

  const error = site.view.locator("[part=error]");
  await page.evaluate(() => Object.assign(window.view, { mesh: { vertices: new Float32Array(9) } }));
  await expect(error).toHaveText("vertices: 9 numbers do not make rows of 4");
  await page.evaluate(() => {
    window.view.mesh = { vertices: Float32Array.of(0, 0, 0, 0, 1, 1, 1, 1), edges: Int32Array.of(0, 7) };
  });
  await expect(error).toContainText(/edges.*7/);
});

test("a bad file or attribute shows its message as text, until it is mended", async ({ site, page }) => {
  site.write("short.off", "4OFF\n3 1 3 0\n0 0 0 0\n1 0 oops 0\n0 1 0 0\n3 0 1 2\n");
  const error = site.view.locator("[part=error]");
  await site.show({ src: "missing.off" });
  await expect(error).toHaveText("missing.off: there is no such file");
  await site.set({ src: "short.off" });
  await expect(error).toContainText(/short.off: line 4.*oops/);
  await site.set({ src: "tessaract" });
  await expect(error).toContainText("the shapes are");
  await site.set({ src: "lattice:90" });
  await expect(error).toContainText("memory");
  await site.set({ src: "tesseract", at: "<b>half</b>" });
  await expect(error).toHaveText('at="<b>half</b>": `<b>half</b>` is not a finite number');
  const last = await page.evaluate(() => window.events.at(-1));
  expect(last).toEqual({ type: "error", detail: { message: await error.textContent() } });
  expect([await site.count("error"), await site.count("load")]).toEqual([5, 0]);

  await site.set({ at: "0.25" });
  await site.expectPicture({ src: "tesseract", at: "0.25" });
  expect(await site.count("load")).toBe(1);
});

test("saved sections are the command's, byte for byte", async ({ site, page }) => {
  const scene = { src: "24-cell", at: "0.25", translate: "1,2,3,0" };
  await site.show(scene);
  const saved = (format: Format) =>
    page.evaluate(
      async (format) => [...new Uint8Array(await (await window.view.toBlob(format)).arrayBuffer())],
      format,
    );
  for (const format of ["obj", "stl", "csv"] as const) {
    expect(Buffer.from(await saved(format))).toEqual(site.command("slice", { ...scene, format }, "-o", "-"));
  }
  expect(Buffer.from(await saved("svg")).toString()).toContain("<polygon");
});

test("a column can follow a query @cpu", async ({ site }) => {
  writeKnot(site);
  site.write(
    "both.csv",
    ["kind,mass", ...knot().points.map(([, y = 0]) => `${y > 0 ? "up" : "down"},${y}`)].join("\n"),
  );
  await site.show({
    src: "points.csv?until=10:30",
    edges: "edges.csv?a=http://b",
    values: "both.csv?v=1:kind",
  });
  await site.expectPicture({ src: "points.csv", edges: "edges.csv", values: "both.csv:kind" });
});

test("a new source does not wait for the download of the last @cpu", async ({ site, page }) => {
  await page.context().route("**/slow.csv", () => {});
  const asked = page.context().waitForEvent("request", (request) => request.url().endsWith("slow.csv"));
  await site.open('<hyper-slice src="slow.csv"></hyper-slice>', { waits: false });
  await asked;
  await site.set({ src: "tesseract" });
  await site.expectPicture({ src: "tesseract" });
  expect([await site.count("error"), await site.count("load")]).toEqual([0, 1]);
  await site.set({ at: "half" });
  await expect.poll(() => site.count("error")).toBe(1);
  await site.set({ at: "0" });
  await expect.poll(() => site.count("load")).toBe(2);
});

test("a saved file has the size that was just set, and tells if it is empty @cpu", async ({ site, page }) => {
  await site.open(
    '<hyper-slice src="5-cell" translate="0,0,0,9" size="300x200" style="width: fit-content; height: auto">',
  );
  const found = await page.evaluate(async () => {
    const widthAt = async (size: string) => {
      window.view.setAttribute("size", size);
      return (await createImageBitmap(await window.view.toBlob())).width;
    };
    const shown = await widthAt("400x200");
    window.view.hidden = true;
    const hidden = await widthAt("500x200");
    await window.view.toBlob("stl");
    return [shown, hidden, window.view.warnings];
  });
  expect(found).toEqual([400, 500, [expect.stringContaining("is empty")]]);
});

test("every coordinate of a typed array is kept @cpu", async ({ site, page }) => {
  const rows = Array.from({ length: 40 }, (_, row) => [
    row,
    ...[1, 2, 3, 4].map((rate) => 20 * Math.sin(rate * row)),
  ]);
  site.write("rows.csv", rows.join("\n"));
  await site.show({ src: "tesseract" });
  await page.evaluate((rows) => {
    window.view.mesh = { vertices: Float64Array.from(rows.flat()), dimension: 5 };
  }, rows);
  await site.expectPicture({ src: "rows.csv", columns: "1,2,3,4,5" });
});
