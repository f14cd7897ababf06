import { defineConfig } from "@playwright/test";
import { IS_RELEASE } from "./support/build";

export default defineConfig({
  globalSetup: "./support/site.ts",
  // Most assertions wait for a computation in the unoptimised site, on a core that other tests share.
  timeout: 600_000,
  expect: { timeout: 120_000 },
  fullyParallel: true,
  workers: "100%",
  grepInvert: IS_RELEASE ? undefined : /@release/,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    // The service worker copies the whole site in each test. The specs that depend on it allow it.
    serviceWorkers: "block",
    locale: "en-US",
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: process.env.CHROMIUM },
  },
});
