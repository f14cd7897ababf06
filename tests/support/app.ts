import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { COMMAND } from "./build";

/** The page object for the app. */
export class AppPage {
  constructor(readonly page: Page) {}

  getButton(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true }).first();
  }

  async waitForResults(): Promise<void> {
    await expect(this.page.getByTestId("results")).toHaveAttribute("data-state", "done");
  }

  async openTab(name: string): Promise<void> {
    await this.page.getByRole("banner").getByRole("button", { name, exact: true }).click();
    await expect(this.page.getByTestId("data-shown")).toBeVisible();
    // The tab shows the result of its last job, either an evaluation or a prediction.
    await expect(this.page.getByTestId(/^(results|answers)$/)).toHaveAttribute("data-state", "done");
  }

  async setInputFile(kind: string, name: string, content: string | Buffer): Promise<void> {
    await this.page.getByTestId(`${kind}-file`).setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
  }

  async setInputFilesFromDirectory(directory: string, kinds: string[] = ["edges", "labels"]): Promise<void> {
    for (const kind of kinds) {
      await this.page.getByTestId(`${kind}-file`).setInputFiles(`${directory}/${kind}.tsv`);
    }
  }

  async runEvaluation(button: Locator = this.page.getByTestId("run")): Promise<void> {
    await button.click();
    await this.waitForResults();
  }

  async runLocate(): Promise<void> {
    await this.page.getByTestId("locate").click();
    await expect(this.page.getByTestId("answers")).toHaveAttribute("data-state", "done");
  }

  /** Reads a cell of the results table, such as `majority-vote/follower/f1`. */
  async readValue(cell: string): Promise<number> {
    return Number(await this.page.getByTestId(cell).getAttribute("data-value"));
  }

  async downloadFile(button: Locator): Promise<Buffer> {
    // Chromium drops a page's downloads past ten a second.
    await this.page.waitForTimeout(110);
    const [download] = await Promise.all([this.page.waitForEvent("download"), button.click()]);
    return readFileSync(await download.path());
  }

  /** Downloads and parses a JSON Lines file. */
  async downloadRows(testId: string): Promise<Record<string, any>[]> {
    const lines = String(await this.downloadFile(this.page.getByTestId(testId))).trim().split("\n");
    return lines.map((line) => JSON.parse(line));
  }

  /** Reads the settings from the link in the embed dialog. */
  async readLinkSettings(): Promise<URLSearchParams> {
    await this.page.getByTestId("embed").click();
    const link = new URL(await this.page.getByTestId("link").inputValue());
    await this.page.keyboard.press("Escape");
    return new URLSearchParams(link.hash.slice(1));
  }

  /** Returns the first map's canvas as a data URL. */
  readMapImage(): Promise<string> {
    return this.page.locator("canvas").first().evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  }
}

interface Fixtures {
  /** The app with the sample loaded. Any error in the console or request to another origin fails the test. */
  app: AppPage;
  /** Runs the CLI in the test's output directory. */
  idokoro: ((args: string) => string) & { directory: string };
}

export const test = base.extend<Fixtures>({
  app: async ({ page }, use) => {
    const site = String(process.env.SITE);
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.context().on("request", (request) => {
      const isAllowed = request.url().startsWith("blob:") || (request.url().startsWith(site) && request.method() === "GET");
      if (!isAllowed) errors.push(`request to ${request.url()}`);
    });
    await page.goto(site);
    const app = new AppPage(page);
    await app.waitForResults();
    await use(app);
    if (!test.info().tags.includes("@noisy")) expect(errors).toEqual([]);
  },
  idokoro: async ({}, use, info) => {
    const directory = info.outputPath();
    mkdirSync(directory, { recursive: true });
    const run = (args: string): string =>
      execFileSync(COMMAND, args.split(" "), { cwd: directory, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
    await use(Object.assign(run, { directory }));
  },
});

/** Four users in Chiyoda and two in Sapporo, with two users to locate. */
export const EDGES = "source,target\na,b\nb,c\nc,d\nd,a\ne,f\nf,a\n<img src=x>,a\n=cmd,nobody\n";
export const LABELS = "user,area\na,13101\nb,13101\nc,千代田区\nd,13101\ne,01101\nf,1101\n";
/** Twenty users, in Shibuya or in Umeda. One post in seven has no geotag. */
export const POSTS = Array.from({ length: 300 }, (_, post) => {
  const [area, name] = post % 20 < 10 ? ["13113", "渋谷"] : ["27127", "梅田"];
  return `writer${post % 20},${1_299_822_360 + 100 * post},${post % 7 ? area : ""},${post % 3 ? "ひと休み" : `${name}なう`}\n`;
}).reduce((file, row) => file + row, "user,time,area,text\n");

export { expect };
