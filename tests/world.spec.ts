import { expect, test } from "./support/app";

test.use({ serviceWorkers: "allow" });

const HOMES = ["30.27,-97.74", "47.61,-122.33", "40.71,-74.01"];
const USERS = Array.from({ length: 30 }, (_, user) => user);
const LABELS = "user,lat,lon\n" + USERS.map((user) => `u${user},${HOMES[user % 3]}\n`).join("");
const EDGES = "source,target\nnew,u0\n" + USERS.map((user) => `u${user},u${(user + 3) % 30}\n`).join("");

test.describe("without the service worker, which precaches every file", () => {
  test.use({ serviceWorkers: "block" });

  test("the world atlas is offered for coordinates outside Japan, and fetched on demand", async ({ app, page }) => {
    const fetchedUrls: string[] = [];
    await page.route(/world-.*\.bin/, (route) => (fetchedUrls.push(route.request().url()), route.continue()));
    await app.setInputFile("edges", "edges.csv", EDGES);
    await app.setInputFile("labels", "labels.csv", LABELS);
    await page.getByTestId("run").click();
    await expect(page.getByRole("alert")).toContainText("Use the world");
    expect(fetchedUrls).toEqual([]);

    await page.getByTestId("use-the-world").click();
    await expect(page.getByTestId("map")).toContainText("GeoNames");
    await app.waitForResults();
    expect(await app.readValue("majority-vote/linked/f1")).toBe(1);
    await expect(page.getByTestId("results")).not.toContainText("Prefecture");
    expect((await app.readLinkSettings()).get("atlas")).toBe("world");

    await app.runLocate();
    const rows = await app.downloadRows("predictions.jsonl");
    expect(rows.find((row) => row.user === "new")).toMatchObject({ area_name: "Austin", parent: "Texas" });
    expect(fetchedUrls).toHaveLength(1);
  });
});

test("the world atlas works offline, also for posts that are mostly outside Japan", async ({ app, page, context }) => {
  await page.waitForFunction(() => navigator.serviceWorker.controller !== null);
  await context.setOffline(true);
  const formatPost = (row: number): string => `w${row % 20},${1_299_822_360 + 100 * row},${row % 20 < 5 ? "35.68,139.76" : HOMES[(row % 20) % 3]}\n`;
  await app.openTab("Posts");
  await app.setInputFile("posts", "posts.csv", "user,time,lat,lon\n" + Array.from({ length: 600 }, (_, row) => formatPost(row)).join(""));
  await app.runEvaluation();
  await expect(page.getByTestId("data-shown")).toContainText("lie outside Japan");
  await page.getByTestId("use-the-world").click();
  await expect(page.getByTestId("data-shown")).toContainText("600 have a geotag");
  await expect(page.getByTestId("use-the-world")).toHaveCount(0);
});
