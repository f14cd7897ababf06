import { cpSync, readFileSync, writeFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { DIST, listen, serveDirectory } from "./support/site";
import { expect, POSTS, test, AppPage } from "./support/app";

test.use({ serviceWorkers: "allow" });

const MARKER = /zqmark|ゼットキュー/i;
const users = Array.from({ length: 120 }, (_, user) => `zqmark${user}`);
const FILES = {
  edges: "source,target\n" + users.flatMap((user, index) => [1, 2, 4].map((step) => `${user},${users[(index + step) % 120]}\n`)).join("") + "zqmark0,zqmark0\n",
  labels: "user,area\n" + users.slice(0, 100).map((user, index) => `${user},${index < 50 ? 13113 : 27127}\n`).join("") + "zqmark101,ゼットキュー市\n",
  posts: POSTS.replaceAll("writer", "zqmark").replaceAll("なう", "でゼットキュー"),
};

const POPULATION = "code,zqmark population\n13113,240000\n27127,140000\n";

/** Returns the contents of all the origin's storage as text. */
function readAllStorage(page: Page): Promise<string> {
  return page.evaluate(async () => {
    const parts = [JSON.stringify([{ ...localStorage }, { ...sessionStorage }, document.cookie, history.state, window.name, document.title])];
    for (const name of await caches.keys()) {
      const cache = await caches.open(name);
      for (const request of await cache.keys()) parts.push(name, request.url, await (await cache.match(request))!.text());
    }
    const files = await Array.fromAsync((await navigator.storage.getDirectory()).keys());
    if (files.length + (await indexedDB.databases()).length > 0) throw new Error("the origin private file system or IndexedDB is not empty");
    return parts.join("\n");
  });
}

function waitForServiceWorker(page: Page): Promise<unknown> {
  return page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
}

/** Opens each panel, and presses every button in it that saves a file. */
async function exerciseAllFeatures(app: AppPage): Promise<string> {
  const { page } = app;
  let downloadedText = "";
  await app.runEvaluation(app.getButton("Whole study"));
  await page.getByTestId("map").getByRole("searchbox").fill("zqmark");
  for (const panel of await page.locator(".panels nav button").all()) {
    await panel.click();
    const name = await panel.innerText();
    if (name === "Why this estimate") {
      await page.getByTestId("cases").getByRole("searchbox").fill("1");
      await expect(page.getByTestId(/^explain-/).first()).toBeVisible();
    }
    for (const button of await page.locator(".panels .export .downloads button").all()) downloadedText += await app.downloadFile(button);
  }
  for (const format of ["SVG", "PNG"]) await app.downloadFile(page.getByTestId("map").getByText(format));

  await page.getByTestId("population-file").setInputFiles({ name: "zqmark.csv", mimeType: "text/csv", buffer: Buffer.from(POPULATION) });
  await app.runLocate();
  await page.getByTestId("play").click();
  await page.getByTestId("cases").getByRole("searchbox").fill("1");
  for (const button of await page.locator(".answers .export .downloads button").all()) downloadedText += await app.downloadFile(button);
  await page.getByTestId("map").getByText("Figure…").click();
  await page.getByRole("dialog").getByLabel("Title").fill("zqmark");
  expect(String(await app.downloadFile(page.getByRole("dialog").getByText("SVG")))).toMatch(MARKER);
  await page.keyboard.press("Escape");
  await page.getByTestId("embed").click();
  expect((await page.getByTestId("link").inputValue()) + (await page.getByTestId("snippet").inputValue())).not.toMatch(MARKER);
  await page.keyboard.press("Escape");
  return downloadedText;
}

test("no marker appears in a request, a URL, storage or the console, and Clear data removes all markers", async ({ app, page, context }) => {
  const observedText: string[] = [];
  context.on("request", (request) => observedText.push(request.url(), request.postData() ?? "", JSON.stringify(request.headers())));
  context.on("console", (message) => observedText.push(message.text()));
  page.on("framenavigated", (frame) => observedText.push(frame.url()));
  await waitForServiceWorker(page);

  await page.getByLabel("Learned").check();
  for (const tab of ["Homes", "Posts"]) {
    await app.openTab(tab);
    await app.setInputFile("edges", "zqmark-unreadable.csv", "zqmark\0\0\0\0\0\0");
    await expect(page.getByRole("alert")).toContainText("zqmark");
    for (const [kind, content] of Object.entries(FILES)) await app.setInputFile(kind, `zqmark-${kind}.csv`, content);
    // Positive control: the downloads contain the markers.
    expect(await exerciseAllFeatures(app)).toMatch(MARKER);
  }
  await app.getButton("Learn").click();
  await expect(page.getByTestId("finding")).toContainText("neighbours");

  const storage = await readAllStorage(page);
  expect(storage).toContain("dictionary-");
  expect(observedText.join("\n")).toContain("dictionary-");
  expect([storage, decodeURIComponent(page.url()), ...observedText].filter((text) => MARKER.test(text))).toEqual([]);

  await app.openTab("Posts");
  const closed = page.workers().map((worker) => worker.waitForEvent("close"));
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByTestId("clear").click();
  await Promise.all(closed);
  for (const tab of ["Posts", "Homes"]) {
    await app.openTab(tab);
    await expect(page.getByTestId("data-shown")).toContainText("Synthetic data");
    expect(await page.content()).not.toMatch(MARKER);
  }
});

test("the content security policy blocks cross-origin requests from the page and every worker", { tag: "@noisy" }, async ({ app, page, browser }) => {
  const requestedPaths: string[] = [];
  const { server, origin } = await listen((request, response) => {
    requestedPaths.push(String(request.url));
    response.writeHead(200, { "access-control-allow-origin": "*" }).end();
  });
  const tryFetch = (url: string) => fetch(url).then(() => "reached", () => "blocked");
  await app.openTab("Posts");
  await expect.poll(() => page.workers().length).toBe(2);
  for (const target of [page, ...page.workers()]) expect(await (target as Page).evaluate(tryFetch, `${origin}/policy`)).toBe("blocked");

  // icon.svg has no content security policy. The service worker blocks its request, which succeeds without one.
  await waitForServiceWorker(page);
  const pageWithoutServiceWorker = await browser.newPage();
  for (const [target, expectedOutcome] of [[page, "blocked"], [pageWithoutServiceWorker, "reached"]] as const) {
    await target.goto(`${process.env.SITE}icon.svg`);
    expect(await target.evaluate(tryFetch, `${origin}/${expectedOutcome}`)).toBe(expectedOutcome);
  }
  expect(requestedPaths).toEqual(["/reached"]);
  server.close();
});

test("the site works offline after one visit, and a partially deployed update is rejected", async ({ page, context }, info) => {
  const directory = info.outputPath("site");
  cpSync(DIST, directory, { recursive: true });
  const { server, site } = await serveDirectory(directory);
  const replaceInFile = (file: string, from: string | RegExp, to: string) =>
    writeFileSync(`${directory}/${file}`, readFileSync(`${directory}/${file}`, "utf8").replace(from, to));
  await page.goto(site);
  await waitForServiceWorker(page);

  // Simulates a partial deployment: offline.js is new, and index.html does not match its listed hash.
  replaceInFile("offline.js", /RELEASE = "\w+"/, 'RELEASE = "next"');
  replaceInFile("index.html", "<title>", "<meta name=half-deployed><title>");
  const installState = await page.evaluate(async () => {
    const next = (await (await navigator.serviceWorker.ready).update() as unknown as ServiceWorkerRegistration).installing!;
    await new Promise((resolve) => next.addEventListener("statechange", resolve));
    return next.state;
  });
  expect(installState).toBe("redundant");

  server.close();
  server.closeAllConnections();
  await page.close();
  const app = new AppPage(await context.newPage());
  await app.page.goto(site);
  await expect(app.page.locator("meta[name=half-deployed]")).toHaveCount(0);
  await app.openTab("Posts");
  await expect(app.page.getByTestId("data-shown")).toContainText(/1,\d+ name a place/);
});
