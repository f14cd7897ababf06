import { readFileSync, writeFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import { EDGES, expect, LABELS, POSTS, test } from "./support/app";

const ANSWERS = "user,area,probability\na,13101,0.9\nb,01101,0.4\n";
const POPULATION = "code,population\n13113,240000\n27127,140000\n";

async function dropFiles(page: Page, files: Record<string, string>): Promise<void> {
  const dataTransfer = await page.evaluateHandle((files) => {
    const data = new DataTransfer();
    for (const [name, content] of Object.entries(files)) data.items.add(new File([content], name));
    return data;
  }, files);
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

function getChoice(page: Page, fileName: string, label: string): Locator {
  return page.getByTestId("slot-dialog").getByRole("group", { name: fileName }).getByRole("button", { name: label, exact: true });
}

test("a dropped file that is ambiguous, or would replace another, waits for a choice", async ({ app, page }) => {
  await dropFiles(page, { "edges.csv": EDGES, "labels.csv": LABELS, "mine.csv": ANSWERS });
  await expect(getChoice(page, "mine.csv", "Home labels: replace labels.csv")).toBeVisible();
  await getChoice(page, "mine.csv", "Own answers").click();
  await expect(page.getByTestId("answers-1-slot")).toContainText("mine.csv");

  await dropFiles(page, { "other.csv": LABELS });
  await expect(getChoice(page, "other.csv", "Home labels: replace labels.csv")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByTestId("slot-dialog")).toHaveCount(0);
  await expect(page.getByTestId("labels-slot")).toContainText("labels.csv");

  await dropFiles(page, { "march.csv": POSTS, "april.csv": POSTS });
  await getChoice(page, "march.csv", "Posts").click();
  await getChoice(page, "april.csv", "Posts: replace march.csv").click();
  await expect(page.getByTestId("posts-slot")).toContainText("april.csv");

  await dropFiles(page, { "people.csv": POPULATION });
  await expect(page.getByTestId("population-slot")).toContainText("people.csv");
  for (const [name, content] of [["empty.csv", ""], ["words.csv", "a,b\nc,d\n"]]) {
    await app.setInputFile("population", name, content);
    await expect(page.getByRole("alert")).toContainText(name);
    await expect(page.getByTestId("population-slot")).toContainText("people.csv");
  }
});

test("a record's files are assigned to its slots, whether dropped with it or before it", async ({ app, page, idokoro }) => {
  // Detection by file name and header alone would swap the predictions and the labels.
  const files = { "edges.csv": EDGES, "estimates.csv": LABELS, "mine.csv": "user,area\na,13101\n" };
  for (const [name, content] of Object.entries(files)) writeFileSync(`${idokoro.directory}/${name}`, content);
  idokoro("homes evaluate --edges edges.csv --labels estimates.csv --compare mine=mine.csv --record run.json");
  const record = { "run.json": readFileSync(`${idokoro.directory}/run.json`, "utf8") };
  const replayStatus = page.getByText("the files and the numbers match the record");

  await dropFiles(page, files);
  await expect(page.getByTestId("labels-slot")).toContainText("mine.csv");
  await expect(page.getByTestId("run")).toBeEnabled();
  await dropFiles(page, record);
  await expect(replayStatus).toBeVisible();

  page.on("dialog", (dialog) => dialog.accept());
  await page.reload();
  await app.waitForResults();
  await dropFiles(page, { ...record, ...files });
  await expect(replayStatus).toBeVisible();
});
