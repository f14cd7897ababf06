import type { Page } from "@playwright/test";
import { expect, test, AppPage } from "./support/app";

const openLesson = (page: Page, lesson: number): Promise<unknown> => page.goto(`${process.env.SITE}#v=2&tab=learn&lesson=${lesson}`);

test("lesson 1 omits advanced terms, updates with the relation, stores its state in the URL, and can be reset", async ({ page }) => {
  await openLesson(page, 1);
  const [finding, boldArrows] = [page.getByTestId("finding"), page.locator(".bench path[stroke-width='2.4']")];
  await expect(page.getByTestId("lesson-workings")).toContainText(/A2140.*B1130/);
  await expect(page.locator("main")).not.toContainText(/learned|oracle|training|-\d/i);
  for (const [position, arrowCount] of [3, 4, 4, 7].entries()) {
    await page.getByRole("slider").fill(String(position));
    await expect(boldArrows).toHaveCount(arrowCount);
  }
  await page.getByLabel("Home of user 5").selectOption("D");
  await page.getByLabel("0 follows 9").check();
  await expect(page).toHaveURL(/network=0\.BAACDD.*-09-/);
  await page.reload();
  await expect(finding).toContainText("A × 2, C × 2, D × 2");
  await page.getByText("Back to the start").click();
  await expect(finding).toContainText("A × 2, B × 1, C × 1, D × 1");
});

test("on a phone, each answer starts collapsed and no lesson's table overflows", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 800 });
  await openLesson(page, 1);
  await expect(page.locator("main nav button")).toHaveCount(6);
  for (const lesson of await page.locator("main nav button").all()) {
    await lesson.click();
    await expect(page.getByTestId("lesson")).toHaveAttribute("aria-busy", "false");
    await expect(page.locator(".answer p")).toBeHidden();
    await page.getByText("Answer", { exact: true }).click();
    await expect(page.locator(".answer p")).toBeVisible();
    expect(await page.locator(".exhibit > .scroll").evaluateAll((all) => all.filter((element) => element.scrollWidth > element.clientWidth).length)).toBe(0);
  }

  await page.getByRole("checkbox", { name: "Profile" }).check();
  await page.getByRole("checkbox", { name: "Words" }).check();
  await expect(page.getByTestId("lesson-clues").locator("tbody th")).toHaveText(["No clue", "Words", "Profile", "Words + Profile"]);
  expect((await new AppPage(page).readLinkSettings()).get("clues")).toBe("words,profile");
});

test("lesson 5's charts update with the slider", async ({ page }) => {
  await openLesson(page, 5);
  await page.getByRole("slider").fill("4");
  for (const chart of ["reliability", "precision-coverage"]) await expect(page.getByTestId(chart).locator("svg")).toContainText("40% sure");
});

test.describe("without the service worker", () => {
  test.use({ serviceWorkers: "block" });

  test("lesson 4 can be retried when its dictionary fails to load", async ({ page }) => {
    await page.route(/dictionary/, (route) => route.abort(), { times: 1 });
    await openLesson(page, 4);
    await expect(page.getByRole("alert")).toContainText("dictionary");
    await page.getByRole("button", { name: "Try again" }).click();
    await expect(page.getByTestId("finding")).toContainText("After round 1");
    await expect(page.getByRole("alert")).toHaveCount(0);
  });
});
