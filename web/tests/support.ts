/** A server for dist/ and the tests' own files, pages with an element on them, and the command as the oracle. */

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, extname, join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { PNG } from "pngjs";
import type { HyperSlice, MeshArrays, Numbers } from "../src/hyperslice.js";
import { fault } from "./alike.js";

export const WEB = resolve(import.meta.dirname, "..");
const COMMAND = process.env.HYPERSLICE ?? join(WEB, "../target/debug/hyperslice");
const TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".wasm": "application/wasm",
};

declare global {
  interface Window {
    view: HyperSlice;
    events: { type: string; detail?: { message?: string } | null }[];
    /** The pictures that have been put on a canvas. */
    pictures: number;
  }
}

/** Serves the first of the folders that has a file, to any origin. */
export async function serve(...folders: string[]): Promise<{ url: string; close(): void }> {
  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url ?? "", "http://localhost").pathname).replace(
      /\/$/,
      "/index.html",
    );
    for (const folder of folders) {
      try {
        const body = readFileSync(join(folder, path));
        const type = TYPES[extname(path)] ?? "application/octet-stream";
        return void response
          .writeHead(200, { "content-type": type, "access-control-allow-origin": "*" })
          .end(body);
      } catch {}
    }
    response.writeHead(404, { "access-control-allow-origin": "*" }).end();
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, close: () => server.close() };
}

export class Site {
  constructor(
    readonly page: Page,
    readonly folder: string,
    readonly url: string,
  ) {}

  get view(): Locator {
    return this.page.locator("hyper-slice").first();
  }

  write(name: string, content: string | Uint8Array): string {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  /** Opens a page with this body, and waits for its first element to load or fail. */
  async open(body: string, { waits = true } = {}): Promise<void> {
    const style = "body { margin: 0 } hyper-slice { width: 240px; height: 180px }";
    const head = `<!doctype html><style>${style}</style><script type="module" src="hyperslice.js"></script>`;
    this.write("page.html", head + body);
    await this.page.goto(`${this.url}page.html`);
    await this.page.evaluate(() => {
      window.view = document.querySelector("hyper-slice") as HyperSlice;
    });
    if (waits)
      await this.page.waitForFunction(() => window.events.some(({ type }) => /load|error/.test(type)));
  }

  /** One element with these attributes. */
  show(attributes: Record<string, string>): Promise<void> {
    const spelled = Object.entries(attributes).map(([key, value]) => `${key}="${value}"`);
    return this.open(`<hyper-slice ${spelled.join(" ")}></hyper-slice>`);
  }

  set(attributes: Record<string, string | null>): Promise<void> {
    return this.view.evaluate((view, attributes) => {
      for (const [key, value] of Object.entries(attributes)) {
        if (value === null) view.removeAttribute(key);
        else view.setAttribute(key, value);
      }
    }, attributes);
  }

  settings(): Promise<Record<string, string>> {
    return this.view.evaluate(async (view: HyperSlice) => view.toBlob().then(() => view.settings));
  }

  count(type: string): Promise<number> {
    return this.page.evaluate((type) => window.events.filter((event) => event.type === type).length, type);
  }

  async picturesWithin(milliseconds: number): Promise<number> {
    const before = await this.page.evaluate(() => window.pictures);
    await this.page.waitForTimeout(milliseconds);
    return (await this.page.evaluate(() => window.pictures)) - before;
  }

  /** Runs the command in the site's folder. */
  command(verb: string, { src = "", ...settings }: Record<string, string>, ...more: string[]): Buffer {
    const flags = Object.entries(settings).map(([key, value]) => `--${key}${value && "="}${value}`);
    return execFileSync(COMMAND, [verb, src, ...flags, ...more], { cwd: this.folder, stdio: "pipe" });
  }

  /** The command's. */
  picture(settings: Record<string, string>, size = "240x180"): PNG {
    this.command("render", { size, ...settings }, "-o", "wanted.png");
    return PNG.sync.read(readFileSync(join(this.folder, "wanted.png")));
  }

  /** What is on the screen must become the command's picture. Both are left in the site's folder. */
  async expectPicture(settings: Record<string, string>, size?: string, view = this.view): Promise<void> {
    const wanted = this.picture(settings, size);
    const shown = async () => PNG.sync.read(await view.screenshot({ path: join(this.folder, "shown.png") }));
    await expect.poll(async () => fault(await shown(), wanted), JSON.stringify(settings)).toBeUndefined();
  }
}

function record(): void {
  [window.events, window.pictures] = [[], 0];
  for (const type of ["load", "error", "probe"]) {
    const keep = (event: Event) => {
      if ((event.target as Element).localName !== "hyper-slice") return;
      window.events.push({ type, detail: (event as CustomEvent).detail });
    };
    document.addEventListener(type, keep, { capture: true });
  }
  const { clearRect } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.clearRect = function (...rectangle) {
    window.pictures += 1;
    clearRect.apply(this, rectangle);
  };
}

export const test = base.extend<{ site: Site }>({
  site: async ({ page }, use, { outputDir }) => {
    mkdirSync(outputDir, { recursive: true });
    const server = await serve(outputDir, join(WEB, "dist"));
    const uncaught: Error[] = [];
    page.on("pageerror", (error) => uncaught.push(error));
    await page.addInitScript(record);
    await use(new Site(page, outputDir, server.url));
    server.close();
    expect(uncaught).toEqual([]);
  },
});

/** A grid of side⁴ vertices and its edges. It can run in the page. */
export function lattice(side: number): MeshArrays {
  const [vertices, edges] = [new Float32Array(4 * side ** 4), new Uint32Array(8 * side ** 3 * (side - 1))];
  for (let vertex = 0, end = 0; vertex < side ** 4; vertex++) {
    for (let axis = 0, stride = 1; axis < 4; axis++, stride *= side) {
      const step = Math.floor(vertex / stride) % side;
      vertices[4 * vertex + axis] = step;
      if (step + 1 < side) {
        edges[end++] = vertex;
        edges[end++] = vertex + stride;
      }
    }
  }
  return { vertices, edges };
}

/** An array as `numpy.save` writes it. */
export function npy(numbers: Numbers, descr: string, shape: number[]): Buffer {
  const header = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${shape.join(", ")},), }`;
  const bytes = new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength);
  return Buffer.concat([Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header.padEnd(117)}\n`, "latin1"), bytes]);
}

/** What a page downloads for the element. */
export function gzippedBytes(): number {
  const gzipped = (name: string) => gzipSync(readFileSync(join(WEB, "dist", name))).length;
  return gzipped("hyperslice.js") + gzipped("hyperslice.wasm");
}

/** A closed curve far from the origin, with a column of values. */
export function knot(count = 60): { points: number[][]; edges: number[][] } {
  const angles = Array.from({ length: count }, (_, step) => (2 * Math.PI * step) / count);
  return {
    points: angles.map((t) => [
      500 + Math.cos(2 * t),
      Math.sin(2 * t),
      Math.cos(3 * t),
      Math.sin(3 * t),
      40 * t,
    ]),
    edges: angles.map((_, step) => [step, (step + 1) % count]),
  };
}

export function writeKnot(site: Site, folder = "."): string[] {
  const { points, edges } = knot();
  return [
    site.write(`${folder}/points.csv`, ["x,y,z,w,speed", ...points].join("\n")),
    site.write(`${folder}/edges.csv`, edges.join("\n")),
  ];
}
