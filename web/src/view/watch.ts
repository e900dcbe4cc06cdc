/** The panel in which the user picks a run and watches it. */

import type { Plan } from "../compute/job.ts";
import type { Program } from "../compute/program.ts";
import { CLOSED, Remote } from "../compute/remote.ts";
import { asFailure } from "../failure.ts";
import { clearAlert, showAlert } from "./alert.ts";
import { byId, grouped, part, prefersStillness } from "./dom.ts";
import { Player } from "./player.ts";

export class Watch {
  readonly #program: Program;
  readonly #run = byId("watched-run", HTMLInputElement);
  readonly #condition = byId("watched-condition", HTMLSelectElement);
  #toml = "";
  #remote: Remote | undefined;
  #player: Player | undefined;

  constructor(program: Program) {
    this.#program = program;
    const scrubber = byId("scrubber", HTMLInputElement);
    scrubber.addEventListener("input", () => this.#player?.goTo(scrubber.valueAsNumber));
    part("play").addEventListener("click", () => this.#player?.toggle());
    part("step-back").addEventListener("click", () => this.#player?.step(-1));
    part("step-on").addEventListener("click", () => this.#player?.step(1));
    for (const control of [this.#run, this.#condition]) {
      control.addEventListener("change", () => this.#pick());
    }
  }

  /** With `isWanted`, the run is brought into view and played. */
  async show(plan: Plan, isWanted: boolean): Promise<void> {
    this.#toml = plan.toml;
    part("watch").hidden = false;
    part("watched-condition-field").hidden = plan.conditions === 1;
    part("watched-run-field").hidden = plan.runs === 1;
    this.#condition.replaceChildren(...plan.conditionNames.map((name) => new Option(name)));
    this.#run.max = String(plan.runs - 1);
    part("watched-run-range").textContent = `0 to ${grouped(plan.runs - 1)}`;
    if (!this.#run.validity.valid) this.#run.value = "0";
    await this.#load();
    if (!isWanted) return;
    part("watch").scrollIntoView({ block: "nearest" });
    if (!prefersStillness()) this.#player?.play();
  }

  #pick(): void {
    if (part("watch").querySelector("[role=alert]")) clearAlert();
    if (this.#run.validity.valid) void this.#load();
    else showAlert(this.#run.validationMessage, part("watch-problem"), this.#run);
  }

  async #load(): Promise<void> {
    this.#player?.pause();
    this.#player = undefined;
    this.#remote?.close();
    const remote = new Remote(this.#program);
    this.#remote = remote;
    const report = (thrown: unknown) => {
      if (thrown !== CLOSED) showAlert(asFailure(thrown).message, part("watch-problem"));
    };
    part("watch").setAttribute("aria-busy", "true");
    try {
      const [condition, run] = [this.#condition.selectedIndex, this.#run.valueAsNumber];
      const curve = await remote.call("openWatch", this.#toml, condition, run);
      this.#player = new Player(remote, curve, report);
    } catch (thrown) {
      report(thrown);
    }
    if (remote === this.#remote) part("watch").setAttribute("aria-busy", "false");
  }
}
