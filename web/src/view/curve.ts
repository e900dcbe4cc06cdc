/** The watched run's population over time, with a marker on the generation shown. */

import type { Curve, Frame } from "../types.ts";
import { byId, grouped, part } from "./dom.ts";

export class CurveView {
  readonly #last: number;
  readonly #top: number;

  constructor({ generations, populations }: Curve) {
    this.#last = Math.max(1, generations.at(-1) ?? 0);
    this.#top = populations.reduce((top, population) => Math.max(top, population), 1);
    const points = generations.map((generation, index) =>
      this.#percentages(generation, populations[index] ?? 0).join(),
    );
    byId("curve-line", SVGElement).setAttribute("points", points.join(" "));
    byId("curve-area", SVGElement).setAttribute("points", `0,100 ${points.join(" ")} 100,100`);
    part("curve-top").textContent = `${grouped(this.#top)} live cells`;
    part("curve-end").textContent = grouped(generations.at(-1) ?? 0);
  }

  mark({ generation, population }: Frame): void {
    const [x, y] = this.#percentages(generation, population);
    part("marker").style.setProperty("--x", `${x}%`);
    part("marker").style.setProperty("--y", `${y}%`);
  }

  #percentages(generation: number, population: number): [number, number] {
    return [(100 * generation) / this.#last, Math.max(0, 100 - (100 * population) / this.#top)];
  }
}
