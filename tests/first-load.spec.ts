import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";

test("the sample is displayed after a download of about 1.2 MB", { tag: "@release" }, async ({ page }) => {
  const bodies: Promise<Buffer>[] = [];
  page.on("response", (response) => void (/worker-|^blob:/.test(response.url()) || bodies.push(response.body())));
  // The sample must not need the worker.
  await page.route(/worker-/, () => {});
  await page.goto(String(process.env.SITE));
  await expect(page.getByTestId("majority-vote/follower/f1")).toBeVisible();
  const byteCount = (await Promise.all(bodies)).reduce((sum, body) => sum + gzipSync(body).length, 0);
  console.log(`first load: ${byteCount} bytes gzipped`);
  expect(byteCount).toBeLessThan(1_250_000);
});
