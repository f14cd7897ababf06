import type { Page } from "@playwright/test";
import { listen } from "./support/site";
import { expect, test, AppPage } from "./support/app";

/** Links as past releases wrote them. They are never regenerated. */
const VERSION_1 = {
  homes:
    "v=1&tab=homes&lang=ja&method=majority-vote,learned&relation=follower&validation=kfold:3&repeats=1&sweep=false&network=false" +
    "&min-neighbours=0&max-neighbours=none&min-votes=2&decay=0.0019,0.196,-1.05&aim=distance&min-confidence=0.1&seed=7&level=city" +
    "&users=2000&follows=14&locality=0.66&celebrities=0.3&reciprocity=0.67&labelled-users=0.85&sample-seed=2" +
    "&map=difference&panel=measures&trial=0&row=0",
  posts:
    "v=1&tab=posts&lang=en&grid=0.5&method=label-propagation,fused&alpha=0,10&labelled=0.1&split=user&repeats=2&sweep=false&window=30" +
    "&lambda=1&gamma=none&k=5&c=none&aim=area&min-confidence=0&seed=3&posts=2000&authors=50&named=0.25&geotagged=0.85&level=ward" +
    "&users=1500&follows=14&locality=0.66&celebrities=0.08&reciprocity=0.67&labelled-users=0.85&sample-seed=1" +
    "&map=accuracy&panel=paper&trial=0&row=1",
  learn: "v=1&tab=learn&lang=en&lesson=4&dial=7&second-dial=0",
};

const VERSION_2 = {
  homes:
    "v=2&tab=homes&lang=en&method=majority-vote,total-variation&relation=follower,linked&validation=kfold:3&errors-to=centre&seed=7&dump=false" +
    "&min-posts=5&users=2000&follows=14&sample-seed=2&atlas=japan&level=ward&distance=geodesic&map=side-by-side&panel=head-to-head" +
    "&trial=kfold:3&row=total-variation/follower&area=13113&zoom=4.000,0.600000,0.550000&locate=false",
  estimators: "v=2&tab=learn&lang=en&lesson=1&dial=1&second-dial=none&network=3.BAACDBBDCC.01-13-23-31",
  clues: "v=2&tab=learn&lang=en&lesson=6&dial=none&second-dial=none&clues=profile",
};

/** Asserts that `link` shows `expectedText`, and that the generated link has every setting of `expectedLink`. */
async function expectLinkRoundTrip(page: Page, link: string, expectedText: string, expectedLink: string): Promise<void> {
  await page.goto(`${process.env.SITE}#${link}`);
  await expect(page.locator("main")).toContainText(expectedText);
  await expect(page.getByTestId("link-notice")).toHaveCount(0);
  await page.getByTestId("embed").click();
  const actualSettings = new URL(await page.getByTestId("link").inputValue()).hash.slice(1).split("&");
  expect(actualSettings).toEqual(expect.arrayContaining(expectedLink.split("&").slice(1)));
}

for (const [name, link] of Object.entries(VERSION_2)) {
  test(`a version 2 link to ${name} restores every setting`, async ({ page }) => {
    const expectedText = { homes: "Total variation / Followers, on the cases", estimators: "A × 2", clues: "Profile: of 360 users" };
    await expectLinkRoundTrip(page, link, expectedText[name as keyof typeof expectedText], link);
  });
}

/** Version 2 names the row, where version 1 gave its position. */
const ROWS_BY_NAME: Record<string, string> = {
  homes: "trial=kfold:3&row=majority-vote/follower",
  posts: "trial=labelled:0.1&row=label-propagation/10",
};

for (const [name, link] of Object.entries(VERSION_1)) {
  test(`a version 1 link to ${name} restores every setting`, async ({ page }) => {
    const expectedText = { homes: "多数決 / フォロワー、3分割", posts: "(α = 10), 10% labelled", learn: "After round 30, a label has reached 3" };
    const renamed = link.replace(/trial=0&row=\d/, ROWS_BY_NAME[name]);
    await expectLinkRoundTrip(page, link, expectedText[name as keyof typeof expectedText], renamed);
  });
}

test("a version 1 link without a method defaults to the paper's four methods", async ({ page }) => {
  await page.goto(`${process.env.SITE}#v=1&users=500`);
  await expect(page.getByTestId(/\/f1$/)).toHaveCount(16);
});

test("invalid link settings are reported, and valid ones are applied", async ({ page }) => {
  await page.goto(`${process.env.SITE}#v=9&method=majority-vote&seed=abc&<b>colour=red&users=99999999&row=400`);
  await new AppPage(page).waitForResults();
  await expect(page.getByTestId("link-notice")).toContainText("v=9, seed=abc, <b>colour=red, users=99999999");
  await expect(page.getByTestId(/\/f1$/)).toHaveCount(4);
});

test("the snippet works in a sandboxed frame on another site, with storage blocked", async ({ app, page, context }) => {
  const snippets: string[] = [];
  for (const tab of ["Posts", "Learn"]) {
    // The preview restarts whenever the link changes, as it does when the first run of a tab ends.
    if (tab === "Posts") await app.openTab(tab);
    else await app.getButton(tab).click();
    await page.getByTestId("embed").click();
    if (tab === "Posts") await page.getByRole("dialog").getByLabel("Results").uncheck();
    await expect(page.getByTestId("copy-snippet")).toBeEnabled();
    snippets.push(await page.getByTestId("snippet").inputValue());
    await page.keyboard.press("Escape");
  }
  const hostPage = await context.browser()!.newPage();
  const errors: string[] = [];
  hostPage.on("pageerror", (error) => errors.push(error.message));
  await hostPage.addInitScript(() => {
    const throwSecurityError = () => {
      throw new DOMException("Storage is blocked", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage", "indexedDB", "caches"]) Object.defineProperty(window, name, { get: throwSecurityError });
    for (const name of ["serviceWorker", "storage"]) Object.defineProperty(navigator, name, { get: throwSecurityError });
    Object.defineProperty(document, "cookie", { get: throwSecurityError, set: throwSecurityError });
  });
  const { server, origin } = await listen((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(snippets.join("")));
  await hostPage.goto(origin.replace("127.0.0.1", "localhost"));
  const [posts, lesson] = [0, 1].map((index) => hostPage.locator("iframe").nth(index).contentFrame());

  await expect(posts.getByTestId("map")).toContainText("Predicted regions");
  await expect(posts.getByText("Synthetic data")).toBeVisible();
  for (const hiddenTestId of ["results", "run", "clear"]) await expect(posts.getByTestId(hiddenTestId)).toHaveCount(0);
  const readFrameSizes = () => posts.locator("html").evaluate((root) => [innerWidth, innerHeight, root.scrollWidth, root.scrollHeight]);
  const [, height] = await readFrameSizes();
  expect(await readFrameSizes()).toEqual([700, height, 700, height]);
  // Earlier snippets were all of this height.
  await hostPage.locator("iframe").first().evaluate((frame) => (frame.style.height = "500px"));
  await expect.poll(readFrameSizes).toEqual([700, 500, 700, 500]);
  const [download] = await Promise.all([hostPage.waitForEvent("download"), posts.getByText("SVG").click()]);
  expect(download.suggestedFilename()).toBe("idokoro-map-posts.svg");

  await lesson.getByLabel("Home of user 5").selectOption("A");
  await expect(lesson.getByTestId("finding")).toContainText("A × 3, C × 1, D × 1");
  expect(errors).toEqual([]);
  server.close();
});
