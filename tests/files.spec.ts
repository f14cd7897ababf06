import { gzipSync } from "node:zlib";
import { EDGES, expect, LABELS, test } from "./support/app";

test("dropped files are classified, previewed and evaluated in either edge direction", async ({ app, page }) => {
  const dataTransfer = await page.evaluateHandle((texts) => {
    const transfer = new DataTransfer();
    texts.forEach((text, index) => transfer.items.add(new File([text], `${index}.csv`)));
    return transfer;
  }, [LABELS, EDGES]);
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await expect(page.getByTestId("direction")).toHaveText("a follows b");
  await app.runEvaluation();
  await expect(page.getByTestId("data-shown")).not.toContainText("Synthetic");
  expect(await app.readValue("majority-vote/followee/precision")).toBe(5 / 6);
  expect(await app.readValue("majority-vote/followee/coverage")).toBe(1);

  await app.getButton("Switch").click();
  await expect(page.getByTestId("direction")).toHaveText("b follows a");
  await app.runEvaluation();
  expect(await app.readValue("majority-vote/followee/coverage")).toBe(5 / 6);
});

test("unknown columns can be assigned in the preview, and pasted cells load as a file", async ({ app, page }) => {
  await app.setInputFile("edges", "odd.csv", "key,whom,who\n1,b,a\n2,a,b\n");
  const slot = page.getByTestId("edges-slot");
  await expect(slot.getByRole("alert")).toContainText("cannot tell which column");
  await page.getByTestId("labels-slot").getByText("Paste").click();
  await page.getByLabel("Paste cells here").evaluate((box) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "a\t渋谷区\r\nb\tしぶやく\r\n");
    box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  });
  await expect(page.getByTestId("labels-slot")).toContainText("しぶやく");
  await expect(page.getByTestId("run")).toBeDisabled();

  await slot.getByLabel("Column 3").selectOption("Follower");
  await expect(slot.getByRole("alert")).toContainText("“Followed”");
  await slot.getByLabel("Column 2").selectOption("Followed");
  await expect(page.getByTestId("direction")).toHaveText("a follows b");
  await app.runEvaluation();
  expect(await app.readValue("majority-vote/mutual/recall")).toBe(1);
});

test("input errors name the file, line and cause, and keep the loaded data and result", async ({ app, page }) => {
  await app.setInputFile("edges", "edges.csv", `${EDGES}lonely\n`);
  await app.setInputFile("labels", "labels.csv", `${LABELS}g,99999\n`);
  await app.runEvaluation();
  await expect(page.getByText("edges.csv, line 10: short row")).toBeVisible();
  await expect(page.getByText("labels.csv, line 8: unknown area code “99999”")).toBeVisible();
  await app.getButton("Import report").click();
  await expect(page.getByTestId("import-report")).toContainText("6 of the 6 labelled users are in the graph");
  expect(String(await app.downloadFile(page.getByTestId("import-report.csv")))).toContain("labels.csv,8,set_aside,unknown-code,99999");

  for (const [content, expectedError] of [["", "empty"], [Buffer.alloc(99), "binary"], [LABELS, "wrong file"]] as const) {
    await app.setInputFile("edges", "bad.csv", content);
    await expect(page.getByRole("alert")).toContainText(new RegExp(`bad\\.csv.*${expectedError}`));
    await expect(page.getByTestId("edges-slot")).toContainText("edges.csv");
  }
  const largeGzip = gzipSync(Array.from({ length: 200_000 }, (_, user) => `${user},a\n`).join(""));
  await app.setInputFile("edges", "cut.csv.gz", largeGzip.subarray(0, -20));
  await app.runEvaluation();
  await expect(page.getByRole("alert")).toContainText("cut.csv.gz: the gzip file is truncated");
  await page.getByTestId("geometric-median/linked/f1").click();
  await expect(page.getByTestId("error-distances")).toContainText("Geometric median / Linked");

  await app.getButton("Back to the data shown").click();
  await app.runEvaluation();
  await expect(page.getByRole("alert")).toHaveCount(0);
  expect(await app.readValue("majority-vote/followee/precision")).toBe(5 / 6);
});

test("one GraphML file provides both edges and labels", async ({ app, page }) => {
  const formatNode = (id: string): string => `<node id="${id}"><data key="d0">13101</data></node>`;
  const graph = `<graphml><key id="d0" for="node" attr.name="area"/><graph edgedefault="undirected">
    ${["a", "b", "c"].map(formatNode).join("")}<edge source="a" target="b"/></graph></graphml>`;
  for (const kind of ["edges", "labels"]) await app.setInputFile(kind, "friends.graphml", graph);
  await app.runEvaluation();
  await expect(page.locator("body")).toContainText("GraphML");
  expect(await app.readValue("majority-vote/followee/coverage")).toBe(2 / 3);
});

test("a user keeps one pseudonym until the data is cleared", async ({ app, page }) => {
  const downloadUserIds = async (testId: string): Promise<Set<string>> => new Set((await app.downloadRows(testId)).map((row) => row.user));
  const evaluateAndExportUserIds = async (): Promise<Set<string>> => {
    await app.runEvaluation();
    await app.getButton("Export").click();
    await page.getByLabel("Replace ids with pseudonyms").check();
    return downloadUserIds("estimates.jsonl");
  };
  await app.setInputFile("edges", "edges.csv", EDGES);
  await app.setInputFile("labels", "labels.csv", LABELS);
  await app.setInputFile("posts", "posts.csv", "user,text\nA,hello\na,hello\n");
  const initialUserIds = await evaluateAndExportUserIds();
  expect(initialUserIds.size).toBe(6);

  // Locating reads the files again, now with the posts, and so with one more user.
  await app.runLocate();
  await expect(page.getByTestId("answers")).toHaveAttribute("data-total", "10");
  const labelled = (await app.downloadRows("predictions.jsonl")).filter((row) => row.source === "label");
  expect(new Set(labelled.map((row) => row.user))).toEqual(initialUserIds);
  expect(await evaluateAndExportUserIds()).toEqual(initialUserIds);

  await app.setInputFile("labels", "other.csv", LABELS);
  expect(await evaluateAndExportUserIds()).toEqual(initialUserIds);
  await app.getButton("Why this estimate").click();
  const explanation = String(await app.downloadFile(page.getByTestId("explain-neighbours").getByText("CSV")));
  const neighbours = explanation.trim().split("\n").slice(1).map((line) => line.split(",")[0]);
  expect(neighbours.filter((user) => initialUserIds.has(user)).length).toBeGreaterThan(0);

  page.on("dialog", (dialog) => dialog.accept());
  await Promise.all([page.waitForEvent("load"), page.getByTestId("clear").click()]);
  await app.setInputFile("edges", "edges.csv", EDGES);
  await app.setInputFile("labels", "labels.csv", LABELS);
  expect([...(await evaluateAndExportUserIds())].filter((user) => initialUserIds.has(user))).toEqual([]);
});

test("labels are derived from posts, and custom areas replace the built-in atlas", async ({ app, page }) => {
  const posts = "user,lat,lon\n" + "a,41.9,-87.6\nb,41.8,-87.7\nc,42.4,-71.1\n".repeat(5);
  await app.setInputFile("edges", "edges.csv", "a,b\nb,a\nc,a\n");
  await app.setInputFile("posts", "posts.csv", posts);
  await app.setInputFile("areas", "areas.csv", "code,name,lat,lon,parent\nCHI,Chicago,41.88,-87.63,IL\nBOS,Boston,42.36,-71.06,MA\n");
  await app.runEvaluation();
  expect(await app.readValue("majority-vote/followee/precision")).toBe(2 / 3);
  await expect(page.getByTestId("map")).not.toContainText("Meteorological");
  await page.getByTestId("map").getByRole("searchbox").fill("chic");
  await app.getButton("Chicago, IL").click();
  await app.getButton("Export").click();
  expect(String(await app.downloadFile(page.getByTestId("labels.csv")))).toContain("c,BOS,Boston,MA,5,5");
});

test("unlabelled users are located, explained and exported as text", async ({ app, page }) => {
  await app.setInputFile("edges", "edges.csv", EDGES);
  await app.setInputFile("labels", "labels.csv", LABELS);
  await page.getByLabel("Locate with").selectOption("Majority vote");
  await page.getByLabel("Links used").selectOption("Followees");
  await app.runLocate();
  await expect(page.getByTestId("prediction-summary")).toContainText("known for 6 of 9 users. Of the rest, the evidence gives a guess for 1 and gives no guess for 2.");
  await page.getByRole("group", { name: "Counted" }).getByText("Estimated", { exact: true }).click();
  await expect(page.getByTestId("cases").locator("tbody tr", { hasText: "=cmd" })).toContainText("No labelled neighbour");

  await page.getByTestId("cases").getByRole("searchbox").fill("千代田");
  await expect(page.getByTestId("cases").locator("tbody tr")).toHaveText([/<img src=x>Chiyoda-ku, Tokyo/]);
  await expect(page.getByTestId("explain-estimates")).toContainText("Estimates for <img src=x>");
  await expect(page.locator("main img")).toHaveCount(0);

  expect(String(await app.downloadFile(page.getByTestId("predictions.csv")))).toContain("\n'=cmd,,,,no-labelled-neighbour");
  expect((await app.downloadFile(page.getByTestId("predictions.xlsx"))).subarray(0, 2).toString()).toBe("PK");
  const areas = JSON.parse(String(await app.downloadFile(page.getByTestId("predicted-areas.geojson"))));
  expect(areas.features.filter((area: any) => area.properties.placed !== null)).toEqual([]);

  await page.getByLabel("Replace ids with pseudonyms").check();
  for (const button of [page.getByTestId("predictions.jsonl"), page.getByTestId("explain-estimates").getByText("Markdown")]) {
    expect(String(await app.downloadFile(button))).not.toMatch(/img|cmd/);
  }
});
