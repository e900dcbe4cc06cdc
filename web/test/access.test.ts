/** The keyboard, the labels, and a narrow screen. */

import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { ENDLESS, pageTest, type Tab, TINY } from "./tab.ts";

async function tabTo({ page }: Tab, control: Locator): Promise<void> {
  for (let presses = 0; presses < 100; presses++) {
    if (await control.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press("Tab");
  }
  assert.fail(`The Tab key never reaches ${control}.`);
}

pageTest("the keyboard alone changes, draws, watches and downloads", async (tab) => {
  const press = async (control: Locator, ...keys: string[]) => {
    await tabTo(tab, control);
    for (const key of keys) await tab.page.keyboard.press(key);
  };
  await tab.page.emulateMedia({ reducedMotion: "reduce" });
  await tab.open(TINY);
  await tab.shows("of 4 runs");
  await press(tab.button("Lifespans"), "Enter");
  await tab.page.getByRole("img", { name: /^Lifespans chart/ }).waitFor();
  await press(tab.field("Runs slider"), "ArrowRight");
  await tab.shows("of 10 runs");
  await press(tab.button("Draw or paste cells…"), "Enter");
  await press(tab.field("Drawing grid"), "Space", "ArrowDown", "Space", "ArrowDown", "Space");
  await press(tab.button("Run these cells"), "Enter");
  await tab.shows("plane");
  await tab.reads("#population", "3");
  await press(tab.field("Generation shown"), "End");
  await tab.reads("#generation", "50");
  const download = tab.page.waitForEvent("download");
  await press(tab.page.locator('a[download="runs.csv"]'), "Enter");
  assert.equal((await download).suggestedFilename(), "runs.csv");

  await tab.open(ENDLESS);
  await tab.state("asking");
  await press(tab.button("Run it"), "Enter");
  await tab.page.locator("#job-halt:focus", { hasText: "Stop" }).waitFor();
  await tab.page.keyboard.press("Enter");
  await tab.state("idle");
});

pageTest("every control has a label, and a phone needs no sideways scrolling", async (tab) => {
  await tab.page.setViewportSize({ width: 320, height: 640 });
  await tab.open(`${TINY}&rule=life,highlife&census=true&noise=0`);
  await tab.shows("HighLife");
  await tab.page.getByText("All estimates").click();
  const unlabelled = await tab.page
    .locator("input, select, textarea")
    .evaluateAll((controls: HTMLInputElement[]) =>
      controls.filter(({ labels, ariaLabel }) => !labels?.length && !ariaLabel).map(({ id }) => id),
    );
  assert.deepEqual(unlabelled, []);
  assert.ok(await tab.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});
