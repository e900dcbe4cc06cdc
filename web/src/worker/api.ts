/** What the page can ask of a worker. Each worker holds one job, one runner or one watched run. */

import * as library from "../../build/soupstat.js";
import type * as T from "../types.ts";

let job: library.Job;
let outcome: library.Outcome;
let runner: library.Runner;
let watch: library.Watch;

export function makeApi(report: (share: number) => void) {
  return {
    catalogue: (): T.Catalogue => ({
      settings: library.settings(),
      rules: library.ruleNames(),
      patterns: library.patternNames(),
      version: library.version(),
    }),
    readPattern: (bytes: Uint8Array): T.Pattern => library.readPattern(bytes),
    patternOf: ({ width, height, cells }: T.Picture): string =>
      library.patternOf(width, height, cells),

    openJob(pairs: T.Pairs, workers: number): T.Description {
      job = new library.Job(pairs, workers);
      return job.describe();
    },
    conditionNames: (count: number): string[] =>
      Array.from({ length: count }, (_, condition) => job.conditionName(condition)),
    forecast: (): T.Forecast => job.forecast(),
    nextUnit: (): T.Unit | undefined => job.nextUnit(),
    accept(unit: T.Unit, bytes: Uint8Array, seconds: number): void {
      job.accept(unit, bytes, seconds);
    },
    progress: (runsUnderWay: number): T.Progress => job.progress(runsUnderWay),
    preview: (size: string): T.Chart | undefined => job.preview(size),
    finish(): T.Summary {
      outcome = job.finish();
      return outcome.summary();
    },
    charts: (size: string): T.Chart[] => outcome.charts(size),
    fileNames: (): string[] => outcome.fileNames(),
    // A blob is made here, since copying a large table would hold up the page.
    file: (name: string, type: string): Blob =>
      new Blob([outcome.file(name) as Uint8Array<ArrayBuffer>], { type }),

    openRunner(toml: string): void {
      runner = new library.Runner(toml);
    },
    simulate(unit: T.Unit): { bytes: Uint8Array; seconds: number } {
      const start = performance.now();
      const bytes = runner.simulate(unit, report);
      return { bytes, seconds: (performance.now() - start) / 1000 };
    },

    openWatch(toml: string, condition: number, run: number): T.Curve {
      watch = new library.Watch(toml, condition, run);
      return watch.curve(report);
    },
    frame: (generation: number): T.Frame => watch.frame(generation, report),
  };
}

export type Api = ReturnType<typeof makeApi>;
