import { readFileSync } from "node:fs";
import { expect, LABELS, test } from "./support/app";

const readFixture = (path: string): Buffer => readFileSync(new URL(`../crates/${path}`, import.meta.url));

test("an ambiguous delimiter or encoding prompts for a choice, which is reset when the file is replaced", async ({ app, page }) => {
  await app.setInputFile("edges", "edges.txt", "x,1|a\ny,2|b\n");
  const edges = page.getByTestId("edges-slot");
  await expect(edges.getByRole("alert")).toContainText("Choose the delimiter (“Delimiter”)");
  await edges.getByLabel("Delimiter").selectOption("bar-separated");
  await expect(page.getByTestId("direction")).toHaveText("x,1 follows a");

  await app.setInputFile("labels", "labels.csv", Buffer.concat([Buffer.from(`${LABELS}g,`), Buffer.from([0xe6, 0xb8, 0x0a])]));
  const labels = page.getByTestId("labels-slot");
  await expect(labels.getByRole("alert")).toContainText("line 8");
  await expect(page.getByTestId("run")).toBeDisabled();
  await labels.getByLabel("Encoding").selectOption("UTF-8");
  await expect(labels).toContainText("千代田区");
  await app.runEvaluation();
  await app.getButton("Import report").click();
  await expect(page.getByTestId("import-report")).toContainText("bar-separated; source = 1, target = 2");
  await expect(page.getByTestId("import-report")).not.toContainText("--");

  await app.setInputFile("edges", "edges.csv", "a,b\n");
  await expect(page.getByTestId("edges-read-as")).toContainText("comma-separated");
});

test("a dropped zip fills each matching slot, and Parquet files are read", async ({ app, page }) => {
  const dataTransfer = await page.evaluateHandle((bytes) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], "data.zip"));
    return transfer;
  }, [...readFixture("cli/tests/inputs/zip-of-both/edges.zip")]);
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await expect(page.getByTestId("edges-read-as")).toContainText("“1.csv”");
  await expect(page.getByTestId("labels-read-as")).toContainText("“2.csv”");

  await app.setInputFile("edges", "edges.parquet", readFixture("pipeline/tests/parquet/edges-zstd-polars.parquet"));
  await expect(page.getByTestId("edges-read-as")).toContainText("Parquet");
  await expect(page.getByTestId("direction")).toHaveText("p follows a");
});

test("a typed time zone applies to the run, and is kept in its link", async ({ app, page }) => {
  await app.openTab("Posts");
  await app.setInputFile("posts", "posts.csv", "time,area,text\n" + "2011/3/11 14:46,13113,3.11\n".repeat(100));
  const field = page.getByLabel("Time zone");
  await field.fill("New York");
  await expect(page.getByRole("alert").first()).toContainText("IANA name");
  await field.fill("America/Chicago");
  await app.runEvaluation();
  await expect(page.getByTestId("data-shown")).toContainText("100 times have no zone, and were read as America/Chicago");
  expect((await app.readLinkSettings()).get("time-zone")).toBe("America/Chicago");
});

test("a corrupt Parquet file is reported without crashing the worker, and an xls file is read", async ({ app, page }) => {
  await app.setInputFile("edges", "damaged.parquet", readFixture("cli/tests/reproductions/damaged-edges.parquet"));
  await expect(page.getByRole("alert")).toContainText("damaged.parquet: the Parquet file is truncated or damaged");
  await app.setInputFile("edges", "edges.xls", readFixture("pipeline/tests/xls/edges.xls"));
  await app.setInputFile("labels", "labels.csv", LABELS);
  await expect(page.getByTestId("direction")).toHaveText("p follows a");
});
