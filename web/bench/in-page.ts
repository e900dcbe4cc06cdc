/** The script of the benchmark's page. It runs jobs just as the real page does. */

import { Job } from "../src/compute/job.ts";
import { loadProgram } from "../src/compute/program.ts";
import { plainRun } from "./plain-loop.ts";

const program = loadProgram();

/** Each gives the seconds that it took. */
const timers = {
  async library(runs: number, workers: number): Promise<number> {
    const job = new Job(await program, workers);
    const plan = await job.open(Object.entries({ runs: String(runs), series: "0" }));
    const start = performance.now();
    await job.compute(plan);
    const { isFinished } = await job.finish();
    const seconds = (performance.now() - start) / 1000;
    job.close();
    if (!isFinished) throw new Error("The job did not finish.");
    return seconds;
  },

  plainLoop(runs: number): number {
    const start = performance.now();
    const finals = Array.from({ length: runs }, () => plainRun().at(-1));
    if (finals.includes(0)) throw new Error("A soup of this size should not die out.");
    return (performance.now() - start) / 1000;
  },
};

export type Timers = typeof timers;
Object.assign(globalThis, { timers });
