import { expect, test } from "./support/app";

const TOWNS = [["18210", "cliffs"], ["18206", "dinosaurs"], ["18201", "castle"], ["18202", "harbour"]];
const VISITS = [...Array(100).fill(TOWNS).flat(), ...Array(4).fill(["18382", "hamlet"])];
const POSTS = "user,area,text\n" + VISITS.map(([area, word], user) => `u${user},${area},saw the ${word}\n`).join("");

test("all local words are displayed, but exported only if at least five users wrote them", async ({ app, page }) => {
  await app.openTab("Posts");
  await app.setInputFile("posts", "posts.csv", POSTS);
  await page.getByLabel("Regions").first().selectOption("Municipalities");
  await app.runEvaluation();
  await app.getButton("Local words").click();
  const table = page.getByTestId("local-words");
  await expect(table).toContainText("dinosaurs");
  await expect(table).toContainText("hamlet");

  for (const [card, format] of [[table, "CSV"], [page.getByTestId("map-local-words"), "SVG"]] as const) {
    const downloadedText = (await app.downloadFile(card.getByRole("button", { name: format }))).toString();
    expect(downloadedText).toContain("dinosaurs");
    expect(downloadedText).not.toContain("hamlet");
  }
});
