import type { Page } from "@playwright/test";
import { EDGES, expect, LABELS, test, AppPage } from "./support/app";

const readUrlSettings = (page: Page): Record<string, string> => Object.fromEntries(new URLSearchParams(new URL(page.url()).hash.slice(1)));
const openLink = (page: Page, link: unknown): Promise<unknown> => page.goto(`${process.env.SITE}#${link}`);
const getSelectedRow = (page: Page) => page.getByTestId("results").locator("[aria-pressed=true]");
/** Reads the scale bar and the tooltip at the map's centre, which together identify the viewport. */
async function readMapView(page: Page): Promise<unknown> {
  await page.locator("canvas").first().hover();
  return [await page.locator(".scale").first().innerText(), await page.locator(".tooltip").allInnerTexts()];
}

async function evaluateUserFiles(app: AppPage): Promise<void> {
  await app.setInputFile("edges", "edges.csv", EDGES);
  await app.setInputFile("labels", "labels.csv", LABELS);
  await app.runEvaluation();
}

test("Back and Forward navigate tabs, lessons and the privacy page, and keep the loaded files", async ({ app, page }) => {
  expect(page.url()).toBe(process.env.SITE);
  await evaluateUserFiles(app);
  await page.getByLabel("Seed", { exact: true }).fill("9");
  await page.getByTestId("privacy").click();
  await app.getButton("Learn").click();
  await app.getButton("3. Precision, coverage and error").click();
  await page.getByRole("slider").fill("2");
  await expect(page).toHaveTitle("Precision, coverage and error · Idokoro");
  await expect(page).toHaveURL(/dial=2/);
  for (const text of ["Lesson 1", "What happens to your data", "edges.csv + labels.csv"]) {
    await page.goBack();
    await expect(page.locator("main")).toContainText(text);
  }
  await expect(page.getByLabel("Seed", { exact: true })).toHaveValue("9");
  await page.evaluate(() => history.go(3));
  await expect(page.getByText("Votes needed for an answer: 3")).toBeVisible();
});

test("unloading and Clear data ask for confirmation only when files are loaded", async ({ app, page }) => {
  const dialogTypes: string[] = [];
  let shouldAccept = false;
  page.on("dialog", (dialog) => (dialogTypes.push(dialog.type()), shouldAccept ? dialog.accept() : dialog.dismiss()));
  await Promise.all([page.waitForEvent("load"), page.getByTestId("clear").click()]);
  await evaluateUserFiles(app);
  await page.getByTestId("clear").click();
  await page.evaluate(() => location.reload());
  await expect.poll(() => dialogTypes).toEqual(["confirm", "beforeunload"]);
  await expect(page.getByTestId("data-shown")).toContainText("edges.csv");
  shouldAccept = true;
  await page.getByTestId("clear").click();
  await expect(page.getByTestId("data-shown")).toContainText("Synthetic data");
  expect(dialogTypes).toEqual(["confirm", "beforeunload", "confirm"]);
});

test("a reload restores the evaluation, the selected row and area, and the zoom", async ({ page }) => {
  const app = new AppPage(page);
  await openLink(page, "v=2&users=1000&seed=3");
  await app.waitForResults();
  await page.getByText("Profiles, bots and own areas").click();
  await page.getByLabel("Distance", { exact: true }).selectOption({ index: 2 });
  await page.getByLabel("Seed", { exact: true }).fill("4");
  await app.runEvaluation();
  await page.getByLabel("Seed", { exact: true }).fill("5");
  await page.getByTestId("random-neighbor/mutual/f1").click();
  await page.getByTestId("map").getByRole("searchbox").fill("Chigasaki");
  await page.keyboard.press("Enter");
  await app.getButton("Chigasaki-shi, Kanagawa ×").waitFor();
  await app.getButton("日本語").click();
  const readViewState = async () => [await app.readValue("random-neighbor/mutual/mean_error_km"), await readMapView(page), await page.locator(".chip").innerText()];
  const [before, link] = [await readViewState(), Object.fromEntries(await app.readLinkSettings())];
  expect(link).toMatchObject({ lang: "ja", seed: "4", trial: "loo", row: "random-neighbor/mutual", area: "14207" });
  expect(link.distance).not.toBe("none");
  await expect.poll(() => readUrlSettings(page)).toEqual(link);

  await page.reload();
  await expect(getSelectedRow(page)).toHaveAttribute("aria-label", "ランダム選択 / 相互");
  await expect.poll(readViewState).toEqual(before);
  await page.getByTestId("privacy").click();
  await page.goBack();
  await expect.poll(readViewState).toEqual(before);
});

test("a link restores Locate's area, time and zoom, and reports that rates need a population file", async ({ page }) => {
  const app = new AppPage(page);
  await openLink(page, "v=2&tab=posts&posts=600&authors=20&locate=true&by-parent=true");
  await page.getByTestId("time").fill("2");
  await page.getByTestId("map").getByRole("searchbox").fill("Osaka");
  await page.keyboard.press("Enter");
  await expect(page.getByTestId("map-title")).toBeVisible();
  await page.getByTestId("population-file").setInputFiles({ name: "people.csv", mimeType: "text/csv", buffer: Buffer.from("code,population\n13113,240000\n27127,140000\n") });
  await expect(page.getByRole("checkbox", { name: "Per 100,000" })).toBeChecked();
  const readViewState = async () => [await page.locator(".chip").innerText(), await page.locator(".time-bar strong").innerText(), await page.locator(".scale").first().innerText()];
  const [before, link] = [await readViewState(), await app.readLinkSettings()];
  await page.goto("about:blank");
  await openLink(page, link);
  await expect.poll(readViewState).toEqual(before);
  await expect(page.getByTestId("population-read")).toContainText("The link asks for rates");
});

test("a second link inherits no settings, and Back restores the first", async ({ page }) => {
  await openLink(page, "v=2&tab=learn&lesson=4&dial=7&second-dial=0&embed=");
  await expect(page.getByTestId("finding")).toContainText("After round 30");
  await openLink(page, "v=2&tab=learn&lesson=4");
  await expect(page.getByTestId("finding")).toContainText("After round 1,");
  await expect(page.getByRole("banner")).toBeVisible();

  await openLink(page, "v=2&users=500&seed=8&row=oracle/linked");
  await expect(page.getByTestId("link-notice")).toContainText("row=oracle/linked");
  await openLink(page, "v=2&users=600&relation=mutual,follower&row=geometric-median/follower");
  await expect(getSelectedRow(page)).toHaveAttribute("aria-label", "Geometric median / Followers");
  await expect(page.getByLabel("Seed", { exact: true })).toHaveValue("1");
  await page.goBack();
  await expect(page.getByLabel("Seed", { exact: true })).toHaveValue("8");
  await expect(page.getByTestId("data-shown")).toContainText("of the 425 labelled");
});

test("the URL contains no area, zoom or text from user files, even after they are removed", async ({ app, page }) => {
  await page.getByText("Profiles, bots and own areas").click();
  await app.setInputFile("areas", "zq.csv", "code,name,lat,lon\nzq1,zqtown,35,135\nzq2,zqcity,36,137\n");
  await app.setInputFile("edges", "zq.csv", "source,target\nzqa,zqb\nzqb,zqc\n");
  await app.setInputFile("labels", "zq.csv", "user,area\nzqa,zq1\nzqb,zq1\nzqc,zq2\n");
  await app.runEvaluation();
  await page.getByTestId("map").getByRole("searchbox").fill("zqtown");
  await page.keyboard.press("Enter");
  await expect(page.locator(".chip")).toContainText("zqtown");
  await app.getButton("Why this estimate").click();
  await page.getByTestId("cases").getByRole("searchbox").fill("zqa");
  const expectNoUserDataInUrl = async () => {
    const link = await app.readLinkSettings();
    await expect.poll(() => readUrlSettings(page)).toEqual(Object.fromEntries(link));
    expect(readUrlSettings(page)).toMatchObject({ panel: "explain", area: "none", zoom: "none" });
    expect(page.url()).not.toContain("zq");
  };
  await expectNoUserDataInUrl();
  for (const kind of ["areas", "edges", "labels"]) await page.getByTestId(`${kind}-slot`).getByText("Remove").click();
  await expectNoUserDataInUrl();
  await app.runEvaluation();
  await expectNoUserDataInUrl();
});

test("a link to a row never selects another row or changes the URL's row parameter", async ({ page }) => {
  await page.addInitScript(() => {
    const observed = { rows: new Set<string | null>(), addresses: new Set<string | null>() };
    Object.assign(window, { observed });
    new MutationObserver(() => {
      const selectedButton = document.querySelector("[data-testid=results][data-state=done] tr.chosen button");
      if (selectedButton) observed.rows.add(selectedButton.getAttribute("aria-label"));
    }).observe(document, { subtree: true, childList: true, attributes: true });
    const replaceState = history.replaceState.bind(history);
    history.replaceState = (...parameters) => {
      replaceState(...parameters);
      observed.addresses.add(new URLSearchParams(location.hash.slice(1)).get("row"));
    };
  });
  // The first link is to the precomputed sample, and the second to one that the worker computes.
  for (const settings of ["", "&users=300&follows=5"]) {
    await page.goto("about:blank");
    await page.goto(`${process.env.SITE}#v=2&row=random-neighbor/mutual${settings}`);
    await expect(page.getByTestId("error-distances")).toContainText("Random neighbour / Mutual");
    await expect(page.getByTestId("results")).toHaveAttribute("data-state", "done");
    const observed = await page.evaluate(() => Object.values<Set<string>>(Reflect.get(window, "observed")).map((set) => [...set]));
    expect(observed).toEqual([["Random neighbour / Mutual"], ["random-neighbor/mutual"]]);
  }
});
