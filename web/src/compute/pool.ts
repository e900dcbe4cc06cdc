/** Carries a job's units to the computing workers, and their results back to its coordinator. */

import type { Unit } from "../types.ts";
import type { Program } from "./program.ts";
import { Remote } from "./remote.ts";

export interface Work {
  program: Program;
  coordinator: Remote;
  toml: string;
  workers: number;
}

export class Pool {
  /** It resolves when the job is complete or stopped, and rejects when a worker fails. */
  readonly ended: Promise<void>;
  readonly #work: Work;
  readonly #runners: Remote[] = [];
  readonly #idle: Remote[] = [];
  /** Units fetched ahead, which keep the runners busy while the coordinator draws a chart. */
  readonly #ready: Unit[] = [];
  readonly #begun = new Map<Unit, number>();
  #tasks = 0;
  #isEnded = false;
  #resolve = () => {};
  #reject = (_reason: unknown) => {};

  constructor(work: Work) {
    this.#work = work;
    this.ended = new Promise<void>((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
    }).finally(() => {
      this.#isEnded = true;
      for (const runner of this.#runners) runner.close();
    });
    this.#track(this.#fetch());
  }

  /** The work done on the units under way, in runs. */
  get runsUnderWay(): number {
    return [...this.#begun.values()].reduce((sum, runs) => sum + runs, 0);
  }

  stop(): void {
    this.#resolve();
  }

  /** Each task starts those that follow from it, so the job is complete when none is left. */
  #track(task: Promise<void>): void {
    this.#tasks++;
    task.then(() => {
      if (--this.#tasks === 0) this.#resolve();
    }, this.#reject);
  }

  async #fetch(): Promise<void> {
    while (!this.#isEnded && this.#ready.length < this.#work.workers) {
      const unit = await this.#work.coordinator.call("nextUnit");
      if (unit === undefined) return;
      this.#ready.push(unit);
      this.#dispatch();
    }
  }

  #dispatch(): void {
    const isFull = this.#idle.length === 0 && this.#runners.length === this.#work.workers;
    const unit = isFull || this.#isEnded ? undefined : this.#ready.shift();
    if (unit) this.#track(this.#simulate(unit));
  }

  async #hire(): Promise<Remote> {
    const runner = new Remote(this.#work.program);
    this.#runners.push(runner);
    await runner.call("openRunner", this.#work.toml);
    return runner;
  }

  async #simulate(unit: Unit): Promise<void> {
    const runner = this.#idle.pop() ?? (await this.#hire());
    runner.onShare = (share) => this.#begun.set(unit, share * (unit.end - unit.first));
    const { bytes, seconds } = await runner.call("simulate", unit);
    this.#idle.push(runner);
    this.#dispatch();
    await this.#work.coordinator.call("accept", unit, bytes, seconds);
    this.#begun.delete(unit);
    await this.#fetch();
  }
}
