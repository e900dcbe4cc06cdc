/** Each table has the command's bytes, however the runs are shared out. */

import assert from "node:assert/strict";
import { commandFor, pageTest } from "./tab.ts";

const SEED = "seed=18446744073709551557";

pageTest("any number of workers gives the same tables, with a seed above 2^63", async (tab) => {
  const hash = `runs=301&size=48&generations=301&density=0.2,0.5&census=true&series=40&${SEED}`;
  const folder = commandFor(hash, "--no-plot");
  for (const workers of [1, 2, 7]) {
    await tab.useWorkers(workers);
    await tab.page.goto("about:blank");
    await tab.open(hash);
    const [headline = ""] = (await tab.shows("Mean populations")).split("\n");
    assert.ok(folder.printed.startsWith(headline));
    await tab.hasTablesOf(folder);
  }
});

// Between them, these reach each scheduler and each measure.
const JOBS = [
  "size=19x17&boundary=dead,torus&runs=700&generations=301&every=50&measure=occupancy",
  "size=65x9,200x6&rule=life,B1358/S0247&runs=3&generations=201&measure=activity,unrest,damage",
  "size=300x70&boundary=torus&runs=2&generations=101&burn-in=50&measure=variance",
  "size=70x9&synchrony=0.9&noise=0,0.01&birth-chance=0.9&runs=4&generations=101",
  "size=16&boundary=plane&symmetry=D8&runs=20&generations=3001&every=100&census",
  "size=30&rule=tlife,B2/S34H&runs=9&generations=51&quantiles=5%,50%",
  "size=40&boundary=torus&runs=2&avalanches=50",
  "size=20&density=0.1,0.4&generations=101&precision=1.5&series=3",
  "size=12&runs=200&until-settled&interval=t&confidence=0.9",
];

for (const job of JOBS) {
  pageTest(`the command's tables for ${job}`, async (tab) => {
    await tab.useWorkers(3);
    await tab.open(`${job}&${SEED}`);
    await tab.shows(/\d/);
    await tab.hasTablesOf(commandFor(`${job}&${SEED}`, "--no-plot"));
  });
}
