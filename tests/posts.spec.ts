import { writeFileSync } from "node:fs";
import { expect, POSTS, test } from "./support/app";

test("the Posts tab opens on the paper's table, and explains a post by its names, timeline and links", async ({ app, page }) => {
  await app.openTab("Posts");
  await expect(page.getByTestId("data-shown")).toContainText("Synthetic data");
  await expect(page.getByTestId(/\/accuracy$/)).toHaveCount(8);
  expect(await app.readValue("label-propagation/10/accuracy")).toBeGreaterThan(await app.readValue("label-propagation/0/accuracy"));
  await expect(page.getByTestId("by-alpha")).toContainText("2,147,483,647");

  await page.getByTestId("label-propagation/10/accuracy").click();
  await app.getButton("Why this estimate").click();
  await page.getByTestId("cases").getByRole("searchbox").fill("東京に行きたい");
  await expect(page.getByTestId("explain-post").locator("mark").first()).toHaveText("東京");
  for (const exhibit of ["explain-links", "explain-path", "explain-timeline"]) await expect(page.getByTestId(exhibit)).toBeVisible();
});

test.describe("without the service worker, which precaches every file", () => {
  test.use({ serviceWorkers: "block" });

  test("the dictionary is fetched only for text, and posts without users go to the Posts tab", async ({ app, page }) => {
    const fetchedUrls: string[] = [];
    await page.route(/dictionary/, (route) => (fetchedUrls.push(route.request().url()), route.continue()));
    await app.setInputFile("posts", "posts.csv", "time,area,text\n" + "2011/3/11 14:46,13113,3.11\n".repeat(100));
    await expect(app.getButton("Posts")).toHaveAttribute("aria-pressed", "true");
    await app.runEvaluation();
    await expect(page.getByTestId("data-shown")).toContainText("100 times have no zone, and were read as Asia/Tokyo");
    expect(fetchedUrls).toEqual([]);
    await app.setInputFile("posts", "posts.csv", POSTS);
    await app.runEvaluation();
    expect(fetchedUrls).toHaveLength(1);
  });
});

test("probabilities have calibration plots, a threshold slider and sums by area", async ({ app, page }) => {
  await app.getButton("Confidence").click();
  await app.runEvaluation(app.getButton("Show “Learned”"));
  await expect(page.getByTestId("reliability")).toContainText("Calibration error 0.0");
  await expect(page.getByTestId("precision-coverage")).toBeVisible();
  await page.locator(".panels").getByRole("slider").fill("30");
  await expect(page.getByTestId("cutoff")).toContainText("Answering only when 30% sure covers");

  await app.runLocate();
  await expect(page.getByTestId("explain-evidence")).toContainText("Friends of friends");
  await expect(page.getByTestId("map")).toContainText("a sum of probabilities, corrected with the known places");
  const rows = (await app.downloadRows("predictions.jsonl")).filter((row) => row.source !== "label");
  const locatedRows = rows.filter((row) => row.area !== null);
  expect(locatedRows.length).toBeGreaterThan(0);
  expect(locatedRows.length).toBeLessThan(rows.length / 2);
  expect(locatedRows.filter((row) => row.probability < 0.3 || row.parent_probability < row.probability)).toEqual([]);
});

test("records of posts and of learned homes replay in the CLI with identical results", async ({ app, page, idokoro }) => {
  idokoro("synth --users 1500 --labelled 0.8 --posts 4000 --geotagged 0.8 --out .");
  for (const tab of ["Homes", "Posts"]) {
    await app.openTab(tab);
    await app.setInputFilesFromDirectory(idokoro.directory, ["posts", "edges", "labels"]);
    if (tab === "Posts") await app.runEvaluation();
    else await app.getButton("Confidence").click().then(() => app.runEvaluation(app.getButton("Show “Learned”")));
    await app.getButton("Export").click();
    writeFileSync(`${idokoro.directory}/run.json`, await app.downloadFile(page.getByTestId("record.json")));
    const browserResult = (await app.downloadRows("metrics.jsonl")).at(-1)!;
    const cliResult = JSON.parse(idokoro("replay run.json --json")).results.at(-1);
    expect(cliResult.calibration_error).toBeGreaterThan(0);
    expect(cliResult.calibration_error).toBe(browserResult.calibration_error);
  }
  await app.openTab("Homes");
  await page.getByTestId("record-file").setInputFiles(`${idokoro.directory}/run.json`);
  await expect(page.getByText("the files and the numbers match the record")).toBeVisible();
  await expect(page.getByTestId("fused/accuracy")).toBeVisible();
});

test("the full-size posts show progress, can be cancelled, and finish", async ({ app, page, idokoro }) => {
  idokoro("synth --users 7070 --posts 130705 --out .");
  await app.openTab("Posts");
  await app.setInputFilesFromDirectory(idokoro.directory, ["posts"]);
  await page.getByLabel("Share labelled", { exact: true }).fill("0.005");
  await page.getByTestId("run").click();
  await expect(page.getByRole("status")).toContainText("Estimating");
  await page.getByTestId("cancel").click();
  await app.waitForResults();
  await expect(page.getByTestId("data-shown")).toContainText("6,000 posts");

  await app.runEvaluation();
  await expect(page.getByTestId("data-shown")).toContainText("130,705 posts by 707 users");
});

test("markup in a post's id, author, text and file name is escaped in every view", async ({ app, page }) => {
  const markup = "</td></text><img src=x onerror=alert(1)><b class=injected>&lt;";
  const rows = Array.from({ length: 300 }, (_, post) => {
    const [area, name] = post % 20 < 10 ? ["13113", "渋谷"] : ["27127", "梅田"];
    // The markup touches the place name, which the page wraps in markup of its own.
    return `${markup}${post},${markup}${post % 20},${1_299_822_360 + 10 * post},${post % 7 ? area : ""},=😀${markup} ${name}なう${markup}\n`;
  });
  const expectText = async (testId: string): Promise<void> => {
    await expect(page.getByTestId(testId)).toContainText(testId === "cases" ? "<img src=x" : markup);
    await expect(page.locator(".workbench :is(img, .injected)")).toHaveCount(0);
  };
  await app.openTab("Posts");
  await app.setInputFile("posts", `${markup}.csv`, `id,user,time,area,text\n${rows.join("")}bad,bad,0,${markup},x\n`);
  await page.getByLabel("Share labelled", { exact: true }).fill("0.2");
  await expectText("posts-slot");
  await app.runEvaluation();
  await expectText("data-shown");
  await app.getButton("Import report").click();
  await expectText("import-report");

  await page.getByTestId("label-propagation/10/accuracy").click();
  await app.getButton("Why this estimate").click();
  for (const view of ["cases", "explain-post", "explain-links", "explain-path", "explain-timeline"]) await expectText(view);
  await expect(page.getByTestId("explain-post").locator("mark")).toHaveText([/^(渋谷|梅田)$/]);
  expect(String(await app.downloadFile(page.getByTestId("explain-post").getByText("CSV")))).toContain("'=😀");

  await app.runLocate();
  for (const view of ["cases", "explain-post", "explain-timeline"]) await expectText(view);
  await app.runEvaluation();
  await app.getButton("Export").click();
  expect(String(await app.downloadFile(page.getByTestId("report.html")))).not.toContain("<img");
});
