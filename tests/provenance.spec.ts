// A result's labels, links and exports must describe that result, regardless of later changes in the sidebar.

import { EDGES, expect, LABELS, POSTS, test, type AppPage } from "./support/app";

async function setGraphFiles(app: AppPage, prefix = ""): Promise<void> {
  await app.setInputFile("edges", `${prefix}edges.csv`, EDGES);
  await app.setInputFile("labels", `${prefix}labels.csv`, LABELS);
  await expect(app.page.getByTestId("labels-slot")).toContainText(`${prefix}labels.csv`);
}

async function downloadRecord(app: AppPage): Promise<string> {
  await app.getButton("Export").click();
  return String(await app.downloadFile(app.page.getByTestId("record.json")));
}

test("direction and level are reset when the files are replaced", async ({ app, page }) => {
  await setGraphFiles(app);
  await app.getButton("Switch").click();
  await expect(app.getButton("Switch")).toBeFocused();
  await page.getByLabel("Undirected").check();
  await page.getByLabel("Level").selectOption("Prefecture");
  await app.runEvaluation();
  await expect(page.getByTestId("data-shown")).toContainText("Edges are undirected. Level: Prefecture.");

  await setGraphFiles(app, "next-");
  await expect(page.getByTestId("direction")).toHaveText("a follows b");
  await app.runEvaluation();
  expect(JSON.parse(await downloadRecord(app)).setup).toMatchObject({ reversed: false, undirected: false, level: "ward" });
  expect(await app.readValue("majority-vote/followee/coverage")).toBe(1);
});

test("a record's direction applies to its files, and not to their replacements", async ({ app, page }) => {
  await setGraphFiles(app);
  await app.getButton("Switch").click();
  await app.runEvaluation();
  const record = await downloadRecord(app);
  await page.reload();
  await app.setInputFile("record", "run.json", record);
  await expect(page.getByLabel("Level")).toBeDisabled();
  await setGraphFiles(app);
  await app.runEvaluation();
  await expect(page.getByTestId("direction")).toHaveText("b follows a");
  await expect(page.locator(".notice.good")).toBeVisible();
  await expect(page.getByTestId("outdated")).toHaveCount(0);
  await setGraphFiles(app, "next-");
  await expect(page.getByTestId("direction")).toHaveText("a follows b");
});

test("published accuracies are shown only for results at the paper's area level", async ({ app, page }) => {
  for (const [tab, table, publishedValue, control, option] of [
    ["Homes", "table-2", "0.298", "Level", "Prefecture"],
    ["Posts", "paper-table-1", "0.284", "Regions", "Cells of 2°"],
  ]) {
    await app.openTab(tab);
    await app.getButton("Against the paper").click();
    await expect(page.getByTestId(table).locator("table")).toContainText(publishedValue);
    await page.locator("aside").getByLabel(control).selectOption(option);
    await app.runEvaluation();
    await expect(page.getByTestId(table)).toContainText("The published values are left out");
    await expect(page.getByTestId(table).locator("table")).not.toContainText("Published");
    await app.getButton("Export").click();
    expect(String(await app.downloadFile(page.getByTestId("report.html")))).not.toContain("<span>Published</span>");
  }
});

test("a result is marked outdated when settings or files change, and its link and record keep the original settings", async ({ app, page }) => {
  const outdated = page.getByTestId("outdated");
  await expect(outdated).toHaveCount(0);
  await page.getByLabel("Seed", { exact: true }).fill("9");
  await expect(outdated).toContainText("the settings have changed");
  expect((await app.readLinkSettings()).get("seed")).toBe("1");
  expect(JSON.parse(await downloadRecord(app)).job.study.seed).toBe(1);
  await app.getButton("Back to the settings shown").click();
  await expect(page.getByLabel("Seed", { exact: true })).toHaveValue("1");
  await expect(outdated).toHaveCount(0);

  await setGraphFiles(app);
  await expect(outdated).toContainText("This result is of the synthetic sample");
  await app.runEvaluation(app.getButton("Run again"));
  await expect(outdated).toHaveCount(0);
  await app.getButton("Switch").click();
  await expect(outdated).toBeVisible();
  await app.getButton("Switch").click();
  await expect(outdated).toHaveCount(0);
  await app.setInputFile("labels", "labels.csv", `${LABELS}nobody,13101\n`);
  await expect(outdated).toContainText("the files have changed");
});

test("partial results are labelled with the input files of the running job", async ({ app, page, idokoro }) => {
  idokoro("synth --users 60000 --out .");
  await app.setInputFilesFromDirectory(idokoro.directory);
  const partialResultTexts = page.waitForFunction(
    () => document.querySelector("table.partial") && ["data-shown", "rows-so-far", "outdated"].map((id) => document.querySelector(`[data-testid=${id}]`)?.textContent),
  );
  await app.getButton("Whole study").click();
  expect(await (await partialResultTexts).jsonValue()).toEqual([
    "Running on edges.tsv + labels.tsv…",
    "So far, for edges.tsv + labels.tsv",
    expect.stringContaining("those of the last one, on the synthetic sample"),
  ]);
  await page.getByTestId("cancel").click();
  await app.waitForResults();
  await expect(page.getByTestId("data-shown")).toContainText("Synthetic data");
});

test("the map's threshold slider matches the download, and does not affect evaluation", async ({ app, page }) => {
  await app.runLocate();
  for (const percent of [30, 10]) {
    await page.getByTestId("map").getByRole("slider").fill(String(percent));
    await expect(page.getByTestId("map")).toContainText(`a probability under ${percent}% are left out`);
    const locatedRows = (await app.downloadRows("predictions.jsonl")).filter((row) => row.area !== null);
    await expect(page.getByTestId("answers")).toHaveAttribute("data-located", String(locatedRows.length));
    const estimated = locatedRows.filter((row) => row.source !== "label");
    expect(Math.round(100 * Math.min(...estimated.map((row) => row.probability)))).toBe(percent);
  }
  await page.getByLabel("Locate with").selectOption("Majority vote");
  await expect(page.getByTestId("outdated")).toContainText("the settings have changed");
  await app.getButton("Back to the settings shown").click();

  await expect(page.getByTestId("outdated")).toHaveCount(0);
  await app.runEvaluation();
  expect(JSON.parse(await downloadRecord(app)).job.study.min_confidence).toBe(0);
});

test("after a run on the user's posts fails, Locate does not predict the sample", async ({ app, page }) => {
  await app.openTab("Posts");
  await app.setInputFile("posts", "posts.csv", POSTS);
  await page.getByLabel("Share labelled", { exact: true }).fill("0");
  await app.runEvaluation();
  await expect(page.getByRole("alert")).toBeVisible();
  await app.runLocate();
  await expect(page.getByTestId("prediction-summary")).toContainText("known for 257 of 300 posts");
});

test("a replay's success notice is cleared when another replay fails", async ({ app, page }) => {
  await setGraphFiles(app);
  await app.runEvaluation();
  const record = await downloadRecord(app);
  const mismatchedRecord = JSON.stringify({ ...JSON.parse(record), sha256: { edges: "0".repeat(64), labels: "0".repeat(64) } });
  for (const invalidRecord of [mismatchedRecord, "{}"]) {
    await app.setInputFile("record", "run.json", record);
    await expect(page.locator(".notice.good")).toBeVisible();
    await app.setInputFile("record", "other.json", invalidRecord);
    await expect(page.getByRole("alert")).toBeVisible();
    await expect(page.locator(".notice.good")).toHaveCount(0);
  }
});

test("evidence that a link excludes is listed in the sidebar", async ({ app, page }) => {
  await page.goto(`${process.env.SITE}#v=1&without=friends-of-friends`);
  await expect(page.locator("aside")).toContainText("Evidence left out: Friends of friends");
  await app.getButton("Use all").click();
  await app.runEvaluation();
  expect((await app.readLinkSettings()).get("without")).toBe("");
});

test("a changed setting is shown while its section is collapsed, and is noted in results on new data", async ({ app, page }) => {
  await page.getByText("Method settings").click();
  await page.getByLabel("Least neighbours").fill("2");
  await page.getByText("Method settings").click();
  await expect(page.getByTestId("section-changes")).toContainText("Least neighbours: 2.");
  await app.setInputFile("edges", "edges.csv", EDGES);
  await app.setInputFile("labels", "labels.csv", LABELS);
  await app.runEvaluation();
  await app.getButton("Reset").click();
  await expect(page.getByTestId("section-changes")).toHaveCount(0);

  await expect(page.getByTestId("changed-settings")).toContainText("Least neighbours: 2.");
  await app.getButton("Against the paper").click();
  await expect(page.getByTestId("table-2")).toContainText("may therefore not be comparable");
  expect(String(await app.downloadFile(page.getByTestId("table-2").getByText("CSV")))).toContain("min-neighbours=2");
  await app.getButton("Export").click();
  expect((await app.downloadRows("metrics.jsonl"))[0].changed_settings).toBe("min-neighbours=2");
});

test("Figure… during Play saves the period of its preview", async ({ app, page }) => {
  await app.openTab("Posts");
  await app.setInputFile("posts", "posts.csv", POSTS);
  await app.runLocate();
  await page.getByTestId("play").click();
  await expect(page.getByTestId("map-title")).toContainText("2011");
  await page.getByTestId("map").getByText("Figure…").click();
  const dialog = page.getByRole("dialog", { name: "Save a figure" });
  await expect(dialog.getByAltText("Preview")).toBeVisible();
  const title = await dialog.getByLabel("Title").inputValue();
  await expect(page.getByTestId("play")).toHaveText("Play");

  // Advances the map's period behind the dialog, as playback would.
  await page.getByTestId("time").evaluate((slider: HTMLInputElement) => {
    slider.value = slider.max;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  });
  await expect(page.getByTestId("map-title")).not.toHaveText(title);
  expect(String(await app.downloadFile(dialog.getByRole("button", { name: "SVG" })))).toContain(title);
});
