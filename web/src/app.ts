/** Leads each experiment from the address or the form, through its job, to the results. */

import { pairsOf, record } from "./address.ts";
import { Job, type Plan } from "./compute/job.ts";
import type { Program } from "./compute/program.ts";
import { CLOSED } from "./compute/remote.ts";
import { asFailure } from "./failure.ts";
import type { Catalogue, Pairs } from "./types.ts";
import { clearAlert, showAlert } from "./view/alert.ts";
import { Charts } from "./view/charts.ts";
import { part } from "./view/dom.ts";
import { Editor } from "./view/editor.ts";
import { Examples } from "./view/examples.ts";
import { showFindings } from "./view/findings.ts";
import { Form } from "./view/form.ts";
import { JobBar } from "./view/job-bar.ts";
import { TakeAway } from "./view/take-away.ts";
import { Watch } from "./view/watch.ts";

/** A job that is forecast to take longer waits for the user's word. */
const LONGEST_UNASKED_SECONDS = 8;
/** Edits of one setting that follow each other this closely are one step of the history. */
const SAME_STEP_MS = 1000;
const RESIZE_DELAY_MS = 200;

export class App {
  readonly #program: Program;
  readonly #form: Form;
  readonly #examples: Examples;
  readonly #watch: Watch;
  readonly #bar = new JobBar();
  readonly #charts = new Charts();
  readonly #takeAway = new TakeAway();
  /** The job whose settings are being checked. */
  #candidate: Job | undefined;
  /** The job under way. It replaces the one shown only once it has results. */
  #pending: Job | undefined;
  #shown: { job: Job; plan: Plan; chartSize: string } | undefined;
  #lastEdit = { key: "", time: 0 };

  constructor(program: Program, catalogue: Catalogue) {
    this.#program = program;
    this.#watch = new Watch(program);
    const editor = new Editor(program, (cells, hasOwnRule) =>
      this.#form.startFrom("cells", cells, hasOwnRule),
    );
    this.#form = new Form(catalogue, {
      onChange: (pairs, key) => this.#edit(pairs, key),
      onOwnCells: () => editor.open(this.#form.cells),
    });
    this.#examples = new Examples((hash) => this.#visit(hash, "push"));
    addEventListener("hashchange", () => this.#visit(location.hash, "replace"));
    let resizing: number | undefined;
    addEventListener("resize", () => {
      clearTimeout(resizing);
      resizing = window.setTimeout(() => this.#redraw(), RESIZE_DELAY_MS);
    });
    this.#visit(location.hash, "replace");
  }

  #visit(hash: string, history: "push" | "replace"): void {
    const pairs = pairsOf(hash);
    this.#lastEdit.key = "";
    this.#form.show(pairs);
    void this.#attempt(pairs, history);
  }

  #edit(pairs: Pairs, key: string): void {
    const time = performance.now();
    const isSameStep = key === this.#lastEdit.key && time - this.#lastEdit.time < SAME_STEP_MS;
    this.#lastEdit = { key, time };
    void this.#attempt(pairs, isSameStep ? "replace" : "push");
  }

  /** A job under way goes on until the new settings prove good, so a typing error costs nothing. */
  async #attempt(pairs: Pairs, history: "push" | "replace"): Promise<void> {
    const job = new Job(this.#program, navigator.hardwareConcurrency || 1);
    this.#candidate?.close();
    this.#candidate = job;
    if (!this.#pending) this.#bar.check(() => this.#cancel());
    try {
      const plan = await job.open(pairs);
      this.#adopt(job, plan, history);
      await this.#consent(job);
      await this.#compute(job, plan);
    } catch (thrown) {
      if (thrown === CLOSED) return;
      // Nothing went into the history, so the correction must not replace its last step.
      if (history === "push") this.#lastEdit.key = "";
      this.#form.blame(asFailure(thrown));
      if (job === this.#candidate) job.close();
      if (job === this.#pending || !this.#pending) this.#abandon();
    }
  }

  #adopt(job: Job, plan: Plan, history: "push" | "replace"): void {
    this.#pending?.close();
    this.#pending = job;
    this.#candidate = undefined;
    this.#charts.restore();
    this.#bar.check(() => this.#cancel());
    clearAlert();
    record(plan.pairs, history);
    this.#form.show(plan.pairs, plan.values);
    this.#examples.mark(plan.pairs);
  }

  /** Resolves when the job may start. It never does if another job takes its place. */
  async #consent(job: Job): Promise<void> {
    const { seconds, text } = await job.forecast(LONGEST_UNASKED_SECONDS);
    if (seconds <= LONGEST_UNASKED_SECONDS) return;
    await new Promise<void>((run) =>
      this.#bar.ask(`This job will take about ${text}.`, run, () => this.#cancel()),
    );
  }

  async #compute(job: Job, plan: Plan): Promise<void> {
    this.#bar.run(() => job.stop());
    // The runs that came in before a worker failed are still worth showing.
    const failed = await job
      .compute(plan, {
        onProgress: (progress) => this.#bar.advance(progress),
        onPreview: (chart) => this.#charts.preview(chart),
        chartSize: () => this.#charts.size(),
      })
      .then(() => undefined, asFailure);
    if (await job.hasRuns()) await this.#present(job, plan);
    else if (!failed) this.#cancel();
    if (failed) throw failed;
  }

  async #present(job: Job, plan: Plan): Promise<void> {
    this.#bar.finish();
    const chartSize = this.#charts.size();
    const summary = await job.finish();
    const charts = await job.charts(chartSize);
    const fileNames = await job.fileNames();
    const before = this.#shown;
    before?.job.close();
    this.#shown = { job, plan, chartSize };
    this.#pending = undefined;
    this.#charts.show(charts);
    // The guides speak of means and ribbons, which a single run does not have.
    part("chart-guide").hidden = plan.runs === 1;
    showFindings(summary, plan.notes, plan.conditionNames);
    this.#takeAway.show(job, plan, fileNames).catch(report);
    this.#bar.close();
    // Whoever picks a pattern wants to see it move, more than to see its chart.
    void this.#watch.show(plan, ![undefined, patternIn(before?.plan)].includes(patternIn(plan)));
  }

  /** Gives up the pending job, and goes back to the settings of the results that are shown. */
  #cancel(): void {
    this.#candidate?.close();
    this.#abandon();
    if (!this.#shown) return;
    const { pairs, values } = this.#shown.plan;
    record(pairs, "push");
    this.#form.show(pairs);
    this.#form.show(pairs, values);
    this.#examples.mark(pairs);
  }

  #abandon(): void {
    this.#pending?.close();
    this.#pending = undefined;
    this.#charts.restore();
    this.#bar.close();
    part("nothing-yet").textContent = "Nothing has run yet. Pick a question above, or a setting.";
  }

  #redraw(): void {
    const size = this.#charts.size();
    if (!this.#shown || this.#shown.chartSize === size) return;
    this.#shown.chartSize = size;
    this.#shown.job.charts(size).then((charts) => this.#charts.show(charts), report);
  }
}

function patternIn(plan: Plan | undefined): string | undefined {
  return plan?.pairs.find(([key]) => key === "pattern" || key === "cells")?.[1];
}

function report(thrown: unknown): void {
  if (thrown !== CLOSED) showAlert(asFailure(thrown).message);
}
