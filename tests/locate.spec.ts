// The Locate workflows that the README describes. All data here is synthetic.

import { readFileSync, writeFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect, test, type AppPage } from "./support/app";

const generateArray = <T>(count: number, createItem: (index: number) => T): T[] => Array.from({ length: count }, (_, index) => createItem(index));

/** Thirty users from Kanazawa visit Fukui in April, twenty from Toyama in May, and ten from Fukui post there in both. */
const HOMES = [...generateArray(30, () => "17201"), ...generateArray(20, () => "16201"), ...generateArray(10, () => "18201"), "13113", "13113"];
const VISITS = {
  labels: "user,area\n" + HOMES.map((home, user) => `v${user},${home}\n`).join(""),
  posts: "user,time,area,rating\n" + HOMES.flatMap((home, user) =>
    ({ "17201": ["04"], "18201": ["04", "05"] })[home]?.map((month) => `v${user},2022-${month}-15 12:00,18201,${user}\n`) ?? `v${user},2022-05-20 12:00,18201,${user}\n`).join(""),
  population: "地域 コード,地域,A1101_総人口【人】\n17201,金沢市,400000\n16201,富山市,400000\n18201,福井市,200000\n13113,渋谷区,200000\n",
};

/** Forty reports an hour: from Sendai at 14:00, Morioka at 15:00 and Mito at 16:00. */
function generateReportsCsv(hasGeotag: (report: number) => boolean): string {
  const cities = [["仙台市青葉区", "38.268,140.869"], ["盛岡市", "39.702,141.154"], ["水戸市", "36.366,140.471"]];
  const rows = generateArray(120, (report) => {
    const hour = Math.floor(report / 40);
    const [name, position] = cities[hour];
    return `${report},2011-03-11T${14 + hour}:${10 + (report % 40)}:00+09:00,${hasGeotag(report) ? position : ","},${name}で停電しています\n`;
  });
  return "post,time,lat,lon,text\n" + rows.join("");
}

async function dropFiles(page: Page, files: Record<string, string>): Promise<void> {
  const dataTransfer = await page.evaluateHandle((files) => {
    const data = new DataTransfer();
    for (const [name, content] of Object.entries(files)) data.items.add(new File([content], name));
    return data;
  }, files);
  await page.locator(".page").dispatchEvent("drop", { dataTransfer });
  for (const name of Object.keys(files)) await expect(page.locator("aside")).toContainText(name);
}

async function locateVisitors(app: AppPage): Promise<void> {
  await dropFiles(app.page, Object.fromEntries(Object.entries(VISITS).map(([kind, content]) => [`${kind}.csv`, content])));
  await app.runLocate();
}

const getTableRows = (page: Page, table = "top-areas") => page.getByTestId(table).locator("tbody tr");

test("the introduction and both run buttons are in the initial viewport, on a phone too", async ({ app, page }) => {
  for (const viewport of [{ width: 1280, height: 720 }, { width: 390, height: 720 }]) {
    await page.setViewportSize(viewport);
    for (const part of ["intro", "locate", "run"]) await expect(page.getByTestId(part)).toBeInViewport({ ratio: 1 });
  }
  await app.setInputFile("edges", "edges.csv", "a,b\n");
  await expect(page.getByTestId("locate")).toBeDisabled();
  await expect(page.getByTestId("lacking")).toContainText("Add home labels");
});

test("one dump yields each author's prefecture and municipality, and works on both tabs", async ({ app, page }) => {
  const rows = generateArray(80, (user) => {
    const [area, name] = user % 2 ? ["13113", "渋谷"] : ["27127", "梅田"];
    return generateArray(5, (post) => `u${user},2022-04-0${post + 1} 12:00,${user < 60 ? area : ""},@u${(user + 2 * post + 2) % 80} ${name}なう,${post}\n`).join("");
  });
  await dropFiles(page, { "dump.csv": "user,time,area,text,likes\n" + rows.join("") });
  await app.runLocate();
  await expect(page.getByTestId("answers")).toHaveAttribute("data-located", "80");
  await expect(page.getByTestId("held-back")).toContainText(/60 known places were hidden in turn.*against 50% for always answering/);
  await expect(page.getByTestId("prediction-summary")).toContainText("The home is known for 60 of 80 users.");
  await expect(page.getByTestId("top-areas")).toContainText("95% lower");
  const authors = await app.downloadRows("predictions.jsonl");
  expect(authors.find((row) => row.user === "u1")).toMatchObject({ parent: "Tokyo", area_name: "Shibuya-ku", source: "geotags" });
  expect(authors.find((row) => row.user === "u78")).toMatchObject({ parent: "Osaka", area: "27127", source: "estimate" });

  await page.getByTestId("cases").getByLabel("Source").selectOption("Estimate");
  await expect(page.getByTestId("cases")).toContainText("of 20");
  await expect(page.getByTestId("table-filters")).toContainText("have 20 of all 80, filtered by the source “Estimate”");
  const annotatedRows = await app.downloadRows("rows.jsonl");
  expect([annotatedRows.length, annotatedRows[99]]).toMatchObject([100, { user: "u79", likes: "4", home_parent: "Tokyo", home_area: "13113" }]);
  await page.getByLabel("Replace ids with pseudonyms").check();
  expect(String(await app.downloadFile(page.getByTestId("rows.csv")))).not.toMatch(/likes|u79,|なう/);

  await app.openTab("Posts");
  await app.runLocate();
  await expect(page.getByTestId("answers")).toHaveAttribute("data-total", "400");
});

test("visitors' homes are mapped per 100,000 residents, month by month", async ({ app, page, idokoro }) => {
  await locateVisitors(app);
  await expect(page.getByTestId("population-read")).toContainText("総人口");
  await page.getByRole("group", { name: "Step" }).getByText("Month").click();
  await expect(page.getByTestId("time")).toHaveAttribute("max", "2");
  await page.getByTestId("time").fill("1");
  await expect(page.getByTestId("map-title")).toHaveText("Where those who posted live, 2022-04");
  await expect(getTableRows(page)).toHaveText([/Kanazawa.*307.5$/, /Fukui.*105$/]);
  const april = await app.readMapImage();
  await page.getByTestId("time").fill("2");
  await expect(getTableRows(page)).toHaveText([/Toyama.*205$/, /Fukui.*105$/, /Shibuya.*21$/]);
  expect(await app.readMapImage()).not.toBe(april);

  // Two users live in Shibuya, so no saved file has it.
  const saved = await app.downloadRows("areas-by-month.jsonl");
  expect(saved).toContainEqual(expect.objectContaining({ period: "2022-05", code: "16201", placed: 20, placed_per_100k: 5 }));
  expect(saved.filter((row) => row.code === "13113")).toEqual([]);
  expect(String(await app.downloadFile(page.getByTestId("top-areas").getByText("CSV")))).not.toContain("Shibuya");
  for (const [kind, content] of Object.entries(VISITS)) writeFileSync(`${idokoro.directory}/${kind}.csv`, content);
  idokoro("homes predict --posts posts.csv --labels labels.csv --everyone --population population.csv --by month --area-counts months.jsonl");
  expect(readFileSync(`${idokoro.directory}/months.jsonl`, "utf8").trim().split("\n").map((line) => JSON.parse(line))).toEqual(saved);
});

test("an area found by its kana shows its residents and its visitors, at either level", async ({ app, page }) => {
  await locateVisitors(app);
  await app.getButton("An area's visitors").click();
  await page.getByTestId("map").getByRole("searchbox").fill("ふくいし");
  await page.keyboard.press("Enter");
  await expect(app.getButton("Fukui-shi, Fukui ×")).toBeVisible();
  await expect(page.getByTestId("visitors")).toContainText("Residents: 10. Visitors: 52.");
  await expect(getTableRows(page, "visitors")).toHaveCount(4);
  expect((await app.downloadRows("flows.jsonl")).map((row) => [row.home, row.users])).toEqual([["16201", 20], ["17201", 30], ["18201", 10]]);
  const mapped = (await app.downloadRows("predicted-areas.jsonl")).filter((row) => row.expected);
  expect(mapped.map((row) => [row.code, row.expected])).toEqual([["16201", 20], ["17201", 30], ["18201", 10]]);
  await page.getByLabel("Hide counts of fewer users than").fill("40");
  await app.downloadRows("predicted-areas.jsonl");
  await expect(page.getByTestId("suppression")).toContainText("Most of this file is hidden");
  await app.getButton("Prefectures").click();
  await expect(getTableRows(page, "visitors").first()).toHaveText(/^Ishikawa30/);
});

for (const [name, hasGeotag] of Object.entries({ "one in ten": (report: number) => report % 10 === 0, none: () => false })) {
  test(`reports of which ${name} has a geotag are mapped hour by hour`, async ({ app, page }) => {
    await dropFiles(page, { "reports.csv": generateReportsCsv(hasGeotag) });
    await app.runLocate();
    await expect(page.getByTestId("answers")).toHaveAttribute("data-located", "120");
    await page.getByTestId("play").click();
    for (const [hour, city] of [[14, "Sendai"], [15, "Morioka"], [16, "Mito"]]) {
      await expect(page.getByTestId("map-title")).toHaveText(`Where posts were sent, 2011-03-11 ${hour}:00 JST`);
      await expect(getTableRows(page).first()).toContainText(String(city));
    }
    await expect(page.getByTestId("play")).toHaveText("Play");
    const saved = (await app.downloadRows("areas-by-hour.jsonl")).filter((row) => row.placed);
    expect(saved.map((row) => `${row.period} ${row.code} ${row.placed}`)).toEqual([
      "2011-03-11 14:00 04101 40",
      "2011-03-11 15:00 03201 40",
      "2011-03-11 16:00 08201 40",
    ]);
  });
}

test("a map is saved as a greyscale figure 85 mm wide", async ({ app, page }) => {
  await locateVisitors(app);
  await page.getByTestId("map").getByText("Figure…").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Title").fill("Figure 1. Visitors");
  await dialog.getByLabel("Width (mm)").fill("85");
  await dialog.getByLabel("Greyscale").check();
  await dialog.getByLabel("Classes").selectOption("My own");
  await dialog.getByLabel("Starting at").fill("6, 7");
  const svg = String(await app.downloadFile(dialog.getByText("SVG")));
  for (const part of ['width="85mm"', ">Figure 1. Visitors<", ">6–7<", "are hidden"]) expect(svg).toContain(part);
  const colours = [...svg.matchAll(/="#(\w{6})"/g)].map((match) => match[1]);
  expect(new Set(colours).size).toBeGreaterThan(4);
  expect(colours.filter((colour) => !/^(..)\1\1$/.test(colour))).toEqual([]);
  // 85 mm at 300 dots to the inch, within a pixel.
  expect(Math.abs((await app.downloadFile(dialog.getByText("PNG"))).readUInt32BE(16) - 1004)).toBeLessThanOrEqual(1);
});

test("a saved table has the chosen columns, and states are not called prefectures", async ({ app, page }) => {
  await app.setInputFile("edges", "edges.csv", "a,b\nb,a\nc,a\n");
  await app.setInputFile("labels", "labels.csv", "user,area\na,CHI\nb,CHI\nc,BOS\n");
  await app.setInputFile("areas", "areas.csv", "code,name,lat,lon,parent\nCHI,Chicago,41.88,-87.63,IL\nBOS,Boston,42.36,-71.06,MA\n");
  await app.runEvaluation();
  await expect(page.getByTestId("by-prefecture")).toContainText("Accuracy by parent area");
  await expect(page.locator("main")).not.toContainText(/prefecture/i);
  await page.locator(".results").getByText("Columns…").click();
  await page.getByRole("dialog").getByLabel("Recall").uncheck();
  expect(String(await app.downloadFile(page.getByRole("dialog").getByText("CSV")))).toContain("Method,Relation,Precision,F1,");
});

test("the table sorts by probability, and a link opens on Locate", async ({ app, page }) => {
  await app.runLocate();
  await page.getByTestId("cases").getByRole("button", { name: "Probability" }).click();
  const rows = await app.downloadRows("predictions.jsonl");
  const maxProbability = Math.max(...rows.map((row) => row.probability ?? 0));
  await expect(page.getByTestId("cases").locator("tbody tr").first()).toContainText(`${Math.round(1000 * maxProbability) / 10}%`);
  await app.getButton("Prefectures").click();
  await expect(getTableRows(page)).toHaveCount(47);
  // Each probability is that of the prefecture beside it, and no municipality is named.
  await expect(page.getByTestId("cases").locator("tbody")).not.toContainText(/-shi|-ku/);
  const top = String(await getTableRows(page).first().textContent());
  for (const link of [await app.readLinkSettings(), "v=1&panel=predict&by-parent=true"]) {
    await page.goto("about:blank");
    await page.goto(`${process.env.SITE}#${link}`);
    await expect(getTableRows(page).first()).toHaveText(top);
  }
});
