// Times one job of the built site in Chromium, and prints a JSON object. `bench/run.py` calls it.
// usage: browser.js run|locate LINK FILES_AS_JSON | duckdb EDGES LABELS DUCKDB_DIR | open

import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import sirv from "sirv";

/** @typedef {import("@playwright/test").Page} Page */

const [job, firstArgument, secondArgument, duckdbDirectory] = process.argv.slice(2);
const DONE_SELECTOR = "[data-testid=results][data-state=done]";

const site = sirv(fileURLToPath(new URL("../../dist", import.meta.url)));
const server = createServer((request, response) => site(request, response, () => sirv(duckdbDirectory ?? ".", { dev: true })(request, response)));
await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
const origin = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });

/** @param {number} milliseconds @param {object} extraFields */
const printResult = (milliseconds, extraFields) => console.log(JSON.stringify({ seconds: milliseconds / 1000, ...extraFields }));

/** @returns {Promise<Page>} */
async function createPage() {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
  page.setDefaultTimeout(900_000);
  return page;
}

/**
 * Measures the time from clicking `button` to the result, the first worker's memory and the longest task on the main thread.
 * @param {string} button @param {string} link @param {Record<string, string>} files
 */
async function timeRun(button, link, files) {
  const page = await createPage();
  await page.goto(`${origin}/#v=1&users=100&posts=500&authors=10&named=0&${link}`);
  await page.waitForSelector(`${DONE_SELECTOR} td`);
  for (const [kind, path] of Object.entries(files)) await page.getByTestId(`${kind}-file`).setInputFiles(path);
  const run = page.getByTestId(button);
  await run.click({ trial: true });
  const { milliseconds, longestTaskMs } = await run.evaluate(async (/** @type {HTMLElement} */ button, doneSelector) => {
    let longestTaskMs = 0;
    new PerformanceObserver((tasks) => tasks.getEntries().forEach((task) => (longestTaskMs = Math.max(longestTaskMs, task.duration)))).observe({ type: "longtask" });
    const start = performance.now();
    button.click();
    do await new Promise((resolve) => setTimeout(resolve, 10));
    while (!document.querySelector(doneSelector));
    const milliseconds = performance.now() - start;
    await new Promise((resolve) => setTimeout(resolve, 500));
    return { milliseconds, longestTaskMs };
  }, button === "run" ? DONE_SELECTOR : "[data-testid=answers][data-state=done]");
  const alerts = await page.getByRole("alert").allInnerTexts();
  if (alerts.length > 0) throw new Error(alerts.join());
  const bytes = await page.workers()[0].evaluate("wasm_bindgen().then((exports) => exports.memory.buffer.byteLength)");
  printResult(milliseconds, { megabytes: Number(bytes) / 1e6, note: `longest task ${longestTaskMs ? `${longestTaskMs} ms` : "under 50 ms"}` });
  await page.close();
}

async function timeFirstLoad() {
  const page = await createPage();
  /** @type {Promise<Buffer>[]} */
  const bodies = [];
  page.on("response", (response) => void (/worker-|^blob:/.test(response.url()) || bodies.push(response.body())));
  await page.goto(origin, { waitUntil: "commit" });
  const displayTime = await page.waitForFunction((doneSelector) => document.querySelector(`${doneSelector} td`) && performance.now(), DONE_SELECTOR);
  const bytes = (await Promise.all(bodies)).reduce((sum, body) => sum + gzipSync(body).length, 0);

  // A row can be selected once the worker has returned the detailed outlines.
  await page.getByTestId("random-neighbor/mutual/f1").click();
  await page.getByTestId("error-distances").getByText("Random neighbour / Mutual").waitFor();
  const frames = await page.locator("canvas").first().evaluate(async (canvas) => {
    const times = [];
    for (const key of [..."++++++++", ...Array(30).fill("ArrowLeft"), ..."--------"]) {
      await new Promise(requestAnimationFrame);
      const start = performance.now();
      canvas.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      // The repaint is an effect, which runs as a microtask.
      for (let tick = 0; tick < 50; tick++) await undefined;
      times.push(performance.now() - start);
    }
    return times.sort((a, b) => a - b);
  });
  const frameTimeNote = `a frame of pan or zoom ${frames[frames.length >> 1].toFixed(1)} ms, at most ${frames.at(-1)?.toFixed(1)}`;
  printResult(Number(await displayTime.jsonValue()), { note: `${(bytes / 1e6).toFixed(2)} MB gzipped; ${frameTimeNote}` });
  await page.close();
}

/** @param {string} edges @param {string} labels */
async function timeDuckDb(edges, labels) {
  const page = await createPage();
  await page.goto(`${origin}/duckdb.html`);
  await page.locator("input").setInputFiles([edges, labels]);
  const [milliseconds, precision] = await page.evaluate(async (moduleUrl) => {
    const duckdb = await import(moduleUrl);
    const database = new duckdb.AsyncDuckDB(new duckdb.VoidLogger(), new Worker("duckdb-browser-eh.worker.js"));
    await database.instantiate(new URL("duckdb-eh.wasm", location.href).href);
    const [connection, query] = [await database.connect(), await (await fetch("one_cell.sql")).text()];
    for (const [index, file] of Array.from(document.querySelector("input")?.files ?? []).entries()) {
      await database.registerFileHandle(["edges", "labels"][index], file, duckdb.DuckDBDataProtocol.BROWSER_FILEREADER, true);
    }
    const start = performance.now();
    const result = await connection.query(query.replace(/\$(\w+)/g, "'$1'"));
    return [performance.now() - start, result.getChildAt(0).get(0)];
  }, "./duckdb.js");
  printResult(milliseconds, { note: `precision ${precision.toFixed(4)}` });
  await page.close();
}

try {
  if (job === "open") await timeFirstLoad();
  else if (job === "duckdb") await timeDuckDb(firstArgument, secondArgument);
  else await timeRun(job, firstArgument, JSON.parse(secondArgument));
} finally {
  await browser.close();
  server.close();
}
