import { readFileSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { gzipSync } from "node:zlib";
import { EDGES, expect, LABELS, test } from "./support/app";

test("the full-size graph can be cancelled, keeps its data, and finishes", { tag: "@release" }, async ({ app, page, idokoro }) => {
  idokoro("synth --out .");
  const samplePrecision = await app.readValue("majority-vote/follower/precision");
  await app.setInputFilesFromDirectory(idokoro.directory);
  await page.getByTestId("run").click();

  // The page and the last result stay responsive while the worker computes. The first new row soon replaces the table.
  const selectRowIfEstimating = () => {
    const isEstimating = document.querySelector("[role=status]")?.textContent?.includes("Estimating");
    if (isEstimating) document.querySelector<HTMLElement>('[data-testid="random-neighbor/mutual/f1"]')?.click();
    return isEstimating;
  };
  await page.waitForFunction(selectRowIfEstimating);
  await expect(page.getByTestId("error-distances")).toContainText("Random neighbour / Mutual");
  await page.getByTestId("cancel").click();
  await app.waitForResults();
  expect(await app.readValue("majority-vote/follower/precision")).toBe(samplePrecision);

  // With the file gone, only the loaded data can give a result.
  rmSync(`${idokoro.directory}/edges.tsv`);
  await page.getByTestId("run").click();
  await expect(page.locator("[data-state=running].partial").getByTestId("probability-model/followee/f1")).toBeVisible();
  await app.waitForResults();
  await expect(page.getByTestId("data-shown")).toContainText("472,350 users");
  expect(await app.readValue("majority-vote/follower/precision")).toBeCloseTo(0.3, 1);
});

test("a crashed worker is replaced, and the displayed result is restored", { tag: "@noisy" }, async ({ app, page }) => {
  const before = await app.readValue("majority-vote/follower/f1");
  await page.getByTestId("random-neighbor/linked/f1").click();
  await expect(page.getByTestId("error-distances")).toContainText("Random neighbour / Linked");
  const [worker] = page.workers();
  const closed = worker.waitForEvent("close");
  await worker.evaluate(() => void setTimeout(() => Promise.reject(new Error("out of memory")), 50));
  await closed;
  await page.getByTestId("random-neighbor/mutual/f1").click();
  await expect(page.getByTestId("error-distances")).toContainText("Random neighbour / Mutual");
  await expect(page.getByRole("alert")).toHaveCount(0);
  expect(await app.readValue("majority-vote/follower/f1")).toBe(before);
});

test("a crash while reading reports the file name, and the last result remains usable", { tag: "@noisy" }, async ({ app, page }) => {
  await app.setInputFile("edges", "edges.csv", EDGES);
  await app.setInputFile("labels", "labels.csv", LABELS);
  await app.runLocate();
  const expected = await app.downloadRows("predictions.jsonl");

  // The trap occurs inside the read of this file's bytes, as a decoder's panic would.
  await page.workers()[0].evaluate(() => {
    const read = Reflect.get(self, "FileReaderSync").prototype.readAsArrayBuffer;
    Reflect.get(self, "FileReaderSync").prototype.readAsArrayBuffer = function (blob: Blob) {
      if (blob.size !== 7) return read.call(this, blob);
      return { get byteLength(): number { throw new WebAssembly.RuntimeError("unreachable"); } };
    };
  });
  await app.setInputFile("edges", "damaged.csv", "a,b\nb,a");
  await expect(page.getByRole("alert")).toContainText("stopped while reading damaged.csv");
  await expect(page.getByRole("alert")).not.toContainText(/memory|MB|GB/);

  await page.getByTestId("cases").getByRole("searchbox").fill("img");
  await expect(page.getByTestId("cases").locator("tbody tr")).toHaveCount(1);
  await expect(page.getByTestId("explain-estimates")).toContainText("Estimates for <img src=x>");
  expect(await app.downloadRows("predictions.jsonl")).toEqual(expected);
});

test("an out-of-memory error reports the input size and an equivalent CLI command", { tag: "@noisy" }, async ({ app, page, idokoro }) => {
  idokoro("synth --users 60000 --out .");
  await app.setInputFilesFromDirectory(idokoro.directory);
  await page.getByLabel("Level").selectOption("City (wards merged)");
  await app.runEvaluation();
  const browserResult = await app.readValue("geometric-median/mutual/mean_error_km");
  await page.getByTestId("run").click();
  await page.workers()[0].evaluate(() => void Promise.reject(new Error("out of memory")));
  await expect(page.getByRole("alert")).toContainText(/The files have 2\d MB/);

  const command = await page.getByRole("alert").locator("code").innerText();
  const { results } = JSON.parse(idokoro(`${command.replace("idokoro ", "").replaceAll("'", "")} --json`));
  expect(results[10].mean_error_km).toBe(browserResult);
  expect(await app.readValue("geometric-median/mutual/mean_error_km")).toBe(browserResult);
});

test("pool workers parallelise a long evaluation, give identical results, and are terminated afterwards", { tag: ["@noisy", "@release"] }, async ({ app, page, idokoro }) => {
  test.skip(availableParallelism() < 2, "pool workers need at least two cores");
  idokoro("synth --users 30000 --out .");
  const { results } = JSON.parse(idokoro("homes evaluate --edges edges.tsv --labels labels.tsv --method learned --relation linked --json"));
  await page.goto(`${process.env.SITE}#v=2&users=100&follows=5&method=learned&relation=linked&validation=kfold:10`);
  await expect(page.getByTestId("learned/linked/f1")).toBeVisible();
  await app.setInputFilesFromDirectory(idokoro.directory);
  // Counts pool worker starts, terminations and result messages.
  const [worker] = page.workers();
  await worker.evaluate(() => {
    const counts = { started: 0, ended: 0, large: 0 };
    class CountingWorker extends Worker {
      constructor(url: string) {
        super(url);
        counts.started++;
        this.addEventListener("message", ({ data }) => void (counts.large += Number(data[1]?.length > 1000)));
      }
      terminate(): void {
        counts.ended++;
        super.terminate();
      }
    }
    Object.assign(self, { counts, Worker: CountingWorker });
  });
  await app.runEvaluation();
  const counts = await worker.evaluate(() => Reflect.get(self, "counts"));
  expect(counts.large).toBeGreaterThan(1);
  expect(counts.ended).toBe(counts.started);
  for (const metric of ["f1", "mean_error_km"]) expect(await app.readValue(`learned/linked/${metric}`)).toBe(results[0][metric]);

  // A pool worker failure does not change the result.
  await worker.evaluate(() => {
    class FailingWorker extends Worker {
      constructor() {
        super(URL.createObjectURL(new Blob(["throw new Error('out of memory')"], { type: "text/javascript" })));
      }
    }
    Object.assign(self, { Worker: FailingWorker });
  });
  await app.runEvaluation();
  await expect(page.getByRole("alert")).toHaveCount(0);
  expect(await app.readValue("learned/linked/mean_error_km")).toBe(results[0].mean_error_km);
});

test("with compressed files, the heap size after loading limits the pool worker count", async ({ app, page, idokoro }) => {
  test.skip(availableParallelism() < 2, "pool workers need at least two cores");
  idokoro("synth --users 8000 --out .");
  await page.goto(`${process.env.SITE}#v=2&users=100&follows=5&method=majority-vote`);
  await expect(page.getByTestId("probability-model/mutual/f1")).toHaveCount(0);
  await app.waitForResults();
  const [worker] = page.workers();
  await worker.evaluate(() => {
    const counts = { started: 0 };
    class CountingWorker extends Worker {
      constructor(url: string) {
        super(url);
        counts.started++;
      }
    }
    Object.assign(self, { counts, Worker: CountingWorker });
  });
  const getStartedCount = (): Promise<number> => worker.evaluate(() => Reflect.get(self, "counts").started);
  await app.setInputFilesFromDirectory(idokoro.directory);
  await app.runEvaluation();
  const startedCount = await getStartedCount();
  expect(startedCount).toBeGreaterThan(0);

  // 14,000 pages are 917 MB, which exhausts the memory budget. At gzip level 0 the file keeps the size that started pool workers above.
  await worker.evaluate("wasm_bindgen().then(({ memory }) => memory.grow(14_000))");
  await app.setInputFile("edges", "edges.tsv.gz", gzipSync(readFileSync(`${idokoro.directory}/edges.tsv`), { level: 0 }));
  await expect(page.getByTestId("edges-slot")).toContainText("edges.tsv.gz");
  await expect(page.getByTestId("outdated")).toBeVisible();
  await app.runEvaluation();
  await expect(page.getByTestId("outdated")).toHaveCount(0);
  expect(await getStartedCount()).toBe(startedCount);
});

test("cancel unblocks the page while the worker is unresponsive, and the next run replaces the worker", async ({ app, page }) => {
  await page.getByTestId("random-neighbor/linked/f1").click();
  await expect(page.getByTestId("error-distances")).toContainText("Random neighbour / Linked");
  const [worker] = page.workers();
  await worker.evaluate(() => void setTimeout(() => { for (;;); }, 50));
  await page.waitForTimeout(200);
  await page.getByTestId("run").click();
  await page.getByTestId("cancel").click();
  await expect(page.getByTestId("results")).toHaveAttribute("data-state", "done");

  await page.getByLabel("Level").selectOption("City (wards merged)");
  await app.runEvaluation();
  await expect(page.getByTestId("data-shown")).toContainText("Level: City");
  await expect(page.getByRole("alert")).toHaveCount(0);
});
