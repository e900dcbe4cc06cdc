/** One job, from its settings to its files. It lives in a coordinating worker of its own. */

import type { Chart, Description, Forecast, Pairs, Progress, Summary } from "../types.ts";
import { Pool } from "./pool.ts";
import type { Program } from "./program.ts";
import { Remote } from "./remote.ts";

/** A menu of more conditions than this would be slow to fill, and of no use. */
const NAMED_CONDITIONS = 2000;
const FORECAST_MS = 800;
const PROGRESS_PAUSE_MS = 150;
const PREVIEW_PAUSE_MS = 600;
/** Previews wait this many times as long as the last one took, so that they cost the job little. */
const PREVIEW_THRIFT = 10;

export interface Plan extends Description {
  conditionNames: string[];
}

export interface Observer {
  onProgress(progress: Progress): void;
  onPreview(chart: Chart): void;
  chartSize(): string;
}

export class Job {
  readonly #program: Program;
  readonly #workers: number;
  readonly #coordinator: Remote;
  #pool: Pool | undefined;

  constructor(program: Program, workers: number) {
    this.#program = program;
    this.#workers = workers;
    this.#coordinator = new Remote(program);
  }

  async open(pairs: Pairs): Promise<Plan> {
    const description = await this.#coordinator.call("openJob", pairs, this.#workers);
    const count = Math.min(description.conditions, NAMED_CONDITIONS);
    return {
      ...description,
      conditionNames: await this.#coordinator.call("conditionNames", count),
    };
  }

  /**
   * A browser compiles code on its first use, and optimises it only later, so early trials are far
   * too slow. They are repeated until the job is known to take at most `seconds`, or time is up.
   */
  async forecast(seconds: number): Promise<Forecast> {
    let least = await this.#coordinator.call("forecast");
    const end = performance.now() + FORECAST_MS;
    while (least.seconds > seconds && performance.now() < end) {
      const next = await this.#coordinator.call("forecast");
      if (next.seconds < least.seconds) least = next;
    }
    return least;
  }

  /** Simulates until the job is complete or stopped. */
  async compute({ toml }: Plan, observer?: Observer): Promise<void> {
    const [program, coordinator, workers] = [this.#program, this.#coordinator, this.#workers];
    this.#pool = new Pool({ program, coordinator, toml, workers });
    // Whatever spoils a report fails the job too, and is told there.
    if (observer) this.#report(observer).catch(() => {});
    await this.#pool.ended.finally(() => {
      this.#pool = undefined;
    });
  }

  stop(): void {
    this.#pool?.stop();
  }

  async hasRuns(): Promise<boolean> {
    return (await this.#coordinator.call("progress", 0)).done > 0;
  }

  finish(): Promise<Summary> {
    return this.#coordinator.call("finish");
  }

  charts(size: string): Promise<Chart[]> {
    return this.#coordinator.call("charts", size);
  }

  fileNames(): Promise<string[]> {
    return this.#coordinator.call("fileNames");
  }

  file(name: string, type: string): Promise<Blob> {
    return this.#coordinator.call("file", name, type);
  }

  close(): void {
    this.stop();
    this.#coordinator.close();
  }

  async #report(observer: Observer): Promise<void> {
    let previewAt = performance.now() + PREVIEW_PAUSE_MS;
    let previewedRuns = 0;
    while (this.#pool) {
      const progress = await this.#coordinator.call("progress", this.#pool.runsUnderWay);
      if (!this.#pool) return;
      observer.onProgress(progress);
      const start = performance.now();
      if (start >= previewAt && progress.done > previewedRuns) {
        const chart = await this.#coordinator.call("preview", observer.chartSize());
        if (chart && this.#pool) observer.onPreview(chart);
        const end = performance.now();
        previewAt = end + Math.max(PREVIEW_PAUSE_MS, PREVIEW_THRIFT * (end - start));
        previewedRuns = progress.done;
      }
      await new Promise((resume) => setTimeout(resume, PROGRESS_PAUSE_MS));
    }
  }
}
