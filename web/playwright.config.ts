import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const executablePath =
  process.env.CHROMIUM ?? execSync("command -v chromium || command -v google-chrome").toString().trim();
const WEBGPU = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];

export default defineConfig({
  testDir: "tests",
  workers: 1,
  forbidOnly: true,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  projects: [
    { name: "webgpu", grepInvert: /@cpu/, use: { launchOptions: { executablePath, args: WEBGPU } } },
    // The browser then has `navigator.gpu`, and no adapter.
    {
      name: "cpu",
      grepInvert: /@webgpu/,
      use: { launchOptions: { executablePath, args: ["--disable-gpu"] } },
    },
  ],
});
