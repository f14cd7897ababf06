import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { launchFirefox, launchWebKit } from "./support/browsers";
import { expect, test } from "./support/app";

const toTestIdSelector = (name: string): string => `[data-testid="${name}"]`;

for (const [name, launchBrowser] of Object.entries({ Firefox: launchFirefox, WebKit: launchWebKit })) {
  test(`${name} matches the CLI's results and exports, and supports history, lessons and embeds`, async ({ idokoro }) => {
    const executable = process.env[name.toUpperCase()];
    test.skip(!executable && !process.env.CI, `${name} is not installed`);
    expect(executable, `${name} must be installed in CI`).toBeTruthy();
    idokoro("synth --users 2000 --labelled 0.8 --posts 3000 --out .");
    const downloads = `${idokoro.directory}/downloads`;
    mkdirSync(downloads);
    const browser = await launchBrowser(downloads);

    const readProperty = (selector: string, property: string) => browser.evaluate(`document.querySelector(${JSON.stringify(selector)})?.${property}`);
    const waitForElement = (selector: string) => expect.poll(() => readProperty(selector, "isConnected"), { message: selector }).toBe(true);
    const clickElement = async (selector: string) => {
      await waitForElement(`${selector}:enabled`);
      await readProperty(selector, 'scrollIntoView({ block: "center" })');
      await browser.click(selector);
    };
    const runEvaluation = async (kinds: string[], cell: string) => {
      await waitForElement(`${toTestIdSelector("results")}[data-state=done] td`);
      for (const kind of kinds) {
        await browser.upload(toTestIdSelector(`${kind}-file`), `${idokoro.directory}/${kind}.tsv`);
        await waitForElement(`${toTestIdSelector(`${kind}-slot`)}.filled`);
      }
      await clickElement(toTestIdSelector("run"));
      await waitForElement(`main:not(.outdated) ${toTestIdSelector("results")}[data-state=done]`);
      return Number(await readProperty(toTestIdSelector(cell), "dataset.value"));
    };
    const downloadFile = async (selector: string, file: string) => {
      await clickElement(selector);
      const path = `${downloads}/idokoro-${file}`;
      await expect.poll(() => existsSync(path) && readFileSync(path).length > 0, { message: file }).toBe(true);
      return readFileSync(path);
    };

    try {
      await browser.goto(`${process.env.SITE}#v=2&lang=en`);
      await browser.evaluate(`void (window.errors = [], ["error", "unhandledrejection"].map((name) => addEventListener(name, (event) => errors.push(String(event.message ?? event.reason)))))`);
      const homes = JSON.parse(idokoro("homes evaluate --edges edges.tsv --labels labels.tsv --json")).results[0];
      expect(await runEvaluation(["edges", "labels"], `${homes.method}/${homes.relation}/mean_error_km`)).toBe(homes.mean_error_km);
      expect(await readProperty("canvas", "toDataURL().length")).toBeGreaterThan(20_000);
      expect(String(await downloadFile(`${toTestIdSelector("map")} [title="Download as SVG"]`, "map-homes.svg"))).toContain("True homes");
      expect((await downloadFile(`${toTestIdSelector("map")} [title="Download as PNG"]`, "map-homes.png")).length).toBeGreaterThan(50_000);
      await clickElement(".panels nav button:last-of-type");
      await downloadFile(toTestIdSelector("record.json"), "record.json");
      idokoro("replay downloads/idokoro-record.json --edges edges.tsv --labels labels.tsv");

      await clickElement(toTestIdSelector("locate"));
      await waitForElement(`${toTestIdSelector("answers")}[data-state=done]`);
      const parseJsonLines = (lines: unknown) => String(lines).trim().split("\n").map((line) => JSON.parse(line));
      const cliOutput = idokoro("homes predict --edges edges.tsv --labels labels.tsv --everyone --json");
      expect(parseJsonLines(await downloadFile(toTestIdSelector("predictions.jsonl"), "predictions.jsonl"))).toEqual(parseJsonLines(cliOutput));

      await clickElement("header nav button:nth-child(2)");
      await waitForElement(toTestIdSelector("fused/accuracy"));
      const posts = JSON.parse(idokoro("posts evaluate --posts posts.tsv --labelled 0.02 --json")).results.at(-1);
      expect(await runEvaluation(["posts"], "fused/mean_error_km")).toBe(posts.mean_error_km);

      await clickElement("header nav button:nth-child(3)");
      await expect.poll(() => readProperty(toTestIdSelector("finding"), "textContent")).toContain("A × 2");
      await clickElement(toTestIdSelector("embed"));
      await waitForElement(`${toTestIdSelector("copy-snippet")}:enabled`);
      await clickElement("dialog .toolbar button");
      await browser.evaluate("history.back()");
      await expect.poll(() => readProperty(toTestIdSelector("data-shown"), "textContent")).toContain("3,000 posts");
      expect(await browser.evaluate("errors")).toEqual([]);
    } finally {
      await browser.close();
    }
  });
}
