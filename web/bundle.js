// Makes dist/ from the sources and from what wasm-bindgen has left in build/.

import { execSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import { build } from "esbuild";

/** @type {import("esbuild").BuildOptions} */
const common = { bundle: true, minify: true, target: "es2022", format: "esm", logLevel: "warning" };

rmSync("dist", { recursive: true, force: true });
// The worker travels inside the element's script as text.
await build({ ...common, format: "iife", entryPoints: ["src/worker/main.ts"], outfile: "build/worker.txt" });
await build({ ...common, entryPoints: ["src/hyperslice.ts"], outdir: "dist", loader: { ".css": "text" } });
await build({ ...common, entryPoints: ["demo/demo.ts", "demo/demo.css"], outdir: "dist" });
execSync("tsc -p tsconfig.types.json", { stdio: "inherit" });

for (const [from, to] of Object.entries({
  "build/engine_bg.wasm": "hyperslice.wasm",
  "build/types/hyperslice.d.ts": "hyperslice.d.ts",
  "build/types/types.d.ts": "types.d.ts",
  "demo/index.html": "index.html",
  "../LICENSE-APACHE": "LICENSE-APACHE",
  "../LICENSE-MIT": "LICENSE-MIT",
})) {
  copyFileSync(from, `dist/${to}`);
}
