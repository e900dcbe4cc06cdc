/** Times default worlds in Chromium, beside the command and a plain loop. The argument is the runs. */

import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { assemble } from "../tools/assemble.ts";
import { launchChromium } from "../tools/chromium.ts";
import { runCommand } from "../tools/command.ts";
import type { Timers } from "./in-page.ts";

declare const timers: Timers;

const RUNS = Number(process.argv[2] ?? 10_000);
const PLAIN_RUNS = 20;
const ROUNDS = 3;

function timeCommand(): number {
  const flags = `--runs ${RUNS} --series 0 --engine portable --threads 1 --no-plot --quiet`;
  const start = performance.now();
  runCommand(flags.split(" "));
  return (performance.now() - start) / 1000;
}

writeFileSync("build/bench.html", assemble("bench/in-page.ts"));
const browser = await launchChromium();
const page = await browser.newPage();
await page.goto(pathToFileURL("build/bench.html").href);
const timeWorkers = (workers: number) =>
  page.evaluate(({ runs, workers }) => timers.library(runs, workers), { runs: RUNS, workers });

// The contestants take turns, so that a busy spell of the machine hits them all.
const best = { native: Infinity, one: Infinity, two: Infinity, plain: Infinity };
for (let round = 0; round < ROUNDS; round++) {
  best.native = Math.min(best.native, timeCommand() / RUNS);
  best.one = Math.min(best.one, (await timeWorkers(1)) / RUNS);
  best.two = Math.min(best.two, (await timeWorkers(2)) / RUNS);
  const plain = await page.evaluate((runs) => timers.plainLoop(runs), PLAIN_RUNS);
  best.plain = Math.min(best.plain, plain / PLAIN_RUNS);
}

const time = (seconds: number) => `${(seconds * 1e6).toFixed(0)} µs`;
console.log(`Chromium ${browser.version()}: one default world, the best of ${ROUNDS} rounds

the command, --engine portable --threads 1   ${time(best.native)}
the page, one worker                         ${time(best.one)}
the page, two workers                        ${time(best.two)}
a plain loop in JavaScript                   ${time(best.plain)}

one worker / the command    ${(best.one / best.native).toFixed(2)} (the aim is at most 1.5)
plain loop / one worker     ${(best.plain / best.one).toFixed(0)} (at least 100)
one worker / two workers    ${(best.one / best.two).toFixed(2)} (at least 1.7)`);
await browser.close();
