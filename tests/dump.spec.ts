import { readFileSync } from "node:fs";
import { expect, test } from "./support/app";

test("a dropped dump can be evaluated alone, and matches the CLI's results", async ({ app, page, idokoro }) => {
  idokoro("synth --users 400 --posts 8000 --out .");
  const dump = readFileSync(`${idokoro.directory}/dump.tsv`, "utf8");
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "collected.tsv"));
    return transfer;
  }, dump);
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await expect(page.getByTestId("posts-slot")).toContainText("collected.tsv");
  await app.runEvaluation();

  const expected = JSON.parse(idokoro("homes evaluate --posts dump.tsv --json"));
  const vote = expected.results.find((row: any) => row.method === "majority-vote" && row.relation === "linked");
  expect(vote.answered).toBeGreaterThan(0);
  expect(await app.readValue("majority-vote/linked/mean_error_km")).toBeCloseTo(vote.mean_error_km, 3);
  await app.getButton("Import report").click();
  await expect(page.getByTestId("import-report")).toContainText(`${expected.import.dump.quotes} quotes`);
  await expect(page.getByTestId("import-report")).toContainText(`${expected.import.profiles.understood} of those name a place`);
});

test("profiles alone enable Locate, and evaluation is disabled without labels", async ({ app, page }) => {
  await app.setInputFile("profiles", "people.csv", "user,location\na,那覇市の端っこ\nb,岡山→札幌\nc,布団の中\n");
  await expect(page.getByTestId("lacking")).toContainText("Add home labels");
  await expect(page.getByTestId("run")).toBeDisabled();
  await page.getByTestId("locate").click();
  await expect(page.getByTestId("answers")).toHaveAttribute("data-located", "2");
  await expect(page.getByTestId("answers")).toHaveAttribute("data-total", "3");
});

test("the sample can be a dump, and the link stores that setting", async ({ app, page }) => {
  await page.getByLabel("Sample: one dump of posts").check();
  await app.runEvaluation();
  await app.getButton("Import report").click();
  await expect(page.getByTestId("import-report")).toContainText("The posts of 2,000 authors have");
  expect((await app.readLinkSettings()).has("dump")).toBe(true);
});
