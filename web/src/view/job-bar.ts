/** The bar that asks before a long job, and shows how far a job has come. */

import type { Progress } from "../types.ts";
import { byId, part } from "./dom.ts";

export type State = "loading" | "checking" | "asking" | "running" | "finishing" | "idle";

export class JobBar {
  readonly #text = part("job-text");
  readonly #meter = byId("job-progress", HTMLProgressElement);
  readonly #go = part("job-go");
  readonly #halt = part("job-halt");

  check(onCancel: () => void): void {
    this.#enter("checking", "Working out how long this will take…", "Cancel", onCancel);
  }

  ask(forecast: string, onRun: () => void, onCancel: () => void): void {
    this.#enter("asking", forecast, "Cancel", onCancel);
    this.#go.onclick = onRun;
    part("job").classList.add("asked");
  }

  run(onStop: () => void): void {
    const hadFocus = document.activeElement === this.#go;
    this.#enter("running", "Starting…", "Stop", onStop);
    if (hadFocus) this.#halt.focus();
  }

  advance({ share, text }: Progress): void {
    this.#meter.value = share;
    this.#text.textContent = text;
  }

  finish(): void {
    this.#enter("finishing", "Making the tables and charts…", "Stop", null);
  }

  close(): void {
    if (part("job").contains(document.activeElement)) part("results").focus();
    part("job").classList.remove("asked");
    this.#enter("idle", "", "Stop", null);
  }

  #enter(state: State, text: string, halt: string, onHalt: (() => void) | null): void {
    document.body.dataset.state = state;
    // A screen reader should read out the question, but not every step of the progress.
    this.#text.setAttribute("aria-live", state === "asking" ? "polite" : "off");
    this.#text.textContent = text;
    this.#go.hidden = state !== "asking";
    this.#meter.hidden = state === "asking";
    this.#meter.removeAttribute("value");
    this.#halt.textContent = halt;
    this.#halt.onclick = onHalt;
  }
}
