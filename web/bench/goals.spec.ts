/** Prints the element's size and times, with WebGPU on a software adapter and without it: `npm run bench`. */

import { chromium, expect, type Page } from "@playwright/test";
import { gzippedBytes, lattice, npy, test } from "../tests/support.js";

const STARTS = 5;
/** A scene plays for this long and for this many frames, at least. */
const PLAY = { ms: 3000, frames: 5 };
const SCENES: Record<string, string>[] = [
  { src: "tesseract" },
  { src: "120-cell" },
  { src: "120-cell", at: "0.3" },
  { src: "lattice:20" },
  { src: "lattice:40" },
];
const BOX = { style: "width: 960px; height: 540px" };

const median = (numbers: number[]) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? Number.NaN;

function print(what: string, figure: number, unit = "ms"): void {
  const path = test.info().project.name;
  console.log(
    `\n${path.padEnd(7)}${what.padEnd(68)}${figure.toFixed(figure < 100 ? 1 : 0).padStart(7)} ${unit}`,
  );
}

/** Resolves to the time of the element's next `load`, on a clock that workers share. */
function loaded(): Promise<number> {
  return new Promise((resolve, reject) => {
    document.addEventListener(
      "load",
      ({ target }) => {
        if ((target as Element).localName === "hyper-slice")
          resolve(performance.timeOrigin + performance.now());
      },
      true,
    );
    document.addEventListener("error", (event) => reject((event as unknown as CustomEvent).detail), true);
  });
}

/** How long a load takes, and the longest that the page's thread lets a timer wait meanwhile. */
async function timeLoad(page: Page, what: string, start: () => Promise<unknown>): Promise<void> {
  const watch = await page.evaluateHandle(() => {
    const [startMs, count] = [performance.now(), window.events.length];
    const run = async () => {
      let [lastMs, longestMs] = [startMs, 0];
      while (window.events.length === count) {
        await new Promise((resume) => setTimeout(resume));
        [lastMs, longestMs] = [performance.now(), Math.max(longestMs, performance.now() - lastMs)];
      }
      return { loadMs: lastMs - startMs, longestMs, event: window.events.at(-1) };
    };
    return { done: run() };
  });
  await start();
  const { loadMs, longestMs, event } = await watch.evaluate(({ done }) => done);
  expect(event).toEqual({ type: "load" });
  print(`10M edges from ${what}: first picture`, loadMs);
  print(`10M edges from ${what}: longest hold of the page's thread`, longestMs);
}

test("size @cpu", () =>
  print("hyperslice.js and hyperslice.wasm, gzipped (goal 900)", gzippedBytes() / 1000, "kB"));

test("first picture", async ({ site, launchOptions }) => {
  const element = `<hyper-slice src="tesseract" style="${BOX.style}"></hyper-slice>`;
  const script = `<script>window.shown = (${loaded})()</script><script type="module" src="hyperslice.js"></script>`;
  site.write("first.html", `<!doctype html>${script}${element}`);
  const times = [];
  for (let start = 0; start < STARTS; start++) {
    // A new browser has compiled neither the wasm nor a shader.
    const browser = await chromium.launch(launchOptions);
    const page = await browser.newPage();
    await page.goto(`${site.url}first.html`);
    const shownMs = await page.evaluate<number>("window.shown");
    const downloadedMs = await page.workers()[0]?.evaluate(() => {
      const [wasm] = performance.getEntriesByType("resource") as PerformanceResourceTiming[];
      return performance.timeOrigin + (wasm?.responseEnd ?? Number.NaN);
    });
    times.push(shownMs - (downloadedMs ?? Number.NaN));
    await browser.close();
  }
  print(`tesseract, from the download to the picture, median of ${STARTS} browsers`, median(times));
});

test("ten million edges", async ({ site, page }) => {
  await site.show({ src: "5-cell", ...BOX });
  const mesh = await page.evaluateHandle(lattice, 40);
  await timeLoad(page, "typed arrays", () =>
    mesh.evaluate((mesh) => void Object.assign(window.view, { mesh })),
  );

  const { vertices, edges = new Uint32Array() } = lattice(40);
  site.write("points.npy", npy(vertices, "<f4", [vertices.length / 4, 4]));
  site.write("edges.npy", npy(edges, "<u4", [edges.length / 2, 2]));
  await site.show({ src: "5-cell", ...BOX });
  await timeLoad(page, ".npy files", () => site.set({ src: "points.npy", edges: "edges.npy" }));
});

test("frames", async ({ site, page }) => {
  for (const scene of SCENES) {
    await site.show({ ...scene, ...BOX, rotate: "xw=20,yw=35", spin: "xw=10" });
    const frameMs = await page.evaluate(async ({ ms, frames }) => {
      const picture = async () => {
        for (const { pictures } = window; window.pictures === pictures; ) {
          await new Promise(requestAnimationFrame);
        }
        return [performance.now(), window.pictures] as const;
      };
      const [startMs, first] = await picture();
      for (;;) {
        const [nowMs, last] = await picture();
        if (nowMs - startMs >= ms && last - first >= frames) return (nowMs - startMs) / (last - first);
      }
    }, PLAY);
    print(`a frame of ${scene.src}${scene.at ? ", cut" : ""} at 960×540`, frameMs);
  }
});
