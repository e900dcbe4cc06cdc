/** Watching a run, and starting from a pattern. */

import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { runCommand } from "../tools/command.ts";
import { commandFor, pageTest, TINY } from "./tab.ts";

pageTest("any run can be played, stepped and scrubbed", async (tab) => {
  const hash = "runs=5&size=40&generations=5001&density=0.3,0.5";
  const table = commandFor(hash, "--no-plot").files.get("populations.csv")?.toString() ?? "";
  const isAt = async (generation: number) => {
    const [, population = ""] = table.match(new RegExp(`^1,3,${generation},(\\d+)`, "m")) ?? [];
    await tab.reads("#generation", generation.toLocaleString("en"));
    await tab.reads("#population", population);
  };
  const picture = () =>
    tab.page.locator("#world").evaluate((c: HTMLCanvasElement) => c.toDataURL());
  await tab.open(hash);
  await tab.shows("density 0.5");
  await tab.page.locator("#watched-condition").selectOption({ index: 1 });
  await tab.page.locator("#watched-run").fill("3");
  await tab.page.locator("#watched-run").press("Enter");
  await tab.page.locator("#watch[aria-busy=false]").waitFor();
  await isAt(0);
  await tab.button("Step forward").click();
  await isAt(1);
  const second = await picture();
  await tab.field("Generation shown").fill("2500");
  await isAt(2500);
  assert.match((await tab.page.locator("#marker").getAttribute("style")) ?? "", /--x: 50%/);
  assert.notEqual(await picture(), second);
  await tab.field("Generation shown").fill("2");
  await tab.button("Step back").click();
  await isAt(1);
  assert.equal(await picture(), second);
  await tab.button("Play").click();
  await tab.page.locator("#generation", { hasText: /\d\d/ }).waitFor();
  await tab.button("Pause").click();
  await isAt(Number(await tab.field("Generation shown").inputValue()));
});

pageTest("a run that is followed until it settles is watched for little longer", async (tab) => {
  await tab.open("pattern=r_pentomino&until-settled");
  await tab.shows("Lifespan in generations: 1103.");
  await tab.reads("#curve-end", "1,408");
  await tab.field("Generation shown").fill("1408");
  await tab.reads("#population", "116");
});

pageTest("only a command that needs the experiment file says so", async (tab) => {
  await tab.open("pattern=glider&generations=5");
  await tab.shows("starts from glider");
  assert.ok(await tab.page.locator("#needs-file").isHidden());
  await tab.open("cells=3o!&generations=7");
  await tab.shows("generation 6");
  await tab.page.locator("#needs-file").waitFor();
});

pageTest("a named pattern replaces the soup, and plays", async (tab) => {
  await tab.open("runs=3&density=0.3&generations=151");
  await tab.shows("density 0.3");
  await tab.field("Speed").selectOption("very fast");
  await tab.field("Start from").selectOption("diehard");
  await tab.shows("diehard");
  await tab.reads("#generation", "150");
  await tab.reads("#population", "0");
  await tab.field("Start from").selectOption("a soup");
  await tab.shows("density 0.5");
});

pageTest("a pasted pattern runs, also from its link and its experiment file", async (tab) => {
  await tab.open(TINY);
  await tab.button("Draw or paste cells…").click();
  await tab.page.getByLabel("paste a pattern").fill("#Life 1.06\n1 two");
  await tab.button("Run these cells").click();
  await tab.page.getByRole("dialog").getByRole("alert").waitFor();
  await tab.page.getByLabel("paste a pattern").fill(".O.\n..O\nOOO");
  await tab.button("Run these cells").click();
  await tab.shows("plane");
  await tab.page.reload();
  await tab.shows("plane");
  await tab.reads("#population", "5");
  const inputs = { "experiment.toml": await tab.file("experiment.toml") };
  const command = await tab.page.locator("#command").innerText();
  await tab.hasTablesOf(runCommand([...command.split(" ").slice(1), "--no-plot"], inputs));
});

pageTest("a dropped file brings its own rule and world", async (tab) => {
  const file = gzipSync("x = 3, y = 3, rule = B36/S23:T20,20\nb2o$2o$bo!");
  await tab.open(`${TINY}&rule=seeds`);
  await tab.shows("B2/S");
  const dataTransfer = await tab.page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], "start.rle.gz"));
      return transfer;
    },
    [...file],
  );
  await tab.page.dispatchEvent("body", "drop", { dataTransfer });
  await tab.button("Run these cells").click();
  await tab.shows("B36/S23");
  const flags = ["--pattern", "start.rle.gz", "--generations", "51", "--no-plot"];
  await tab.hasTablesOf(runCommand(flags, { "start.rle.gz": file }));
});

pageTest("cells can be drawn with the mouse", async (tab) => {
  await tab.open(TINY);
  await tab.button("Draw or paste cells…").click();
  const grid = tab.field("Drawing grid");
  const cell = (await grid.evaluate((canvas) => canvas.clientWidth)) / 20;
  const middle = (column: number) => ({ x: (column + 0.5) * cell, y: 4.5 * cell });
  await grid.dragTo(grid, { sourcePosition: middle(3), targetPosition: middle(6) });
  await grid.click({ position: middle(6) });
  await tab.button("Run these cells").click();
  await tab.shows("plane");
  assert.match(decodeURIComponent(await tab.hash), /x = 3, y = 1\n3o!/);
});
