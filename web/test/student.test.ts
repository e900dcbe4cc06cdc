/** What a student does with the page, from opening it to taking the results away. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { reportOf, runCommand } from "../tools/command.ts";
import { ADDRESS, commandFor, ENDLESS, pageTest, TINY } from "./tab.ts";

pageTest("it opens with Figure 2, in words and numbers, and credits its sources", async (tab) => {
  await tab.open();
  await tab.shows("312.05 (95% interval 289.03 to 335.07); 17 of 20 runs settled");
  const chart = tab.page.getByRole("img", { name: /^Population chart. 20 runs: B3\/S23/ });
  await chart.evaluate((image: HTMLImageElement) => image.decode());
  assert.match(await tab.page.locator("body").innerText(), /Game of Life.*ribbon.*Thill.*Gilbart/s);
  await tab.page.getByText("The chart's numbers").click();
  await tab.page.locator("#chart-table").getByText("312.05").waitFor();
  assert.ok(readFileSync("../results/figure2/summary.csv").equals(await tab.file("summary.csv")));
});

pageTest("a small job runs again by itself after each change", async (tab) => {
  await tab.open(TINY);
  await tab.shows("of 4 runs");
  await tab.field("Runs").fill("7");
  await tab.shows("of 7 runs");
  await tab.field("Generations slider").press("ArrowRight");
  await tab.shows("at generation 100");
  await tab.enter("Size", "30x12");
  await tab.shows("30x12 cells");
  await tab.field("Density slider").fill("30");
  await tab.shows("density 0.3");
  await tab.field("Named rules").selectOption("HighLife");
  await tab.shows("B36/S23");
  await tab.enter("Rule", "B38/S23");
  await tab.shows("B38/S23");
  await tab.field("Edges").selectOption("torus");
  await tab.shows(/torus|joined/);
  await tab.button("New seed").click();
  await tab.page.locator("#command", { hasText: /--seed \d+/ }).waitFor();
  assert.match(await tab.hash, new RegExp(`seed=${await tab.field("Seed").inputValue()}$`));
  await tab.hasTablesOf(commandFor(await tab.hash));
});

pageTest(
  "a long job asks first, sharpens its chart, and keeps its runs when stopped",
  async (tab) => {
    await tab.open(ENDLESS);
    await tab.page.getByText(/^This job will take about \d/).waitFor();
    await tab.button("Run it").click();
    await tab.page.getByText(/^[1-9][\d,]* of 1,000,000 runs/).waitFor();
    // A typing error must not cost the runs.
    await tab.enter("Seed", "one");
    await tab.alert.waitFor();
    const first = await tab.page.locator("#chart[src]").getAttribute("src");
    await tab.page.locator(`#chart:not([src="${first}"])`).waitFor();
    await tab.button("Stop").click();
    const [, runs = ""] = (await tab.shows("Mean population")).match(/of ([\d,]+) runs?/) ?? [];
    await tab.page.getByText("The job was stopped").waitFor();
    const kept = (await tab.file("runs.csv")).toString().trimEnd().split("\n");
    assert.equal(kept.length - 1, Number(runs.replaceAll(",", "")));
    const { files } = commandFor(ENDLESS.replace("runs=1e6", "runs=1"), "--no-plot");
    assert.equal(files.get("runs.csv")?.toString(), `${kept[0]}\n${kept[1]}\n`);
  },
);

pageTest("the ready examples answer the next questions", async (tab) => {
  const ask = (name: string) => tab.page.getByRole("link", { name }).click();
  const leads = (title: string) => tab.page.getByRole("button", { name: title, pressed: true });
  await tab.open(TINY);
  await ask("Does density matter?");
  await tab.shows("density 0.95");
  await leads("Sweep").waitFor();
  await ask("Life or HighLife?");
  await tab.shows("HighLife (B36/S23)");
  await tab.page.getByText(/is lower in .*B36\/S23.* than in .*B3\/S23/).waitFor();
  await ask("How long do they live?");
  await tab.shows("Died out: 26 of 1,000 runs");
  await leads("Lifespans").waitFor();
  await ask("What is left?");
  await tab.shows("Commonest objects: block");
  await leads("Census").waitFor();
  await tab.page.getByRole("img", { name: "The cells of beehive" }).click();
  await tab.reads("#population", "6");
  await ask("Just five cells");
  await tab.shows("116");
  await ask("A thousand worlds");
  await tab.shows("of 1,000 runs");
});

pageTest("everything can be taken away, and does the same elsewhere", async (tab) => {
  const hash = "runs=9&size=24&generations=101&rule=life,highlife&census=true";
  await tab.open(hash);
  await tab.shows("HighLife");
  const command = await tab.page.locator("#command").innerText();
  const folder = runCommand(command.split(" ").slice(1));
  await tab.hasTablesOf(folder);
  for (const name of [...folder.files.keys()].filter((name) => name.endsWith(".svg"))) {
    assert.ok(folder.files.get(name)?.equals(await tab.file(name)), `${name} differs`);
    assert.equal((await tab.file(name.replace("svg", "png"))).toString("latin1", 1, 4), "PNG");
  }
  assert.deepEqual(await tab.download("summary.csv"), folder.files.get("summary.csv"));
  assert.ok(
    (await tab.download("report.html")).toString() === reportOf(command.split(" ").slice(1)),
  );
  const inputs = { "experiment.toml": await tab.download("experiment.toml") };
  await tab.hasTablesOf(runCommand(["run", "experiment.toml", "--no-plot"], inputs));
  assert.equal(await tab.page.locator("#link").innerText(), `${ADDRESS}#${hash}`);
  assert.equal(
    await tab.page.locator("#python").innerText(),
    'soupstat.run(runs=9, size=24, generations=101, rule="life,highlife", census=True)',
  );
});

pageTest("Back, Forward and reloading bring each experiment back", async (tab) => {
  await tab.open(TINY);
  await tab.shows("of 4 runs");
  await tab.enter("Runs", "6");
  await tab.shows("of 6 runs");
  await tab.enter("Density", "0.2");
  const last = await tab.shows("density 0.2");
  await tab.page.goBack();
  await tab.shows("density 0.5");
  assert.equal(await tab.field("Density").inputValue(), "0.5");
  await tab.page.goBack();
  await tab.shows("of 4 runs");
  assert.equal(await tab.field("Runs").inputValue(), "4");
  await tab.page.goForward();
  await tab.shows("of 6 runs");
  await tab.page.goForward();
  await tab.shows("density 0.2");
  await tab.page.reload();
  assert.equal(await tab.shows("density 0.2"), last);
});
