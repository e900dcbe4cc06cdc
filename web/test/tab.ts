/** A tab with the built page, opened from file://, and what the tests do with it. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import type { Browser, Locator, Page } from "playwright-core";
import { launchChromium } from "../tools/chromium.ts";
import { type Folder, runCommand } from "../tools/command.ts";

export const ADDRESS = pathToFileURL("dist/soupstat.html").href;
/** A job that is over at once. */
export const TINY = "runs=4&size=16&generations=51";
/** A job that would take hours, and yet fits in memory. */
export const ENDLESS = "runs=1e6&size=300&generations=20001&every=200&series=0";
/** Only a hang should ever reach this. */
const TIMEOUT_MS = 15_000;

let browser: Browser;
before(async () => {
  browser = await launchChromium();
});
after(() => browser.close());

export class Tab {
  readonly page: Page;
  readonly status: Locator;
  readonly alert: Locator;

  constructor(page: Page) {
    this.page = page;
    this.status = page.getByRole("status");
    this.alert = page.getByRole("alert");
  }

  get hash(): Promise<string> {
    return this.page.evaluate(() => location.hash.slice(1));
  }

  async open(hash = ""): Promise<void> {
    await this.page.goto(hash ? `${ADDRESS}#${hash}` : ADDRESS);
  }

  async useWorkers(count: number): Promise<void> {
    await this.page.addInitScript((value) => {
      Object.defineProperty(navigator, "hardwareConcurrency", { value, configurable: true });
    }, count);
  }

  field(label: string): Locator {
    return this.page.getByLabel(label, { exact: true });
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async enter(label: string, text: string): Promise<void> {
    await this.field(label).fill(text);
    await this.field(label).press("Enter");
  }

  async state(state: string): Promise<void> {
    await this.page.locator(`body[data-state=${state}]`).waitFor();
  }

  /** Waits for closing lines that match. A busy machine may ask before even a small job. */
  async shows(words: string | RegExp): Promise<string> {
    const lines = this.page.locator("[data-state=idle] [role=status]", { hasText: words });
    await lines.or(this.button("Run it")).waitFor();
    if (await this.button("Run it").isVisible()) await this.button("Run it").click();
    await lines.waitFor();
    return this.status.innerText();
  }

  async reads(selector: string, text: string): Promise<void> {
    await this.page.locator(`${selector}:text-is("${text}")`).waitFor();
  }

  async download(name: string): Promise<Buffer> {
    const [download] = await Promise.all([
      this.page.waitForEvent("download"),
      this.page.locator(`a[download="${name}"]`).click(),
    ]);
    assert.equal(download.suggestedFilename(), name);
    return readFileSync(await download.path());
  }

  /** Reads a link's file without a click, since a browser holds back many downloads in a row. */
  async file(name: string): Promise<Buffer> {
    const url = await this.page.locator(`a[download="${name}"]`).evaluate(async (link) => {
      const reader = new FileReader();
      reader.readAsDataURL(await (await fetch((link as HTMLAnchorElement).href)).blob());
      await new Promise((done) => reader.addEventListener("load", done));
      return reader.result as string;
    });
    return Buffer.from(url.slice(url.indexOf(",") + 1), "base64");
  }

  async hasTablesOf({ files }: Folder): Promise<void> {
    const names = [...files.keys()].filter((name) => name.endsWith(".csv")).sort();
    const offered = await this.page.locator("#table-files a").allInnerTexts();
    assert.deepEqual(offered.flatMap((text) => text.match(/.*\.csv/) ?? []).sort(), names);
    for (const name of names) {
      assert.ok(files.get(name)?.equals(await this.file(name)), `${name} differs`);
    }
  }
}

/** What the command gives for the settings of an address. */
export function commandFor(hash: string, ...more: string[]): Folder {
  return runCommand(["run", ...hash.split("&").map((pair) => `--${pair}`), ...more]);
}

/** A test in a tab of its own, which also fails on any request or uncaught error. */
export function pageTest(name: string, body: (tab: Tab) => Promise<void>): void {
  test(name, async () => {
    const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
    context.setDefaultTimeout(TIMEOUT_MS);
    const troubles: string[] = [];
    context.on("request", (request) => {
      const [url = ""] = request.url().split("#");
      if (url !== ADDRESS && !/^(blob|data):/.test(url)) troubles.push(`a request for ${url}`);
    });
    context.on("weberror", (error) => troubles.push(String(error.error())));
    context.on("console", (message) => {
      if (/Content.Security.Policy/.test(message.text())) troubles.push(message.text());
    });
    try {
      const tab = new Tab(await context.newPage());
      await tab.useWorkers(2);
      await body(tab);
      assert.deepEqual(troubles, []);
    } finally {
      await context.close();
    }
  });
}
