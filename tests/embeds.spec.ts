import { listen } from "./support/site";
import { expect, test } from "./support/app";

for (const [name, link, testId] of [
  ["lesson 4", "v=2&tab=learn&lesson=4", "lesson-scores"],
  ["Homes", "v=2", "results"],
  ["Locate", "v=2&users=500&locate=true&locate-with=majority-vote", "map"],
]) {
  test(`the copied embed of ${name} matches its preview, and fits desktop and phone widths`, async ({ page, context }) => {
    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    await page.goto(`${process.env.SITE}#${link}`);
    await page.getByTestId(testId).waitFor();
    const historyLength = await page.evaluate(() => history.length);
    await page.getByTestId("embed").click();
    await page.getByTestId("copy-snippet").click();
    await expect(page.getByRole("dialog")).toContainText("Copied");
    await expect(page.getByTestId("preview").contentFrame().getByTestId(testId)).toBeVisible();
    expect(await page.evaluate(() => history.length)).toBe(historyLength);

    const snippet = await page.evaluate(() => navigator.clipboard.readText());
    const { server, origin } = await listen((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(`<!doctype html>${snippet}`));
    await page.goto(origin);
    const frame = page.locator("iframe").contentFrame();
    await frame.getByTestId(testId).waitFor();
    if (name === "lesson 4") await frame.getByText("Answer", { exact: true }).click();
    for (const width of [1280, 360]) {
      await page.setViewportSize({ width, height: 800 });
      const measureUnusedHeight = () => frame.locator(".page").evaluate((content) => innerHeight - content.scrollHeight);
      await expect.poll(measureUnusedHeight).toBeGreaterThanOrEqual(0);
      await expect.poll(measureUnusedHeight).toBeLessThan(width > 400 ? 40 : 160);
      for (const root of [page.locator("html"), frame.locator("html")]) expect(await root.evaluate((element) => element.scrollWidth - innerWidth)).toBe(0);
    }
    server.close();
  });
}
