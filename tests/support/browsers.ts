import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect } from "@playwright/test";
import { launch } from "puppeteer-core";
import { listen } from "./site";

/** A minimal driver interface for stock Firefox and WebKit. Playwright supports only its own patched builds. */
export interface Browser {
  goto(url: string): Promise<unknown>;
  /** Evaluates `expression` in the page. */
  evaluate(expression: string): Promise<any>;
  click(selector: string): Promise<unknown>;
  upload(selector: string, path: string): Promise<unknown>;
  close(): Promise<unknown>;
}

export async function launchFirefox(downloadDirectory: string): Promise<Browser> {
  const browser = await launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX,
    defaultViewport: { width: 1440, height: 900 },
    extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": downloadDirectory },
  });
  const page = await browser.newPage();
  return {
    goto: (url) => page.goto(url),
    evaluate: (expression) => page.evaluate(expression),
    click: (selector) => page.click(selector),
    upload: async (selector, path) => ((await page.$(selector)) as any).uploadFile(path),
    close: () => browser.close(),
  };
}

/** Launches WebKitGTK through WebDriver under Xvfb. It saves downloads in `HOME`. */
export async function launchWebKit(downloadDirectory: string): Promise<Browser> {
  const { server, origin } = await listen(() => {});
  await once(server.close(), "close");
  const driver = spawn("xvfb-run", ["--auto-servernum", "--server-args=-screen 0 1600x1100x24", String(process.env.WEBKIT), `--port=${new URL(origin).port}`], {
    env: { ...process.env, HOME: downloadDirectory },
    detached: true,
    stdio: "ignore",
  });
  const stopDriver = () => process.kill(-driver.pid!);
  const sendCommand = async (path: string, body?: object): Promise<any> => {
    const response = await fetch(origin + path, body && { method: "POST", body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${JSON.stringify(value)}`);
    return value;
  };
  try {
    await expect(() => sendCommand("/status")).toPass({ timeout: 30_000 });
    const session = `/session/${(await sendCommand("/session", { capabilities: {} })).sessionId}`;
    await sendCommand(`${session}/window/rect`, { width: 1440, height: 1000 });
    const findElement = async (value: string) => `${session}/element/${Object.values(await sendCommand(`${session}/element`, { using: "css selector", value }))[0]}`;
    return {
      goto: (url) => sendCommand(`${session}/url`, { url }),
      evaluate: (expression) => sendCommand(`${session}/execute/sync`, { script: `return ${expression}`, args: [] }),
      click: async (selector) => sendCommand(`${await findElement(selector)}/click`, {}),
      upload: async (selector, text) => sendCommand(`${await findElement(selector)}/value`, { text }),
      close: async () => stopDriver(),
    };
  } catch (error) {
    stopDriver();
    throw error;
  }
}
