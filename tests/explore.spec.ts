import { EDGES, expect, LABELS, test } from "./support/app";

test("the page opens on an evaluated sample that is marked as synthetic", async ({ app, page }) => {
  await expect(page.getByTestId("data-shown")).toContainText("Synthetic data");
  const cells = page.getByTestId(/\/f1$/);
  await expect(cells).toHaveCount(20);
  const values = await cells.evaluateAll((all) => all.map((cell) => Number(cell.dataset.value)));
  const best = page.locator(".best[data-testid$='/f1']");
  expect(await app.readValue(String(await best.getAttribute("data-testid")))).toBe(Math.max(...values));
});

test("selecting a cell updates the map and the plots", async ({ app, page }) => {
  await app.getButton("Accuracy").click();
  await expect(page.getByTestId("map")).toContainText("recall");
  const before = await app.readMapImage();
  await page.getByTestId("random-neighbor/mutual/f1").click();
  await expect(page.getByTestId("error-distances")).toContainText("Random neighbour / Mutual");
  await expect(page.getByTestId("recall-within-mutual").locator("svg polyline[stroke-width='2.8']").first()).toBeAttached();
  await expect.poll(() => app.readMapImage()).not.toBe(before);
});

test("the map supports search, hover, selection, zoom and pan", async ({ app, page }) => {
  const map = page.getByTestId("map");
  const canvas = map.locator("canvas").first();
  await map.getByRole("searchbox").fill("Atlantis");
  await expect(map).toContainText("No area has that name");
  await map.getByRole("searchbox").fill("茅ケ崎");
  await page.keyboard.press("Enter");
  await expect(map).toContainText("Where residents of Chigasaki-shi were placed");
  await expect(map).toContainText("Where those placed in Chigasaki-shi live");

  await app.getButton("Difference").click();
  await canvas.hover();
  await expect(map.locator(".tooltip")).toContainText("Chigasaki-shi, Kanagawa");
  const box = (await canvas.boundingBox())!;
  await page.mouse.down();
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2 + 80, { steps: 4 });
  await page.mouse.up();
  await canvas.click();
  await expect(map.locator(".chip")).toContainText("Kanagawa");
  await expect(map.locator(".chip")).not.toContainText("Chigasaki");

  const scale = await map.locator(".scale").first().innerText();
  await app.getButton("All").click();
  await expect(map.locator(".scale").first()).not.toHaveText(scale);
});

test("Whole study fills every panel, and report items export as LaTeX, SVG and PNG", async ({ app, page }) => {
  await app.runEvaluation(app.getButton("Whole study"));
  for (const [tab, reportItems] of Object.entries({
    "Where it fails": ["by-neighbours", "by-area-size", "by-prefecture", "overdrawn", "confusion"],
    "All measures": ["sweep-f1", "intervals-loo", "near-misses-loo"],
    Significance: ["p-values-area-loo", "p-values-parent-loo"],
    Network: ["figure-2a", "figure-2b", "figure-2c", "decay"],
    "Against the paper": ["table-1a", "table-1b", "table-2", "table-3", "table-4", "figure-3-error-distances"],
  })) {
    await app.getButton(tab).click();
    for (const reportItem of reportItems) await expect(page.getByTestId(reportItem)).toBeVisible();
  }
  await expect(page.getByTestId("table-3").locator("td", { hasText: "–" })).toHaveCount(0);
  await app.getButton("10-fold").click();
  await expect(page.getByTestId("iterated-vote/linked/f1")).toBeVisible();

  await app.getButton("日本語").click();
  const downloadReportItem = (reportItem: string, format: string) => app.downloadFile(page.getByTestId(reportItem).getByText(format, { exact: true }).first());
  expect(String(await downloadReportItem("table-2", "LaTeX"))).toContain("\\toprule");
  expect(String(await downloadReportItem("map", "SVG"))).toMatch(/5人未満.*合成データ.*国土交通省/s);
  const png = await downloadReportItem("error-distances", "PNG");
  expect([png.subarray(1, 4).toString(), png.readUInt32BE(16)]).toEqual(["PNG", 2125]);
});

test("an open explanation updates after a run on fewer users and areas", async ({ app, page }) => {
  await app.getButton("Why this estimate").click();
  await page.getByTestId("cases").getByRole("searchbox").fill("Okinawa");
  await expect(page.getByTestId("explain-estimates")).toContainText("Okinawa");
  await app.setInputFile("edges", "edges.csv", EDGES);
  await app.setInputFile("labels", "labels.csv", LABELS);
  await page.getByLabel("Level").selectOption("Prefecture");
  await app.runEvaluation();
  await expect(page.getByTestId("explain-estimates")).toContainText("Label: Tokyo.");
});

test("an invalid setting reports the valid range, and keeps the last result", async ({ app, page }) => {
  const before = await app.readValue("majority-vote/follower/f1");
  await page.getByLabel("A share labelled").check();
  await page.getByLabel("Share that trains").fill("0");
  await app.runEvaluation();
  await expect(page.getByRole("alert")).toContainText("above 0 and below 1");
  expect(await app.readValue("majority-vote/follower/f1")).toBe(before);
});

test.describe("on a Japanese phone", () => {
  test.use({ locale: "ja-JP", viewport: { width: 390, height: 844 } });

  test("the first screen is Japanese, and no tab is wider than the screen", async ({ app, page }) => {
    await expect(page.locator("html")).toHaveAttribute("lang", "ja");
    await expect(page.getByTestId("run")).toHaveText("評価");
    await app.runEvaluation(app.getButton("全分析を実行"));
    for (const tab of await page.locator(".panels nav button").all()) {
      await tab.click();
      await expect(tab).toHaveAttribute("aria-pressed", "true");
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    }
  });
});
