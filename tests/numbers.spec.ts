import { expect, test, AppPage } from "./support/app";

test("grouped digits, percentages and full-width digits are parsed", async ({ app, page }) => {
  await page.getByText("Synthetic sample", { exact: true }).click();
  for (const [label, input, expected] of [["Users", "1,200", "1200"], ["Locality", "5%", "0.05"], ["Seed", "４２", "42"]]) {
    const field = page.getByLabel(label, { exact: true });
    await field.fill(input);
    await field.blur();
    await expect(field).toHaveValue(expected);
  }
  await app.runEvaluation();
  expect(Object.fromEntries(await app.readLinkSettings())).toMatchObject({ users: "1200", locality: "0.05", seed: "42" });
});

test("α with grouped digits is one value, in the field and on the command line", async ({ app, page, idokoro }) => {
  await app.openTab("Posts");
  const alpha = page.getByLabel("α", { exact: true }).and(page.getByRole("textbox"));
  await alpha.fill("2,147,483,647");
  await app.runEvaluation();
  await expect(page.getByTestId(/^label-propagation\/.*\/accuracy$/)).toHaveCount(1);
  await expect(page.getByTestId("label-propagation/2147483647/accuracy")).toBeVisible();
  await alpha.fill("1,500");
  await expect(page.getByRole("alert")).toContainText("one number or several");

  idokoro("synth --users 1,000 --posts ２０００ --out .");
  const { study } = JSON.parse(idokoro("posts evaluate --posts posts.tsv --method label-propagation --alpha 2,147,483,647 --labelled 5% --json"));
  expect(study).toMatchObject({ alphas: [2147483647], labelled: 0.05 });
});

for (const tab of ["Homes", "Posts"]) {
  test(`every numeric field of ${tab} rejects non-numeric input, and disables the run until it is corrected`, async ({ app, page }) => {
    await app.openTab(tab);
    if (tab === "Homes") for (const validation of ["K-fold", "A share labelled"]) await page.getByLabel(validation).check();
    for (const summary of await page.locator("aside summary").all()) await summary.click();
    // The list of bot clients is text.
    const fields = await page.locator("aside").getByRole("textbox", { name: /^(?!Bot clients)/ }).all();
    expect(fields.length).toBeGreaterThan(12);
    for (const field of fields) {
      const before = await field.inputValue();
      await field.fill("1o");
      await field.blur();
      await expect(field).toHaveValue("1o");
      await expect(page.getByRole("alert")).toContainText(/write a (whole )?number/);
      await expect(page.getByTestId("run")).toBeDisabled();
      await field.fill(before);
      await expect(page.getByTestId("run")).toBeEnabled();
    }
  });
}

test("a field error is shown beside the run button, and clears when the field is hidden or overwritten", async ({ page, app }) => {
  await page.getByLabel("K-fold").check();
  await page.getByLabel("Folds").fill("2.5");
  await expect(page.getByTestId("to-correct")).toHaveText("To run, correct: Folds");
  await page.getByLabel("K-fold").uncheck();
  await expect(page.getByTestId("run")).toBeEnabled();

  await page.getByText("Synthetic sample", { exact: true }).click();
  await page.getByLabel("Users", { exact: true }).fill("many");
  await app.getButton("Use the paper's size").click();
  await expect(page.getByLabel("Users", { exact: true })).toHaveValue(/^\d+$/);
  await expect(page.getByTestId("run")).toBeEnabled();
});

test("exports are disabled while the minimum count is invalid", async ({ app, page }) => {
  await app.getButton("Export").click();
  await page.getByLabel("Hide counts of fewer").fill("ten");
  for (const button of [page.getByTestId("areas.csv"), page.getByTestId("map").getByText("SVG")]) await expect(button).toBeDisabled();
  await page.getByLabel("Hide counts of fewer").fill("１０");
  await expect(page.getByTestId("areas.csv")).toBeEnabled();
});

test("numbers in a link are parsed like field input, and invalid ones are reported", async ({ page }) => {
  await page.goto(`${process.env.SITE}#v=1&tab=posts&method=label-propagation&alpha=10,100,2,147,483,647&labelled=5%&posts=2,000&seed=７&named=0,5`);
  const app = new AppPage(page);
  await app.waitForResults();
  await expect(page.getByTestId("link-notice")).toContainText(/were: named=0,5/);
  expect(Object.fromEntries(await app.readLinkSettings())).toMatchObject({ alpha: "10,100,2147483647", labelled: "0.05", posts: "2000", seed: "7" });
});
