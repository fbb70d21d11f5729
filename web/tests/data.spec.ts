/** Data as people have it, and the settings that go with each kind, against the command. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { knot, npy, test, WEB } from "./support.js";

test("a grid shows its level sets, and reads them again when `iso` changes", async ({ site, page }) => {
  const [side, steps] = [13, 7];
  // A ball that grows with time, which is the first axis.
  const field = Float32Array.from({ length: steps * side ** 3 }, (_, at) => {
    const [x = 0, y = 0, z = 0] = [0, 1, 2].map((axis) => (Math.floor(at / side ** axis) % side) - 6);
    return Math.hypot(x, 1.3 * y, z) - 0.4 * Math.floor(at / side ** 3);
  });
  site.write("ball.npy", npy(field, "<f4", [steps, side, side, side]));
  const grid = { src: "ball.npy", layout: "tzyx", spacing: "2,2,2,3600", origin: "5e5,4e6,0,0", at: "9000" };
  await site.show(grid);
  await site.expectPicture(grid);
  expect((await page.evaluate(() => window.view.warnings)).join()).toContain("iso");
  await site.set({ iso: "2", plane: "z=12" });
  await site.expectPicture({ ...grid, iso: "2", plane: "z=12" });
});

test("NumPy tables in unequal units, far from the origin, keep their precision", async ({ site }) => {
  const { points, edges } = knot();
  const [units, origin] = [
    [300, 300, 0.01, 3600],
    [5e5, 4.2e6, 1200, 1.7e9],
  ];
  const far = points.flatMap((point) =>
    units.map((unit, axis) => (origin[axis] ?? 0) + unit * (point[axis] ?? 0)),
  );
  site.write("track.npy", npy(Float64Array.from(far), "<f8", [points.length, 4]));
  site.write("edges.npy", npy(BigInt64Array.from(edges.flat(), BigInt), "<i8", [edges.length, 2]));
  const track = { src: "track.npy", edges: "edges.npy" };
  await site.show(track);
  await site.expectPicture(track);
  await site.set({ rescale: "", turn: "xw=30" });
  await site.expectPicture({ ...track, rescale: "", turn: "xw=30" });
});

test("classes have their legend, with axes and a caption", async ({ site }) => {
  const rows = knot().points.map((point, row) => [...point.slice(0, 4), ["oak", "élm", "ash"][row % 3]]);
  site.write("trees.csv", ["height (m),girth,age,Température,species", ...rows].join("\n"));
  const scene = { src: "trees.csv", values: "species", rescale: "", axes: "", caption: "Trees" };
  await site.show({ ...scene, style: "width: 480px; height: 300px" });
  await site.expectPicture(scene, "480x300");
  await site.set({ axes: null, caption: null, "color-bar": "false" });
  await site.expectPicture(
    { src: "trees.csv", values: "species", rescale: "", "color-bar": "false" },
    "480x300",
  );
});

const CELLS = { src: "wythoff:x4x3o3o", first: "cell", shrink: "0.7" };

test("shrunken cells follow the turn", async ({ site }) => {
  await site.show(CELLS);
  await site.expectPicture(CELLS);
  await site.set({ cells: "back" });
  for (let press = 0; press < 5; press++) await site.view.press("Shift+ArrowRight");
  await site.view.blur();
  await site.expectPicture({ ...CELLS, ...(await site.settings()) });
});

test("shrunken cells curve, though not in an SVG @webgpu", async ({ site, page }) => {
  await site.show({ ...CELLS, projection: "stereographic" });
  await site.expectPicture({ ...CELLS, projection: "stereographic" });
  await expect(page.evaluate(() => window.view.toBlob("svg"))).rejects.toThrow("save a PNG");
});

test("without WebGPU what would curve is drawn straight, and says so @cpu", async ({ site, page }) => {
  await site.show({ ...CELLS, projection: "stereographic" });
  const notice = site.view.locator("[part=notice]");
  await expect(notice).toContainText("the curving of shrunken cells");
  await page.addStyleTag({ content: "hyper-slice::part(notice) { display: none }" });
  await site.expectPicture(CELLS);
  await site.set({ projection: null, bend: "elliptic" });
  await site.expectPicture(CELLS);
  await site.set({ shrink: null, show: "wire,slice" });
  await expect(notice).toContainText("a section under world bending");
  await site.expectPicture({ src: CELLS.src, first: "cell", show: "wire,slice" });
});

test("a scene file's bodies fall as they do for the command", async ({ site, page }) => {
  site.write("tumble.toml", readFileSync(join(WEB, "../examples/tumble.toml")));
  await page.emulateMedia({ reducedMotion: "reduce" });
  await site.show({ src: "tumble.toml", time: "0.8" });
  await site.expectPicture({ src: "tumble.toml", time: "0.8", unset: "frames" });
  await site.view.press("Space");
  await expect.poll(async () => Number((await site.settings()).time)).toBeGreaterThan(1);
  expect(await site.count("error")).toBe(0);
});
