import type { Locator } from "@playwright/test";
import { EDGES, expect, LABELS, test, type AppPage } from "./support/app";

async function setSixUserGraph(app: AppPage): Promise<void> {
  await app.setInputFile("edges", "edges.csv", EDGES);
  await app.setInputFile("labels", "labels.csv", LABELS);
}

const measureOverflowWidth = (scrollContainer: Locator): Promise<number> => scrollContainer.evaluate((element) => element.scrollWidth - element.clientWidth);

test("the results table fits at 1280 px, shows a shadow on overflow, and does not stretch its rows", async ({ app, page }) => {
  const scrollContainer = page.locator(".results .scroll");
  await expect(page.getByTestId("most-common/linked/f1")).toBeVisible();
  for (const width of [1280, 1440]) {
    await page.setViewportSize({ width, height: 800 });
    expect(await measureOverflowWidth(scrollContainer)).toBe(0);
  }
  for (const method of ["Probability model", "Geometric median", "Random neighbour", "Most common"]) await page.getByRole("checkbox", { name: method }).uncheck();
  await app.runEvaluation();
  expect((await page.getByTestId("majority-vote/linked/f1").boundingBox())!.height).toBeLessThan(40);

  await page.setViewportSize({ width: 390, height: 800 });
  expect(await measureOverflowWidth(scrollContainer)).toBeGreaterThan(0);
  // With the content hidden, only the shadow can change the pixels at the right edge.
  await scrollContainer.evaluate((element) => ((element.firstElementChild as HTMLElement).style.visibility = "hidden"));
  const captureRightEdge = async (left: number): Promise<Buffer> => {
    await scrollContainer.evaluate((element, left) => (element.scrollIntoView({ block: "center" }), element.scrollTo(left, 0)), left);
    const { x, y, width } = (await scrollContainer.boundingBox())!;
    return page.screenshot({ clip: { x: x + width - 8, y: y + 10, width: 6, height: 6 } });
  };
  expect((await captureRightEdge(0)).equals(await captureRightEdge(9999))).toBe(false);
});

test("selecting a method that needs folds enables K-fold, and messages use the UI labels", async ({ app, page }) => {
  const folds = page.getByRole("checkbox", { name: "K-fold" });
  for (const name of ["Learned", "Iterated vote"]) {
    await page.getByRole("checkbox", { name }).check();
    await expect(folds).toBeChecked();
    await expect(page.getByTestId("why-folds")).toHaveText(`Leave-one-out cannot test ${name}. Validation used: 10-fold.`);
    await folds.uncheck();
    await page.getByLabel("Leave one out").check();
    await app.runEvaluation();
    await expect(page.getByRole("alert")).toContainText(new RegExp(`${name} learns .* Validate with “K-fold” instead`));
    await page.getByRole("checkbox", { name }).uncheck();
  }
  await expect(page.getByTestId("why-folds")).toBeHidden();
});

test("Whole study runs on six labels, and leaves the settings unchanged when it fails", async ({ app, page }) => {
  await app.setInputFile("edges", "edges.csv", "source,target\na,b\n");
  await app.setInputFile("labels", "labels.csv", "user,area\na,13101\n");
  await app.runEvaluation(app.getButton("Whole study"));
  await expect(page.getByRole("alert")).toContainText("more folds");
  await app.runEvaluation();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(page.getByTestId("data-shown")).toContainText("1 of the 1 labelled user is in the graph");

  await setSixUserGraph(app);
  await app.runEvaluation(app.getButton("Whole study"));
  await expect(app.getButton("6-fold")).toBeVisible();
  await app.runEvaluation();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await app.getButton("Against the paper").click();
  await expect(page.getByText("did not measure everything")).toHaveCount(0);
});

test("an undirected graph shows the all-mutual notice, and search matches @id or reports no match", async ({ app, page }) => {
  await expect(page.getByTestId("all-mutual")).toHaveCount(0);
  await setSixUserGraph(app);
  await page.getByLabel("Undirected").check();
  await app.runEvaluation();
  await expect(page.getByTestId("all-mutual")).toContainText("Every link here is mutual");

  await app.getButton("Why this estimate").click();
  const cases = page.getByTestId("cases");
  await cases.getByRole("searchbox").fill("@E");
  await expect(cases.locator("tbody th")).toHaveText(["e"]);
  await cases.getByRole("searchbox").fill("@zz");
  await expect(cases).toContainText("Nothing matches “@zz”.");
});

test("Ctrl+V pastes cells anywhere, a slot shows a reading status, and a count of 1 is singular", async ({ app, page, context }) => {
  await context.grantPermissions(["clipboard-write"]);
  const pasteText = async (text: string): Promise<void> => {
    await page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await page.keyboard.press("Control+V");
  };
  await pasteText("a stray sentence, and no table");
  await pasteText(LABELS.replaceAll(",", "\t"));
  await expect(page.getByTestId("labels-slot")).toContainText("pasted-1.tsv");
  await page.getByTestId("edges-slot").getByText("Paste").click();
  await pasteText("a\tb\n");
  await expect(page.getByTestId("direction")).toHaveText("a follows b");

  const busyWorker = page.workers()[0].evaluate(() => {
    for (const end = Date.now() + 1500; Date.now() < end; );
  });
  await app.setInputFile("posts", "posts.csv", "area,text\n13113,\n");
  await expect(page.getByTestId("posts-slot")).toContainText("Reading posts.csv…");
  await busyWorker;
  await expect(page.getByTestId("posts-slot")).toHaveClass(/filled/);
  await app.runLocate();
  await expect(page.getByTestId("data-shown")).toContainText("1 post: 1 has a geotag");
});

test("search suggestions support arrow keys, and close on Escape or an outside click", async ({ app, page }) => {
  const map = page.getByTestId("map");
  const suggestions = map.locator(".search li");
  await map.getByRole("searchbox").fill("fuk");
  const secondSuggestion = await suggestions.nth(1).innerText();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await expect(app.getButton(`${secondSuggestion} ×`)).toBeVisible();
  for (const closeSuggestions of [() => page.keyboard.press("Escape"), () => page.getByTestId("data-shown").click()]) {
    await map.getByRole("searchbox").fill("fuk");
    await expect(suggestions.first()).toBeVisible();
    await closeSuggestions();
    await expect(suggestions.first()).toBeHidden();
  }
});
