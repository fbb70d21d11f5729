/** What `npm pack` gives, installed as a user would. */

import { execSync } from "node:child_process";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { build, createServer } from "vite";
import { gzippedBytes, serve, test, WEB } from "./support.js";

const ELEMENT = '<body style="margin: 0"><hyper-slice src="24-cell" at="0.3" size="240x180"></hyper-slice>';
const SCRIPT = `import { HyperSlice, type Probe } from "hyperslice";
const view = document.querySelector("hyper-slice");
view?.addEventListener("probe", ({ detail }) => detail satisfies Probe | null);
// @ts-expect-error A mesh needs its vertices.
if (view && !(view instanceof HyperSlice)) document.createElement("hyper-slice").mesh = {};
`;

test("the download is at most 1,800 kB @cpu", () => {
  expect(gzippedBytes()).toBeLessThanOrEqual(1_800_000);
});

test("the package works from another origin, through Vite, with its types and in Node @cpu", async ({
  site,
  page,
}) => {
  const run = (command: string) => execSync(command, { cwd: site.folder, stdio: "pipe" }).toString().trim();
  const visit = async (url: string) => {
    await page.goto(url);
    await site.expectPicture({ src: "24-cell", at: "0.3" });
  };
  site.write("package.json", '{ "type": "module" }');
  run(`npm install --offline --no-audit --no-fund ./${run(`npm pack --silent ${JSON.stringify(WEB)}`)}`);

  const cdn = await serve(join(site.folder, "node_modules"));
  site.write(
    "plain.html",
    `<script type="module" src="${cdn.url}hyperslice/dist/hyperslice.js"></script>${ELEMENT}`,
  );
  await visit(`${site.url}plain.html`);
  cdn.close();

  site.write("main.ts", SCRIPT);
  site.write("index.html", `<script type="module" src="./main.ts"></script>${ELEMENT}`);
  run("tsc --ignoreConfig --noEmit --strict --module nodenext main.ts");
  expect(run(`node -e 'import("hyperslice").then((module) => console.log(Object.keys(module)))'`)).toContain(
    "HyperSlice",
  );

  const config = { root: site.folder, configFile: false, logLevel: "error" } as const;
  await build({ ...config, base: "/built/", build: { outDir: "built" } });
  await visit(`${site.url}built/`);
  const vite = await (await createServer({ ...config, server: { host: "127.0.0.1", port: 0 } })).listen();
  await visit(`http://127.0.0.1:${(vite.httpServer?.address() as AddressInfo | undefined)?.port}/`);
  await vite.close();
});
