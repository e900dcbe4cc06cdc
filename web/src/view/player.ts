/** Plays one run, whose worlds come from a worker of its own. */

import type { Remote } from "../compute/remote.ts";
import type { Curve, Frame, Picture, Rectangle } from "../types.ts";
import { paint, squareAround } from "./board.ts";
import { CurveView } from "./curve.ts";
import { byId, grouped, part } from "./dom.ts";

const SMALLEST_VIEW = 24;

/** On the plane the view stays put for as long as it suits, since a moving one hides all motion. */
function follow(view: Rectangle | undefined, picture: Picture): Rectangle {
  const side = Math.max(SMALLEST_VIEW, Math.ceil(1.5 * Math.max(picture.width, picture.height)));
  if (!view) return squareAround(picture, side);
  const holds =
    picture.x >= view.x &&
    picture.y >= view.y &&
    picture.x + picture.width <= view.x + view.width &&
    picture.y + picture.height <= view.y + view.height;
  const suits = picture.width === 0 || (holds && view.width <= 2 * side);
  return suits ? view : squareAround(picture, side);
}

export class Player {
  readonly #remote: Remote;
  readonly #curve: CurveView;
  readonly #last: number;
  readonly #onFailure: (thrown: unknown) => void;
  readonly #scrubber = byId("scrubber", HTMLInputElement);
  #view: Rectangle | undefined;
  #wanted = 0;
  #isFetching = false;
  #animation: number | undefined;

  constructor(remote: Remote, curve: Curve, onFailure: (thrown: unknown) => void) {
    this.#remote = remote;
    this.#curve = new CurveView(curve);
    this.#last = curve.generations.at(-1) ?? 0;
    this.#onFailure = onFailure;
    this.#scrubber.max = String(this.#last);
    this.goTo(0);
  }

  goTo(generation: number): void {
    this.pause();
    this.#seek(generation);
  }

  step(generations: number): void {
    this.goTo(this.#wanted + generations);
  }

  toggle(): void {
    if (this.#animation === undefined) this.play();
    else this.pause();
  }

  play(): void {
    if (this.#wanted === this.#last) this.#seek(0);
    const speed = byId("speed", HTMLSelectElement);
    let before = performance.now();
    let due = 0;
    const tick = (now: number) => {
      // Time in a hidden tab, or behind a slow worker, does not pile up.
      due = Math.min(
        due + (Math.max(0, now - before) * +speed.value) / 1000,
        1 + +speed.value / 10,
      );
      before = now;
      if (due >= 1 && !this.#isFetching) {
        this.#seek(this.#wanted + Math.floor(due));
        due %= 1;
      }
      if (this.#wanted === this.#last) this.pause();
      else this.#animation = requestAnimationFrame(tick);
    };
    this.#animation = requestAnimationFrame(tick);
    part("play").textContent = "Pause";
  }

  pause(): void {
    if (this.#animation !== undefined) cancelAnimationFrame(this.#animation);
    this.#animation = undefined;
    part("play").textContent = "Play";
  }

  #seek(generation: number): void {
    this.#wanted = Math.min(this.#last, Math.max(0, generation));
    this.#scrubber.value = String(this.#wanted);
    if (this.#isFetching) return;
    this.#fetch().catch((thrown) => {
      this.pause();
      this.#onFailure(thrown);
    });
  }

  /** Only the latest wish is fetched, so fast scrubbing builds up no queue. */
  async #fetch(): Promise<void> {
    this.#isFetching = true;
    try {
      for (let asked = -1; asked !== this.#wanted; ) {
        asked = this.#wanted;
        this.#draw(await this.#remote.call("frame", asked));
      }
    } finally {
      this.#isFetching = false;
    }
  }

  #draw(frame: Frame): void {
    const { picture, generation, population } = frame;
    this.#view = frame.isBounded ? picture : follow(this.#view, picture);
    paint(byId("world", HTMLCanvasElement), picture, this.#view);
    this.#curve.mark(frame);
    part("generation").textContent = grouped(generation);
    part("population").textContent = grouped(population);
    this.#scrubber.setAttribute(
      "aria-valuetext",
      `generation ${generation}, ${population} live cells`,
    );
  }
}
