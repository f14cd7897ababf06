import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "./support/app";

test("a browser record replays in the CLI with identical results", async ({ app, page, idokoro }) => {
  idokoro("synth --users 3000 --labelled 0.8 --out .");
  await app.setInputFilesFromDirectory(idokoro.directory);
  await page.getByText("Method settings").click();
  await page.getByLabel("Fit to the training users").check();
  await app.runEvaluation(app.getButton("Whole study"));
  await app.getButton("Export").click();
  const record = await app.downloadFile(page.getByTestId("record.json"));
  const browserRows = await app.downloadRows("metrics.jsonl");
  expect(String(await app.downloadFile(page.getByTestId("report.html")))).toContain("fitted to the training users of each split");

  const userId = readFileSync(`${idokoro.directory}/labels.tsv`, "utf8").split("\n")[2].split("\t")[0];
  expect(String(record)).not.toContain(userId);
  writeFileSync(`${idokoro.directory}/record.json`, record);
  const { results, sweep, changed_settings } = JSON.parse(idokoro("replay record.json --json"));
  expect(changed_settings).toBe("decay=fit");
  const cliOutput = [...results, ...sweep].map((row) => ({ ...row, changed_settings }));
  expect(cliOutput).toHaveLength(browserRows.length);
  // Student's t comes from a library that uses the platform's logarithm, so interval ends may differ in the last bits.
  const getExactFields = (row: any) => Object.entries(row).filter(([key]) => !/_low$|_high$|synthetic|calibration/.test(key));
  expect(cliOutput.map(getExactFields)).toEqual(browserRows.map(getExactFields));
  expect(cliOutput[20].f1_low).toBeCloseTo(browserRows[20].f1_low, 10);
});

test("the synthetic sample gives identical results in the CLI", async ({ app, page, idokoro }) => {
  await app.getButton("Export").click();
  writeFileSync(`${idokoro.directory}/record.json`, await app.downloadFile(page.getByTestId("record.json")));
  const [first] = JSON.parse(idokoro("replay record.json --json")).results;
  expect(first.mean_error_km).toBe(await app.readValue(`${first.method}/${first.relation}/mean_error_km`));
});

test("the page loads a record, and reports a file whose checksum differs", async ({ app, page, idokoro }) => {
  idokoro("synth --users 500 --out .");
  idokoro("homes evaluate --edges edges.tsv --labels labels.tsv --validation kfold:3 --level city --seed 7 --record run.json");
  await page.getByTestId("record-file").setInputFiles(`${idokoro.directory}/run.json`);
  await expect(page.getByTestId("open-record")).toContainText("labels.tsv");
  await expect(page.getByLabel("Folds")).toHaveValue("3");

  await page.getByTestId("edges-file").setInputFiles(`${idokoro.directory}/edges.tsv`);
  await app.setInputFile("labels", "other.tsv", "1\t13101\n");
  await app.runEvaluation();
  await expect(page.getByRole("alert")).toContainText("other.tsv differs");
  await app.setInputFilesFromDirectory(idokoro.directory);
  await app.runEvaluation();
  await expect(page.getByText("the files and the numbers match the record")).toBeVisible();
});

test("a replayed prediction is shown as a prediction", async ({ app, page, idokoro }) => {
  idokoro("synth --users 500 --labelled 0.8 --out .");
  const cliOutput = idokoro("homes predict --edges edges.tsv --labels labels.tsv --everyone --json --record run.json");
  await page.getByTestId("record-file").setInputFiles(`${idokoro.directory}/run.json`);
  await app.setInputFilesFromDirectory(idokoro.directory);
  await page.getByTestId("run").click();
  await expect(page.getByText("the files and the numbers match the record")).toBeVisible();
  const rows = cliOutput.trim().split("\n").map((line) => JSON.parse(line));
  await expect(page.getByTestId("prediction-summary")).toContainText(`of ${rows.length} users.`);
  await expect(page.getByTestId("results")).toHaveCount(0);
  expect(await app.downloadRows("predictions.jsonl")).toEqual(rows);
});

test("the page and the CLI both skip a method whose label limit is exceeded", async ({ app, page, idokoro }) => {
  idokoro("synth --users 500 --posts 5000 --out .");
  const command = "posts evaluate --posts posts.tsv --labelled 0.5 --method svm,time-only --json --record run.json";
  expect(JSON.parse(idokoro(command)).results.map((result: any) => result.method)).toEqual(["time-only", "most-common"]);
  await page.getByTestId("record-file").setInputFiles(`${idokoro.directory}/run.json`);
  await expect(page.getByTestId("open-record")).toContainText("posts.tsv");
  await app.setInputFilesFromDirectory(idokoro.directory, ["posts"]);
  await app.runEvaluation();
  await expect(page.getByText("the files and the numbers match the record")).toBeVisible();
  await expect(page.getByText("SVM was left out: it takes at most 2,000 labels")).toBeVisible();
});
