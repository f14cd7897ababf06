import type { Page } from "@playwright/test";
import axe from "axe-core";
import { expect, test } from "./support/app";

async function findSeriousViolations(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => (window as any).axe.run({ preload: false }) as axe.AxeResults);
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  return serious.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`);
}

for (const [colorScheme, locale, width] of [["light", "en-US", 1440], ["dark", "ja-JP", 390]] as const) {
  test.describe(`${colorScheme}, ${locale}, ${width} px`, () => {
    test.use({ colorScheme, locale, viewport: { width, height: 900 }, hasTouch: width < 500 });

    test("no tab, panel or lesson has a serious axe violation or overflows the viewport", async ({ app, page }) => {
      const checkAccessibility = async () => {
        expect(await findSeriousViolations(page)).toEqual([]);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
      };
      for (const tab of await page.locator("header nav button").all()) {
        await (width < 500 ? tab.tap() : tab.click());
        await expect(tab).toHaveAttribute("aria-pressed", "true");
        await expect(page.locator("[data-state=done], [aria-busy=false]")).toBeVisible();
        for (const panelButton of await page.locator("main nav button").all()) {
          await panelButton.click();
          await expect(page.locator("[aria-busy=true], progress")).toHaveCount(0);
          await checkAccessibility();
        }
        if (await page.getByTestId("locate").isVisible()) {
          await page.getByTestId("locate").click();
          await expect(page.getByTestId("answers")).toHaveAttribute("data-state", "done");
          await checkAccessibility();
        }
      }
      for (const buttonTestId of ["privacy", "embed"]) {
        await app.page.getByTestId(buttonTestId).click();
        await checkAccessibility();
      }
    });
  });
}

test("evaluation, row selection, map zoom and a lesson's slider work by keyboard", async ({ app, page }) => {
  const focusWithTabKey = async (name: string) => {
    const target = page.getByRole("button", { name, exact: true }).or(page.getByRole("checkbox", { name })).or(page.getByRole("slider", { name })).or(page.getByRole("img", { name }));
    for (let pressCount = 0; !(await target.first().evaluate((element) => element === document.activeElement)); pressCount++) {
      expect(pressCount).toBeLessThan(150);
      await page.keyboard.press("Tab");
    }
  };
  for (const [name, key] of [["Oracle (ceiling)", "Space"], ["Evaluate", "Enter"]]) {
    await focusWithTabKey(name);
    await page.keyboard.press(key);
  }
  await app.waitForResults();
  await focusWithTabKey("True homes");
  const scale = await page.locator(".scale").first().innerText();
  for (const key of ["+", "+", "+"]) await page.keyboard.press(key);
  await expect(page.locator(".scale").first()).not.toHaveText(scale);
  await focusWithTabKey("Oracle (ceiling) / Mutual");
  await page.keyboard.press("Enter");
  await expect(page.getByTestId("error-distances")).toContainText("Oracle (ceiling) / Mutual");

  for (const [name, key] of [["Learn", "Enter"], ["3. Precision, coverage and error", "Enter"], ["Votes needed", "ArrowRight"]]) {
    await focusWithTabKey(name);
    await page.keyboard.press(key);
  }
  await expect(page.getByText("Votes needed for an answer: 2")).toBeVisible();
  await expect(page.getByTestId("finding")).toContainText(/Coverage [1-4]\d/);
});
