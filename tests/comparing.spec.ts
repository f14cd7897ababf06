import { writeFileSync } from "node:fs";
import { EDGES, LABELS, POSTS, expect, test } from "./support/app";

test("predictions built from the exported splits get the expected metrics", async ({ app, page, idokoro }) => {
  idokoro("synth --users 600 --follows 8 --out .");
  await app.setInputFilesFromDirectory(idokoro.directory);
  await page.getByLabel("K-fold").check();
  await page.getByLabel("Leave one out").uncheck();
  await app.runEvaluation();
  await app.getButton("Export").click();
  const testRows = (await app.downloadRows("splits.jsonl")).filter((row) => row.split === "test");
  expect(testRows).toHaveLength(600);

  // One third of the predictions are correct, one third wrong and one third missing.
  const answers = testRows.flatMap((row, index) => (index % 3 === 2 ? [] : [`${row.user},${index % 3 ? "13421" : row.true_area}\n`]));
  await page.getByText("Your own method", { exact: true }).click();
  await app.setInputFile("answers-1", "mine.csv", `user,area\n${answers.join("")}`);
  await app.setInputFile("answers-2", "second.csv", `user,area\n${testRows.map((row) => `${row.user},${row.true_area}\n`).join("")}`);
  await page.getByLabel("Name of the method").nth(1).fill("<b>all</b>");
  await app.runEvaluation();
  expect(await app.readValue("mine/recall")).toBeCloseTo(1 / 3, 9);
  expect(await app.readValue("mine/coverage")).toBeCloseTo(2 / 3, 9);
  expect(await app.readValue("<b>all</b>/f1")).toBe(1);

  await page.getByTestId("mine/f1").click();
  await app.getButton("Head to head").click();
  await expect(page.getByTestId("head-to-head")).toContainText("mine, on the cases that both answer");
  await expect(page.getByTestId("head-to-head").getByRole("row", { name: "vs <b>all</b>" })).toContainText("400200");
  expect([...(await app.readLinkSettings()).values()].join()).not.toContain("mine");

  // Locate ignores imported predictions.
  await app.runLocate();
  await expect(page.getByTestId("data-shown")).not.toContainText("mine.csv");
});

test("a fixed split applies only while its file is loaded, and its record replays in the browser and the CLI", async ({ app, page, idokoro }) => {
  const files = {
    edges: EDGES,
    labels: LABELS,
    split: "user,split\na,train\nb,test\nc,train\nd,dev\ne,train\nf,test\n",
    "answers-1": "user,lat,lon\nb,35.69,139.75\na,35.69,139.75\n",
  };
  const setInputFiles = async (): Promise<void> => {
    for (const [kind, text] of Object.entries(files)) await app.setInputFile(kind, `${kind}.csv`, text);
  };
  await setInputFiles();
  await expect(page.getByTestId("fixed-split")).toBeVisible();
  await expect(page.getByLabel("Leave one out")).toHaveCount(0);
  await app.runEvaluation();
  expect(await app.readValue("answers-1/recall")).toBe(0.5);
  await expect(page.locator(".results")).toContainText("answers for cases that train: 1.");

  await app.getButton("Export").click();
  const record = await app.downloadFile(page.getByTestId("record.json"));
  writeFileSync(`${idokoro.directory}/run.json`, record);
  for (const [kind, text] of Object.entries(files)) writeFileSync(`${idokoro.directory}/${kind}.csv`, text);
  expect(idokoro("replay run.json")).toContain("answers-1");

  page.on("dialog", (dialog) => dialog.accept());
  await page.reload();
  await app.waitForResults();
  await app.setInputFile("record", "run.json", record);
  await expect(page.getByTestId("open-record")).toBeVisible();
  await setInputFiles();
  await app.runEvaluation();
  await expect(page.locator(".notice.good")).toContainText("identical");

  await page.getByTestId("split-slot").getByRole("button", { name: "Remove" }).click();
  await expect(page.getByLabel("Leave one out")).toBeChecked();
  await app.runEvaluation();
  expect(await app.readValue("answers-1/recall")).toBeCloseTo(1 / 3, 9);
});

test("imported predictions are scored on the Posts tab", async ({ app, page }) => {
  await app.openTab("Posts");
  await app.setInputFile("posts", "posts.csv", POSTS);
  const homes = Array.from({ length: 20 }, (_, user) => `writer${user},${user < 10 ? "13113" : "27127"}\n`);
  await app.setInputFile("answers-1", "homes.csv", `user,area\n${homes.join("")}`);
  await app.runEvaluation();
  expect(await app.readValue("homes/accuracy")).toBe(1);
  await app.getButton("Head to head").click();
  await expect(page.getByTestId("head-to-head")).toContainText("homes");
});
