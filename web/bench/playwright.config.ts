import { defineConfig } from "@playwright/test";
import tests from "../playwright.config.js";

export default defineConfig(tests, {
  testDir: ".",
  outputDir: "../test-results",
  timeout: 600_000,
  reporter: "dot",
});
