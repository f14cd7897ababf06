import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Page } from "@playwright/test";
import { DIST, serveDirectory } from "./support/site";
import { expect, test, AppPage } from "./support/app";

test.use({ serviceWorkers: "allow" });

const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Modifies the page and the worker in `directory`, then runs `stamp-site.sh` to make a new build. */
function createNextBuild(directory: string): void {
  const findFile = (pattern: RegExp): string => readdirSync(directory).find((file) => pattern.test(file))!;
  const [worker, dictionary, world, loader] = [/^worker-.*\.js$/, /^dictionary-/, /^world-/, /^loader-/].map(findFile);
  const stem = worker.replace(".js", "");
  const unstamped = { [worker]: "worker.js", [`${stem}.wasm`]: "worker_bg.wasm", [dictionary]: "phrases.bin", [world]: "world.bin", [loader]: "loader.js" };
  for (const [from, to] of Object.entries(unstamped)) renameSync(`${directory}/${from}`, `${directory}/${to}`);
  writeFileSync(`${directory}/dictionary.br`, "");
  rmSync(`${directory}/offline.js`);
  appendFileSync(`${directory}/worker.js`, "\nself.isNextBuild = true;\n");
  const page = readFileSync(`${directory}/index.html`, "utf8").replace(stem, "UNSTAMPED_WORKER").replace(loader, "loader.js");
  writeFileSync(`${directory}/index.html`, page.replace("<title>", "<meta name=next-build><title>"));
  execFileSync(`${ROOT}/scripts/stamp-site.sh`, { env: { ...process.env, TRUNK_STAGING_DIR: directory, TRUNK_SOURCE_DIR: ROOT } });
}

/** Whether the page, and a worker that it starts now, are of the next build. */
async function detectNextBuild(page: Page): Promise<boolean[]> {
  await new AppPage(page).getButton("Learn").click();
  await expect(page.getByTestId("finding")).toContainText("neighbours");
  return [(await page.locator("meta[name=next-build]").count()) > 0, await page.workers().at(-1)!.evaluate(() => "isNextBuild" in self)];
}

test("an open tab keeps all files of its build, and the next visit loads the new build, even offline", async ({ page, context }, info) => {
  const directory = info.outputPath("site");
  cpSync(DIST, directory, { recursive: true });
  const { server, site } = await serveDirectory(directory);
  await page.goto(site);
  await page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
  const oldCaches = await page.evaluate(() => caches.keys());

  createNextBuild(directory);
  await page.reload();
  await expect.poll(() => page.evaluate(async () => (await navigator.serviceWorker.ready).waiting?.state)).toBe("installed");
  expect(await detectNextBuild(page)).toEqual([false, false]);

  server.close();
  server.closeAllConnections();
  const nextServiceWorker = context.serviceWorkers().at(-1)!;
  await page.close();
  await expect.poll(() => nextServiceWorker.evaluate(() => caches.keys())).not.toContain(oldCaches[0]);
  const nextPage = await context.newPage();
  await nextPage.goto(site);
  expect(await detectNextBuild(nextPage)).toEqual([true, true]);
});
